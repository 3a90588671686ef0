// Pitwall writes this file when it installs the mod, and again when a guard changes. It is source so
// that a change reloads the mod between turns. Within a turn, guards.ts reads it as a file.
import type { Policy } from './wire'

export const policy: Policy = { dir: '', settings: '', program: '', masking: null, places: [] }

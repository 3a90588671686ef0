// Pitwall writes this file when it installs the mod, and again when a guard changes. The policy is
// source because hooks are chosen at load: a guard that is off has none.
import type { Policy } from './wire'

export const policy: Policy = { dir: '', program: '', masking: null, places: [] }

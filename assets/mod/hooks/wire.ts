// What Pitwall and the mod write to each other. monitor/bridge has the same shapes in Go.
import type { ModelEffort } from 'claude-code'
import type { Rules } from './mask'

export type Policy = Guards & {
  /** The folder that both sides write in. */
  dir: string
  /** The config.toml that the mod was connected with. */
  settings: string
  program: string
  masking: Rules
  /** The names that `/pitwall` opens in the window. */
  places: string[]
}

/** A guard that is off is left out. */
export type Guards = {
  agents?: { models: string[]; percent: number }
  secrets?: boolean
  /** Set from the first time that the secrets guard is on. */
  refuse_masks?: boolean
  rewrites?: Rewrite[]
  pasted?: { instruction: string; words: string[] }
  facts?: boolean
  threads?: boolean
  answers?: boolean
  band?: { arm_ms: number }
}

export type Rewrite = { pattern: string; replacement: string; skip: string[] }

export type Effort = ModelEffort | 'auto'

export type Report = {
  session: string
  transcript: string
  ended?: boolean
  responded_at?: string
  limits?: { window: string; used_percent: number; resets_at?: string }[]
  model?: string
  window?: number
  compacts_at?: number
  cost_usd?: number
  categories?: { name: string; tokens: number; deferred: boolean }[]
  chosen_model?: string
  chosen_effort?: Effort
  agents_allowed?: boolean
  /** Says that this mod takes a change of the guards within a turn. */
  follows_guards?: boolean
  /** The forks and compactions of the main conversation since its last response. */
  side_requests?: SideRequest[]
  /** The cache lifetime that the user has set for the main conversation, if any. */
  asked_lifetime?: string
  // The rest is the mod's own, kept here so that it outlives a reload.
  /** The session's own model and effort when Pitwall's were chosen. */
  over_model?: string
  over_effort?: string
  /** The user has hidden the band. */
  hidden?: boolean
  /** The facts that Claude was last sent. */
  told?: string
}

/** A billed request that no transcript holds. */
export type SideRequest = {
  kind: 'fork' | 'warm' | 'compaction' | 'idle-compaction' | 'other'
  model: string
  /** When it was sent. */
  at: string
  tokens: { input: number; output: number; cache_read: number; cache_write_5m: number }
}

/** `seen_until` is the latest thing that Pitwall knew the session to have done when it gave the order. */
export type IdleOrder = { kind: 'warm' | 'compact-idle'; expires_at: string; seen_until: string }

export type Order = { expires_at: string } & (
  | IdleOrder
  | { kind: 'compact' | 'allow-agents' | 'block-agents' }
  | { kind: 'model' | 'fork' | 'stop-agent'; text: string }
  | { kind: 'summarise'; text: string; turn: number }
  | { kind: 'effort'; text: Effort }
  | { kind: 'fill' | 'clear-and-fill'; text: string; replace: boolean }
)

export type Result = { error?: string; text?: string; occupied?: boolean; queued?: boolean }

/** The user's answer to a prompt. `answers` has one for each question, in their order. */
export type Reply = { behavior?: 'allow' | 'deny'; answers?: string[] }

export type Summary = { text?: string; at: string; turn: number; transcript: string }

export type Row = { name: string; figure: string; detail: string; level: 'fine' | 'caution' | 'critical' | '' }

export type View = { until: string; facts: string; rows?: Row[]; cache?: Row; compact?: string }

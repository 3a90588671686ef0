// A session's report is one file, which the mod writes and Pitwall reads. The mod keeps it in memory and
// writes it when it changes. It reads the file once, at load, which is how a choice outlives a reload.
import type { EngineInterface, ModelUsage } from 'claude-code'
import { readJSON, writeJSON } from './host'
import type { Report, SideRequest } from './wire'

/** What the mod knows of the process. A reload starts it afresh. */
export const activity = {
  interactive: false,
  /** The main conversation is in a turn. */
  working: false,
  /** A response to the main conversation is arriving. */
  streaming: false,
  /** The time of the last response, or of the load. */
  activeAt: Date.now(),
  /** The start of the main conversation's latest request. */
  requestedAt: 0,
  compactions: 0,
  /** The compaction that is under way was ordered for an idle session, and idle.ts records it. */
  compactingIdle: false,
}

let opened: { id: string; report: Promise<Report> } | undefined
let lastWritten = ''
/** The end of the queue of writes, which keeps them in order. */
let writing: Promise<void> = Promise.resolve()

/** Gives the report of the current session, which `/clear` and `/resume` replace without a `session.start`. */
export async function currentReport($: EngineInterface): Promise<Report> {
  const id = await $.session.id()
  if (opened?.id !== id) opened = { id, report: open($, id) }
  const attempt = opened
  try {
    return await attempt.report
  } catch (error) {
    // The failure is not kept, so that the next call tries again.
    if (opened === attempt) opened = undefined
    throw error
  }
}

async function open($: EngineInterface, session: string): Promise<Report> {
  const transcript = (await $.session.info()).transcriptPath
  const saved = await readJSON<Report>($, `reports/${session}.json`)
  if (saved && !saved.ended) return { ...saved, transcript, follows_guards: true }
  const { responded_at, limits, side_requests } = saved ?? {}
  return { session, transcript, follows_guards: true, responded_at, limits, side_requests }
}

/** Changes the report and writes it, if that made a difference. */
export async function updateReport($: EngineInterface, change: Partial<Report>) {
  const report = await currentReport($)
  Object.assign(report, change)
  await save($, report)
}

function save($: EngineInterface, report: Report) {
  const flush = async () => {
    const text = JSON.stringify(report)
    if (text !== lastWritten) await writeJSON($, `reports/${report.session}.json`, report)
    lastWritten = text
  }
  writing = writing.then(flush, flush)
  return writing
}

export async function markEnded($: EngineInterface) {
  if (!opened) return
  const report = await opened.report
  report.ended = true
  await save($, report)
}

/** Reads the limits that a response has just brought. At any other time they may be hours old. */
export async function recordResponse($: EngineInterface) {
  const responded_at = new Date().toISOString()
  activity.activeAt = Date.now()
  const { rateLimits, cost } = await $.session.usage()
  const limits = rateLimits.map((limit) => ({
    window: limit.kind,
    used_percent: limit.percentUsed,
    resets_at: limit.resetsAt,
  }))
  await updateReport($, { responded_at, limits, cost_usd: cost?.usd, model: await $.session.model() })
}

/** Ends a pause: a response has come to the main conversation's request of that time. */
export async function dropSideRequests($: EngineInterface, before: number) {
  const later = (await currentReport($)).side_requests?.filter(({ at }) => Date.parse(at) > before)
  await updateReport($, { side_requests: later?.length ? later : undefined })
}

/** Claude Code otherwise chooses the lifetime by how the request is paid for, which Pitwall can learn no other way. */
async function askedLifetime($: EngineInterface): Promise<string | undefined> {
  if (isOn(await $.env.get('FORCE_PROMPT_CACHING_5M'))) return '5m'
  const named = (await $.env.get('CLAUDE_CODE_PROMPT_CACHE_TTL')) || (await $.settings.read({ key: 'promptCacheTtl' }))
  if (named === '5m' || named === '1h') return named
  return isOn(await $.env.get('ENABLE_PROMPT_CACHING_1H')) ? '1h' : undefined
}

const isOn = (value?: string) => /^(1|true|yes|on)$/i.test(value ?? '')

/** Records the size of the context window, and what fills it. */
export async function measureContext($: EngineInterface) {
  const { context } = await $.session.usage({ breakdown: 'summary' })
  await updateReport($, {
    model: await $.session.model(),
    window: context.window,
    asked_lifetime: await askedLifetime($).catch(() => undefined),
    compacts_at: context.breakdown?.isAutoCompactEnabled ? context.breakdown.autoCompactThreshold : undefined,
    categories: context.breakdown?.categories
      .filter((c) => c.kind === 'used' || c.kind === 'deferred')
      .map((c) => ({ name: c.name, tokens: c.tokens, deferred: c.kind === 'deferred' })),
  })
}

/** Notes that the main conversation has been compacted. */
export async function noteCompaction($: EngineInterface) {
  activity.compactions++
  await updateReport($, { told: undefined, categories: undefined })
}

/** Records a billed request that no transcript holds. One that was refused has cost nothing. */
export async function recordSpending(
  $: EngineInterface,
  kind: SideRequest['kind'],
  sentAt: number,
  model: string,
  usage: ModelUsage,
) {
  const tokens = {
    input: usage.input_tokens,
    output: usage.output_tokens,
    cache_read: usage.cache_read_input_tokens,
    cache_write_5m: usage.cache_creation_input_tokens,
  }
  if (!Object.values(tokens).some(Boolean)) return
  const request: SideRequest = { kind, model, at: new Date(sentAt).toISOString(), tokens }
  const report = await currentReport($)
  if (kind !== 'other') report.side_requests = [...(report.side_requests ?? []), request]
  const { session, transcript } = report
  await writeJSON($, `spent/${crypto.randomUUID()}.json`, { session, transcript, ...request })
  await recordResponse($)
}

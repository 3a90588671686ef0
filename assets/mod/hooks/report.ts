import type { EngineInterface, ModelUsage } from 'claude-code'
import { read, write } from './host'
import type { Report } from './wire'

/** What the mod knows of the process. A reload starts it afresh. */
export const live = {
  interactive: false,
  working: false,
  streaming: false,
  activeAt: Date.now(),

  compactions: 0,
}

let opened: { id: string; report: Promise<Report> } | undefined
let written = ''
let writing: Promise<void> = Promise.resolve()

/** The report of the session in hand, which `/clear` and `/resume` replace without a `session.start`. */
export async function current($: EngineInterface): Promise<Report> {
  const id = await $.session.id()
  if (opened?.id !== id) opened = { id, report: open($, id) }
  return opened.report
}

async function open($: EngineInterface, session: string): Promise<Report> {
  const transcript = (await $.session.info()).transcriptPath
  const saved = await read<Report>($, `reports/${session}.json`)
  if (saved && !saved.ended) return { ...saved, transcript, follows_guards: true }
  return { session, transcript, follows_guards: true, responded_at: saved?.responded_at, limits: saved?.limits }
}

/** Changes the report and writes it, if that made a difference. */
export async function update($: EngineInterface, change: Partial<Report>) {
  await save($, Object.assign(await current($), change))
}

function save($: EngineInterface, report: Report) {
  const flush = async () => {
    const text = JSON.stringify(report)
    if (text !== written) await write($, `reports/${report.session}.json`, report)
    written = text
  }
  writing = writing.then(flush, flush)
  return writing
}

export async function end($: EngineInterface) {
  if (opened) await save($, Object.assign(await opened.report, { ended: true }))
}

/** Reads the limits that a response has just brought. At any other time they may be hours old. */
export async function responded($: EngineInterface) {
  const responded_at = new Date().toISOString()
  live.activeAt = Date.now()
  const { rateLimits, cost } = await $.session.usage()
  const limits = rateLimits.map((l) => ({ window: l.kind, used_percent: l.percentUsed, resets_at: l.resetsAt }))
  await update($, { responded_at, limits, cost_usd: cost?.usd, model: await $.session.model() })
}

export async function measure($: EngineInterface) {
  const { context } = await $.session.usage({ breakdown: 'summary' })
  await update($, {
    model: await $.session.model(),
    window: context.window,
    compacts_at: context.breakdown?.isAutoCompactEnabled ? context.breakdown.autoCompactThreshold : undefined,
    categories: context.breakdown?.categories
      .filter((c) => c.kind === 'used' || c.kind === 'deferred')
      .map((c) => ({ name: c.name, tokens: c.tokens, deferred: c.kind === 'deferred' })),
  })
}

/** Records a billed request that no transcript holds. */
export async function spent($: EngineInterface, model: string, usage: ModelUsage) {
  const { session, transcript } = await current($)
  await write($, `spent/${crypto.randomUUID()}.json`, {
    session,
    transcript,
    model,
    at: new Date().toISOString(),
    tokens: {
      input: usage.input_tokens,
      output: usage.output_tokens,
      cache_read: usage.cache_read_input_tokens,
      cache_write_5m: usage.cache_creation_input_tokens,
    },
  })
  await responded($)
}

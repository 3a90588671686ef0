// These two orders spend money while nobody may be watching. Pitwall decided on them a moment ago, from
// files, so the mod makes the last check: the user may have come back since.
import type { EngineInterface } from 'claude-code'
import { fork } from './fork'
import { hasDraft, requireOpenBox } from './prompt-box'
import { activity, currentReport, noteCompaction, recordSpending } from './report'
import { refreshViewSoon } from './view'
import type { IdleOrder, Result } from './wire'

const WARM_PROMPT = 'This is an automatic request that keeps the prompt cache warm. Use no tool, and reply only: ok'

/** Set while one of the two runs. */
let acting = false

/** Runs one order at a time, and only on the session as Pitwall saw it. */
async function alone($: EngineInterface, order: IdleOrder, act: () => Promise<void>): Promise<Result> {
  if (acting) throw new Error('Pitwall is already seeing to this cache')
  acting = true
  try {
    const { side_requests = [] } = await currentReport($)
    if (side_requests.some(({ at }) => !wasSeen(order, Date.parse(at)))) throw new Error('the cache has just been used')
    await act()
    return {}
  } finally {
    acting = false
  }
}

/** A time that does not parse was never seen. */
const wasSeen = (order: IdleOrder, at: number) => at <= Date.parse(order.seen_until)

/** Nothing may be awaited between this check and the request. */
function requireStillDue(order: IdleOrder) {
  if (!activity.interactive) throw new Error('a script runs the session')
  if (activity.streaming || !wasSeen(order, activity.requestedAt)) throw new Error('the session has just been used')
  if (!(Date.now() < Date.parse(order.expires_at))) throw new Error('the request had expired')
}

/** Renews the cache. The fork names no effort, since that can make it write the whole cache again. */
export function warm($: EngineInterface, order: IdleOrder): Promise<Result> {
  return alone($, order, async () => {
    if ((await currentReport($)).chosen_model) throw new Error("Pitwall has changed the session's model")
    requireStillDue(order)
    const reply = await fork($, WARM_PROMPT, 'warm')
    if (!reply.isAnswered && reply.reason !== 'empty-reply') throw new Error(`Claude gave no answer (${reply.reason})`)
  })
}

/** Compacts now or never. Unlike `/compact`, this call is not queued behind a turn, and is not recorded as the user's. */
export function compactIdle($: EngineInterface, order: IdleOrder): Promise<Result> {
  return alone($, order, async () => {
    const { side_requests = [] } = await currentReport($)
    if (side_requests.some(({ kind }) => kind.endsWith('compaction'))) throw new Error('it has been compacted already')
    await requireOpenBox($)
    if (await hasDraft($)) throw new Error('its prompt box holds a draft')
    if (activity.working) throw new Error('the session is in a turn')
    requireStillDue(order)

    const sentAt = Date.now()
    activity.compactingIdle = true
    try {
      const result = await $.session.compact({})
      if (result.skip !== undefined) throw new Error(`Claude Code did not compact it: ${result.skip}`)
      if (result.usage) await recordSpending($, 'idle-compaction', sentAt, await $.session.model(), result.usage)
      await noteCompaction($)
      refreshViewSoon()
    } finally {
      activity.compactingIdle = false
    }
  })
}

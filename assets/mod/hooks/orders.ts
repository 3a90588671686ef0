// Pitwall asks a session to act by putting ID.order in its inbox. The mod writes ID.taken before it acts,
// and ID.result afterwards. An order therefore runs at most once, and is lost if a reload interrupts it.
import type { EngineInterface } from 'claude-code'
import { errorMessage, inBackground, readJSON, writeJSON } from './host'
import { maskAll } from './mask'
import { activity, recordSpending, updateReport } from './report'
import { chooseEffort, chooseModel } from './steer'
import type { Order, Result } from './wire'

/** The orders that this load of the mod has started. */
const seen = new Set<string>()

/** Starts the new orders among the files of an inbox. */
export function takeOrders($: EngineInterface, inbox: string, files: string[]) {
  for (const file of files.filter((name) => name.endsWith('.order')).sort()) {
    const id = file.slice(0, -'.order'.length)
    if (seen.has(id) || files.includes(`${id}.result`)) continue
    seen.add(id)
    inBackground($, take($, `${inbox}/${id}`, files.includes(`${id}.taken`)))
  }
}

/** An expiry that does not parse is never in time. */
const isInTime = (order: Order): boolean => Date.now() < Date.parse(order.expires_at)

async function take($: EngineInterface, path: string, takenBefore: boolean) {
  let result: Result
  try {
    if (takenBefore) throw new Error('the mod was reloaded before it had finished')
    const order = await readJSON<Order>($, `${path}.order`)
    if (!order || !isInTime(order)) throw new Error('the request had expired')
    // Marked before it runs, so that a reload cannot run it again.
    await writeJSON($, `${path}.taken`, {})
    result = await perform($, order)
  } catch (error) {
    result = { error: errorMessage(error) }
  }
  await writeJSON($, `${path}.result`, maskAll(result))
}

async function perform($: EngineInterface, order: Order): Promise<Result> {
  switch (order.kind) {
    case 'compact':
      return compact($)
    case 'fork':
      return fork($, order.text)
    case 'fill':
      return fill($, order.text, order.replace)
    case 'model':
      await chooseModel($, order.text)
      return {}
    case 'effort':
      await chooseEffort($, order.text)
      return {}
    case 'allow-agents':
    case 'block-agents':
      await updateReport($, { agents_allowed: order.kind === 'allow-agents' })
      return {}
    default:
      throw new Error('this session has an older mod: run /reload-plugins in it')
  }
}

let compacting = false

/** Runs `/compact`. During a turn Claude Code queues it, and the answer does not wait for that. */
export async function compact($: EngineInterface): Promise<Result> {
  if (compacting) throw new Error('a compaction is already on its way')
  compacting = true
  const run = $.command.run({ command: 'compact', args: '' }).finally(() => {
    compacting = false
  })
  if (activity.working) {
    inBackground($, run)
    return { queued: true }
  }
  const before = activity.compactions
  const { text } = await run
  if (activity.compactions === before) {
    throw new Error(text ?? 'Claude Code did not compact the session, and says why there')
  }
  return {}
}

async function fork($: EngineInterface, prompt: string): Promise<Result> {
  const reply = await $.model.fork({ prompt })
  // A fork goes to the session's own model, whichever Pitwall has chosen.
  if ('usage' in reply) await recordSpending($, await $.session.model(), reply.usage)
  if (reply.isAnswered) return { text: reply.text }
  if (reply.reason === 'nothing-to-fork') throw new Error('the session has had no reply since it was opened')
  throw new Error(`Claude gave no answer (${reply.reason})`)
}

async function fill($: EngineInterface, text: string, replace: boolean): Promise<Result> {
  if (!replace && (await $.prompt.read()).text.trim() !== '') return { occupied: true }
  const { isFilled, refusal } = await $.prompt.fill({ text, mode: replace ? 'replace' : 'append' })
  if (isFilled) return {}
  throw new Error(refusal === 'dialog' ? 'a dialog is open in the session' : 'the session has no prompt box')
}

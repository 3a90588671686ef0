// Pitwall asks a session to act by putting ID.order in its inbox. The mod writes ID.taken before it acts,
// and ID.result afterwards. An order therefore runs at most once, and is lost if a reload interrupts it.
import type { EngineInterface } from 'claude-code'
import { fork } from './fork'
import { errorMessage, inBackground, readJSON, writeJSON } from './host'
import { compactIdle, warm } from './idle'
import { maskAll } from './mask'
import { clearAndFill, fill } from './prompt-box'
import { activity, currentReport, updateReport } from './report'
import { chooseEffort, chooseModel } from './steer'
import type { Order, Result, Summary } from './wire'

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
    if (takenBefore) throw new Error('Claude Code reloaded its plugins before this had finished')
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
      return ask($, order.text)
    case 'warm':
      return warm($, order)
    case 'compact-idle':
      return compactIdle($, order)
    case 'fill':
      return fill($, order.text, order.replace)
    case 'clear-and-fill':
      return clearAndFill($, order.text, order.replace)
    case 'summarise':
      return summarise($, order.text, order.turn)
    case 'stop-agent':
      return stopAgent($, order.text)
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
      throw new Error('this session runs an older version of the Pitwall plugin: run /reload-plugins in it')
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

async function ask($: EngineInterface, prompt: string): Promise<Result> {
  const reply = await fork($, prompt, 'fork')
  if (!reply.isAnswered) throw new Error(`Claude gave no answer (${reply.reason})`)
  return { text: reply.text }
}

/** The mod keeps the summary itself, since whoever ordered it may be gone by the time that it is paid for. */
async function summarise($: EngineInterface, prompt: string, turn: number): Promise<Result> {
  const { session, transcript } = await currentReport($)
  const at = new Date().toISOString()
  const { text } = await ask($, prompt)
  const summary: Summary = { ...maskAll({ text }), at, turn, transcript }
  // If it cannot be kept, it can still be given.
  await writeJSON($, `summaries/${session}.json`, summary).catch(() => {})
  return { text }
}

/** Stops a subagent with the tool that Claude would use. That takes any task's id, so the caller must know it for an agent's. */
async function stopAgent($: EngineInterface, id: string): Promise<Result> {
  // Claude Code reports the agent as stopped by Claude, which might then start it again.
  const text = `The user has asked Pitwall to stop the subagent ${id}. Do not start it again unless they ask for that.`
  await $.session.append({ message: { type: 'user', content: [{ type: 'text', text }] } }).catch(() => {})
  const reply = await $.tool.call({ tool: 'TaskStop', task_id: id })
  if (reply.deny !== undefined) throw new Error(`Claude Code refused to stop it: ${reply.deny}`)
  if (reply.isError) throw new Error(`Claude Code could not stop it: ${reply.text}`)
  return {}
}

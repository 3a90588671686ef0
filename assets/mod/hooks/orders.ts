import type { EngineInterface } from 'claude-code'
import { aside, read, reason, write } from './host'
import { maskAll } from './mask'
import { live, spent, update } from './report'
import { chooseEffort, chooseModel } from './steer'
import type { Order, Result } from './wire'

const seen = new Set<string>()

/** Starts the new orders among the files of an inbox. */
export function takeOrders($: EngineInterface, inbox: string, files: string[]) {
  for (const file of files.filter((name) => name.endsWith('.order')).sort()) {
    const id = file.slice(0, -'.order'.length)
    if (seen.has(id) || files.includes(`${id}.result`)) continue
    seen.add(id)
    aside($, take($, `${inbox}/${id}`, files.includes(`${id}.taken`)))
  }
}

async function take($: EngineInterface, path: string, takenBefore: boolean) {
  let result: Result
  try {
    if (takenBefore) throw new Error('the mod was reloaded before it had finished')
    const order = await read<Order>($, `${path}.order`)
    if (!order || !(Date.now() < Date.parse(order.expires_at))) throw new Error('the request had expired')
    // Marked before it runs, so that a reload cannot run it again.
    await write($, `${path}.taken`, {})
    result = await perform($, order)
  } catch (error) {
    result = { error: reason(error) }
  }
  await write($, `${path}.result`, maskAll(result))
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
      await update($, { agents_allowed: order.kind === 'allow-agents' })
      return {}
    default:
      throw new Error('this session has an older mod: run /reload-plugins in it')
  }
}

let compacting = false

export async function compact($: EngineInterface): Promise<Result> {
  if (compacting) throw new Error('a compaction is already on its way')
  compacting = true
  const run = $.command.run({ command: 'compact', args: '' }).finally(() => {
    compacting = false
  })
  if (live.working) {
    aside($, run)
    return { queued: true }
  }
  const before = live.compactions
  const { text } = await run
  if (live.compactions === before)
    throw new Error(text ?? 'Claude Code did not compact the session, and says why there')
  return {}
}

async function fork($: EngineInterface, prompt: string): Promise<Result> {
  const reply = await $.model.fork({ prompt })
  // A fork goes to the session's own model, whichever Pitwall has chosen.
  if ('usage' in reply) await spent($, await $.session.model(), reply.usage)
  if (reply.isAnswered) return { text: reply.text }
  throw new Error(
    reply.reason === 'nothing-to-fork'
      ? 'the session has had no reply since it was opened'
      : `Claude gave no answer (${reply.reason})`,
  )
}

async function fill($: EngineInterface, text: string, replace: boolean): Promise<Result> {
  if (!replace && (await $.prompt.read()).text.trim() !== '') return { occupied: true }
  const { isFilled, refusal } = await $.prompt.fill({ text, mode: replace ? 'replace' : 'append' })
  if (isFilled) return {}
  throw new Error(refusal === 'dialog' ? 'a dialog is open in the session' : 'the session has no prompt box')
}

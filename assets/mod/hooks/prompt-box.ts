// Text goes into the prompt box unsent, and replaces a draft only when the user has said so.
import type { EngineInterface } from 'claude-code'
import { errorMessage } from './host'
import { activity } from './report'
import type { Result } from './wire'

export async function hasDraft($: EngineInterface) {
  return (await $.prompt.read()).text.trim() !== ''
}

async function write($: EngineInterface, text: string, mode: 'append' | 'replace') {
  const { isFilled, refusal } = await $.prompt.fill({ text, mode })
  if (isFilled) return
  throw new Error(refusal === 'dialog' ? 'a dialog is open in the session' : 'the session has no prompt box')
}

/** Fails while a dialog is open. Adding nothing to the box shows whether it takes text. */
export async function requireOpenBox($: EngineInterface) {
  await write($, '', 'append')
}

export async function fill($: EngineInterface, text: string, replace: boolean): Promise<Result> {
  if (!replace && (await hasDraft($))) return { occupied: true }
  await write($, text, replace ? 'replace' : 'append')
  return {}
}

/** Runs `/clear`, and puts the text in the prompt box of the session that it starts. */
export async function clearAndFill($: EngineInterface, text: string, replace: boolean): Promise<Result> {
  await requireOpenBox($)
  if (!replace && (await hasDraft($))) return { occupied: true }
  const before = await $.session.id()
  // Claude Code would queue the command, and so clear the turn's answer before anyone had read it.
  if (activity.working) throw new Error('the session is in a turn, so it was not cleared')
  await $.command.run({ command: 'clear', args: '' })
  if ((await $.session.id()) === before) throw new Error('Claude Code did not clear the session')
  try {
    // Appending keeps what the user may have typed since the look at the box.
    await write($, text, replace ? 'replace' : 'append')
  } catch (error) {
    throw new Error(`the session was cleared, but the text is not in its prompt box: ${errorMessage(error)}`)
  }
  return {}
}

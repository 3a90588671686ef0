// Notes for Claude join the end of the conversation, which leaves the cached prefix as it was.
import type { EngineInterface, On, PromptSubmitInput } from 'claude-code'
import { currentGuards } from './guards'
import { errorMessage, inBackground, runBridge } from './host'
import { activity, currentReport, updateReport } from './report'
import { currentView } from './view'
import type { Guards } from './wire'

const PASTE_LINES = 4
const PASTE_LENGTH = 400

function pastedNote(guard: Guards['pasted'], { text, origin, command }: PromptSubmitInput): string | undefined {
  const isAutomatic = origin.kind === 'task-notification' || origin.kind === 'plugin'
  if (!guard || command || isAutomatic) return undefined
  const looksPasted = text.length >= PASTE_LENGTH || text.trim().split('\n').length >= PASTE_LINES
  if (!looksPasted) return undefined
  const hasWord = guard.words.some((word) => new RegExp(word, 'i').test(text))
  return hasWord ? guard.instruction : undefined
}

/** Gives the facts if they differ from those that Claude was last sent, and records them as sent. */
async function factsNote($: EngineInterface): Promise<string | undefined> {
  const facts = currentView()?.facts
  const report = await currentReport($)
  if (!facts || facts === report.told) return undefined
  // This is set before the write, so that a poll and a prompt cannot both send the same facts.
  report.told = facts
  inBackground($, updateReport($, {}))
  return facts
}

export function attachNotes(on: On) {
  on('prompt.submit', async ($, e, next) => {
    const { pasted, facts } = await currentGuards($)
    const notes = [pastedNote(pasted, e)]
    if (facts) notes.push(await factsNote($))
    const added = notes.filter((note) => note !== undefined)
    if (added.length === 0) return next(e)
    return next({ ...e, context: [...(e.context ?? []), ...added] })
  }).catch((_, e, next) => next(e))
}

/** Facts that change in the middle of a turn do not wait for the next prompt. */
export async function tellFacts($: EngineInterface) {
  if (!activity.working) return
  const text = await factsNote($)
  if (text) await $.session.append({ message: { type: 'user', content: [{ type: 'text', text }] } })
}

export async function registerThreads($: EngineInterface) {
  await $.tool.register({
    name: 'review_threads',
    description: "Lists the open review threads of this branch's pull request, with their files, lines and comments.",
  })
}

export function answerThreads(on: On) {
  on('tool.call', { tool: 'mcp__pitwall__review_threads' }, async ($) => {
    try {
      return { result: await runBridge($, 'threads', await $.session.cwd()) }
    } catch (error) {
      return { deny: `The threads could not be read: ${errorMessage(error)}` }
    }
  }).catch(() => ({ deny: 'The threads could not be read.' }))
}

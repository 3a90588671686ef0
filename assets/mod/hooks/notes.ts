// Notes for Claude join the end of the conversation, which leaves the cached prefix as it was.
import type { EngineInterface, On, PromptSubmitInput } from 'claude-code'
import { guards } from './guards'
import { aside, pitwall, reason } from './host'
import { current, live, update } from './report'
import { view } from './view'
import type { Guards } from './wire'

const PASTE_LINES = 4
const PASTE_LENGTH = 400

function pastedNote(guard: Guards['pasted'], { text, origin, command }: PromptSubmitInput): string | undefined {
  if (!guard || command || origin.kind === 'task-notification' || origin.kind === 'plugin') return undefined
  if (text.length < PASTE_LENGTH && text.trim().split('\n').length < PASTE_LINES) return undefined
  const isReview = guard.words.some((word) => new RegExp(word, 'i').test(text))
  return isReview ? guard.instruction : undefined
}

/** Gives the facts if Claude has yet to hear them, and takes them as told. */
async function factsNote($: EngineInterface): Promise<string | undefined> {
  const facts = view()?.facts
  const report = await current($)
  if (!facts || facts === report.told) return undefined
  report.told = facts
  aside($, update($, {}))
  return facts
}

export function notes(on: On) {
  on('prompt.submit', async ($, e, next) => {
    const { pasted, facts } = await guards($)
    const added = [pastedNote(pasted, e), facts ? await factsNote($) : undefined].filter((note) => note !== undefined)
    return next(added.length ? { ...e, context: [...(e.context ?? []), ...added] } : e)
  }).catch((_, e, next) => next(e))
}

/** Facts that change in the middle of a turn do not wait for the next prompt. */
export async function tellFacts($: EngineInterface) {
  const text = live.working && (await factsNote($))
  if (text) await $.session.append({ message: { type: 'user', content: [{ type: 'text', text }] } })
}

export async function registerThreads($: EngineInterface) {
  await $.tool.register({
    name: 'review_threads',
    description: "Lists the open review threads of this branch's pull request, with their files, lines and comments.",
  })
}

export function threads(on: On) {
  on('tool.call', { tool: 'mcp__pitwall__review_threads' }, async ($) => {
    try {
      return { result: await pitwall($, 'threads', await $.session.cwd()) }
    } catch (error) {
      return { deny: `The threads could not be read: ${reason(error)}` }
    }
  }).catch(() => ({ deny: 'The threads could not be read.' }))
}

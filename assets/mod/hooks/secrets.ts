import type { On, SessionAppendInput } from 'claude-code'
import { currentGuards, knownGuards } from './guards'
import { MASK, mask, maskAll } from './mask'

const WITHHELD = "Withheld, because Pitwall's secrets guard could not check it."
const WRITE_BACK = `${MASK} stands for a secret that Pitwall hides from you. Writing it would destroy the real value. Edit around that text, or ask the user.`

/** Tools that only search or talk, and so may quote a mask. */
const HARMLESS = /^(Read|Grep|Glob|Agent|SendMessage|AskUserQuestion|ExitPlanMode|TodoWrite|Task[A-Z]\w*)$/

/** A message's `door` says how it entered the conversation. This matches all but Claude's replies, even new ones. */
const NOT_A_REPLY = /^(?!response$)/

/** What the user typed stays as it is. */
function isOutput({ door, message }: SessionAppendInput): boolean {
  if (door !== 'prompt' && door !== 'queue') return true
  return /<(bash-stdout|bash-stderr|task-notification)>/.test(JSON.stringify(message.content))
}

function withheld(e: SessionAppendInput): SessionAppendInput {
  const content = e.message.content.map((block) =>
    block.type === 'tool_result' ? { ...block, content: WITHHELD } : { type: 'text', text: WITHHELD },
  )
  return { ...e, message: { ...e.message, content } }
}

/** Masks all that the model is sent, from the moment that the guard is on. */
export function maskForModel(on: On) {
  on('session.append', { door: NOT_A_REPLY }, async ($, e, next) => {
    const masking = (await currentGuards($)).secrets && isOutput(e)
    return next(masking ? { ...e, message: maskAll(e.message) } : e)
  }).catch((_, e, next) => {
    if (next.called || !knownGuards().secrets) return next(e)
    return next(withheld(e))
  })

  // Mentioned files, and those that Claude Code reads again after a compaction.
  on('prompt.attachment', async ($, e, next) => {
    const attachment = await next(e)
    return (await currentGuards($)).secrets ? maskAll(attachment) : attachment
  }).catch((_, e, next) => (knownGuards().secrets ? { text: WITHHELD } : next(e)))

  // CLAUDE.md, what it imports, and the memory index.
  on('prompt.context', async ($, e, next) => {
    const context = await next(e)
    if (!(await currentGuards($)).secrets) return context
    if (!context.instructionFiles) return maskAll(context)
    return { ...context, instructionFiles: maskAll(context.instructionFiles) }
  }).catch((_, e, next) => (knownGuards().secrets ? { blocks: [{ name: 'claudeMd', text: WITHHELD }] } : next(e)))
}

/** Keeps a mask from replacing the real value. A conversation can hold masks long after the guard is off. */
export function refuseMasks(on: On) {
  on('tool.check', async ($, e, next) => {
    const writesMask = !HARMLESS.test(e.tool) && JSON.stringify(e.input).includes(MASK)
    if (writesMask && (await currentGuards($)).refuse_masks) return { decision: 'deny', reason: WRITE_BACK }
    return next(e)
  }).catch((_, e, next) => (knownGuards().refuse_masks ? { decision: 'deny', reason: WITHHELD } : next(e)))
}

/**
 * Masks Claude Code's own record of each call in the transcript, which the model is not sent. A hook on
 * every tool changes how some of them run, so this one is there only while the guard is on.
 */
export function maskForTranscript(on: On) {
  on('tool.call', async ($, e, next) => {
    const answer = await next(e)
    if (!(await currentGuards($)).secrets) return answer
    if (answer.deny !== undefined) return { deny: mask(answer.deny) }
    if (answer.isError) {
      const text = answer.text ?? String(answer.result)
      return mask(text) === text ? answer : { deny: mask(text) }
    }
    const result = maskAll(answer.result)
    return result === answer.result ? answer : { result, context: answer.context }
  }).catch(() => ({ deny: WITHHELD }))
}

import type { On, SessionAppendInput } from 'claude-code'
import { MASK, mask, maskAll } from './mask'

const WITHHELD = "Withheld, because Pitwall's secrets guard could not check it."
const WRITE_BACK = `${MASK} stands for a secret that Pitwall hides from you. Writing it would destroy the real value. Edit around that text, or ask the user.`

/** Tools that only search or talk, and so may quote a mask. */
const HARMLESS = /^(Read|Grep|Glob|Agent|SendMessage|AskUserQuestion|ExitPlanMode|TodoWrite|Task[A-Z]\w*)$/

/** What the user typed and what Claude said stay as they are. */
function isOutput({ door, message }: SessionAppendInput): boolean {
  if (door !== 'prompt' && door !== 'queue') return door !== 'response'
  return /<(bash-stdout|bash-stderr|task-notification)>/.test(JSON.stringify(message.content))
}

export function secrets(on: On) {
  // This one covers the transcript's own record of a call.
  on('tool.call', async (_, e, next) => {
    if (!HARMLESS.test(e.tool) && JSON.stringify(e).includes(MASK)) return { deny: WRITE_BACK }
    const answer = await next(e)
    if (answer.deny !== undefined) return { deny: mask(answer.deny) }
    if (answer.isError) {
      const text = answer.text ?? String(answer.result)
      return mask(text) === text ? answer : { deny: mask(text) }
    }
    const result = maskAll(answer.result)
    return result === answer.result ? answer : { result, context: answer.context }
  }).catch(() => ({ deny: WITHHELD }))

  // These two cover what the model is sent, such as the files that Claude Code reads again after a compaction.
  on('session.append', (_, e, next) => next(isOutput(e) ? { ...e, message: maskAll(e.message) } : e)).catch(
    (_, e, next) => {
      if (next.called) return next(e)
      const content = e.message.content.map((block) =>
        block.type === 'tool_result' ? { ...block, content: WITHHELD } : { type: 'text', text: WITHHELD },
      )
      return next({ ...e, message: { ...e.message, content } })
    },
  )
  on('prompt.attachment', async (_, e, next) => maskAll(await next(e))).catch(() => ({ text: WITHHELD }))
}

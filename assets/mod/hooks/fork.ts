import type { EngineInterface } from 'claude-code'
import { recordSpending } from './report'

/** Asks a side question on the conversation as it stands, and records what that cost. */
export async function fork($: EngineInterface, prompt: string, kind: 'fork' | 'warm') {
  const sentAt = Date.now()
  const reply = await $.model.fork({ prompt })
  if (!reply.isAnswered && reply.reason === 'nothing-to-fork') {
    throw new Error('the session has had no reply since it was opened')
  }
  // A fork goes to the session's own model, whichever Pitwall has chosen.
  if ('usage' in reply) await recordSpending($, kind, sentAt, await $.session.model(), reply.usage)
  return reply
}

// Claude Code writes a reply to the transcript when the conversation next changes after the reply has
// ended. A tool call that asks for permission is the last change for as long as the user is away, so
// the reply must have ended by then. Any `turn.step` hook lets the call overtake the end, and Pitwall
// would see neither the call nor the cache. So the two are passed on together.
import type { HookStream, TurnStepChunk, TurnStepResult } from 'claude-code'

const isContent = (chunk: TurnStepChunk) => chunk.kind !== 'engine' && chunk.kind !== 'stop'

/** Passes a response on. What closes a tool call waits for the next block, or for the response's end. */
export async function* endWithLastCall(response: HookStream<TurnStepChunk, TurnStepResult>) {
  const held: TurnStepChunk[] = []
  let isAfterCall = false
  for await (const chunk of response) {
    held.push(chunk)
    if (isContent(chunk)) isAfterCall = chunk.kind === 'tool' || chunk.kind === 'input'
    if (isContent(chunk) || !isAfterCall) yield* held.splice(0)
  }
  yield* held
  return await response.result
}

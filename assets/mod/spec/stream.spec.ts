import assert from 'node:assert/strict'
import { test } from 'node:test'
import { endWithLastCall } from '../hooks/stream'
import { withResult } from './fake-hooks'

/** Streams chunks of these kinds, and notes each as it is read from the API and as it is passed on. */
async function trace(...kinds: string[]) {
  const events: string[] = []
  async function* respond() {
    for (const kind of kinds) {
      events.push(`read ${kind}`)
      yield { kind }
    }
    events.push('ended')
    return 'the result'
  }
  const stream = endWithLastCall(withResult(respond()))
  for (;;) {
    const { done, value } = await stream.next()
    if (done) return { events: events.join(', '), result: value }
    events.push(value.kind)
  }
}

test('text is passed on as it comes', async () => {
  assert.deepEqual(await trace('text', 'engine', 'stop'), {
    events: 'read text, text, read engine, engine, read stop, stop, ended',
    result: 'the result',
  })
})

test('the close of the last call waits for the end of the response', async () => {
  const { events } = await trace('tool', 'input', 'engine', 'stop')
  assert.equal(events, 'read tool, tool, read input, input, read engine, read stop, ended, engine, stop')
})

test('the close of an earlier call waits only for the next block', async () => {
  const { events } = await trace('tool', 'engine', 'text', 'engine')
  assert.equal(events, 'read tool, tool, read engine, read text, engine, text, read engine, engine, ended')
})

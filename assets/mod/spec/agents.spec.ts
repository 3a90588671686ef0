import assert from 'node:assert/strict'
import { test } from 'node:test'
import { FakeMachine } from './fake-machine'
import { FakeSession } from './fake-session'
import { assertDenied, assertPassed, start } from './start'

const agents = { models: ['opus', 'fable'], percent: 85 }
const OPUS = 'claude-opus-5'

function setWindow(session, percentUsed, resetsInMs = 3600_000, kind = 'five_hour') {
  session.rateLimits = [{ kind, percentUsed, resetsAt: new Date(session.machine.now + resetsInMs).toISOString() }]
}

const runCommand = (session, args) => session.raise('command.run', { command: 'pitwall', args })

test('with the guard off, any subagent starts and is answered', async (t) => {
  const session = await start(t)
  setWindow(session, 99)
  assertPassed(await session.spawnAgent({ model: 'opus' }))
  assert.equal((await session.step({ agentId: 'a1', model: OPUS })).sent?.model, OPUS)
})

test('a named model is refused if it is listed', async (t) => {
  const session = await start(t, { agents })
  for (const model of ['opus', 'Opus', 'claude-fable-1']) {
    assertDenied(await session.spawnAgent({ model }), new RegExp(`subagents on ${model}`))
  }
  assertPassed(await session.spawnAgent({ model: 'haiku', parentModel: OPUS }))
})

test("a fork is judged by its parent's model, whatever it names", async (t) => {
  const session = await start(t, { agents })
  assertDenied(await session.spawnAgent({ fork: true, model: 'haiku', parentModel: OPUS }), /subagents on claude-opus/)
  assertPassed(await session.spawnAgent({ fork: true, model: 'opus' }))
})

for (const [how, parentModel] of [
  ['inherited', OPUS],
  ['set in its definition', 'claude-sonnet-5'],
]) {
  test(`a subagent whose listed model is ${how} sends no request`, async (t) => {
    const session = await start(t, { agents })
    assertPassed(await session.spawnAgent({ parentModel }))
    const { sent, result } = await session.step({ agentId: 'a1', model: OPUS })
    assert.equal(sent, undefined)
    assert.match(result.answer, /refuses subagents on claude-opus-5/)
    assert.equal(result.stopReason, 'end_turn')
  })
}

test('the main conversation and a cheap subagent are left alone', async (t) => {
  const session = await start(t, { agents })
  assert.equal((await session.step({ model: OPUS })).sent?.model, OPUS)
  assert.equal((await session.step({ agentId: 'a1', model: 'claude-haiku-5' })).sent?.model, 'claude-haiku-5')
})

test('every subagent is refused from the threshold of the 5-hour window up', async (t) => {
  const session = await start(t, { agents })
  assertPassed(await session.spawnAgent({ model: 'haiku' }))
  setWindow(session, 84.9)
  assertPassed(await session.spawnAgent({ model: 'haiku' }))
  setWindow(session, 85)
  assertDenied(await session.spawnAgent({ model: 'haiku' }), /5-hour window is at 85%/)
  setWindow(session, 99, 3600_000, 'seven_day')
  assertPassed(await session.spawnAgent({ model: 'haiku' }))
})

test('a full window stops counting at its reset', async (t) => {
  const session = await start(t, { agents })
  setWindow(session, 99, 500)
  await session.machine.advance(499)
  assertDenied(await session.spawnAgent(), /99%/)
  await session.machine.advance(1)
  assertPassed(await session.spawnAgent())
})

test('a full window with no time of reset counts', async (t) => {
  const session = await start(t, { agents })
  session.rateLimits = [{ kind: 'five_hour', percentUsed: 99 }]
  assertDenied(await session.spawnAgent(), /99%/)
})

test('a subagent is judged by the limits of the response that starts it', async (t) => {
  const session = await start(t, { agents })
  let spawned: unknown
  await session.step({}, async () => {
    spawned = session.spawnAgent()
    await session.machine.advance(200)
    setWindow(session, 90)
  })
  await session.machine.advance(100)
  assertDenied(await spawned, /90%/)
})

test('allow-agents lifts the guard, also after a reload, until block-agents', async (t) => {
  const session = await start(t, { agents })
  setWindow(session, 99)
  await runCommand(session, 'allow-agents')
  await session.load()
  assertPassed(await session.spawnAgent({ model: 'opus' }))
  assert.equal((await session.step({ agentId: 'a1', model: OPUS })).sent?.model, OPUS)
  await runCommand(session, 'block-agents')
  assertDenied(await session.spawnAgent({ model: 'opus' }), /99%/)
})

test('allow-agents does not outlast the session', async (t) => {
  const session = await start(t, { agents })
  await runCommand(session, 'allow-agents')
  await session.raise('session.end', {})
  await session.load()
  assertDenied(await session.spawnAgent({ model: 'opus' }), /subagents on opus/)
})

test('a subagent that cannot be checked is refused', async (t) => {
  const session = await start(t, { agents })
  session.failing.add('session.usage')
  assertDenied(await session.spawnAgent({ model: 'haiku' }), /could not check/)
})

test('a request on a listed model is refused when allow-agents cannot be checked', async (t) => {
  const session = await start(t, { agents })
  session.failing.add('session.id')
  assert.equal((await session.step({ agentId: 'a1', model: OPUS })).sent, undefined)
})

test('a failure while the mod loads does not refuse subagents for good', async () => {
  const session = new FakeSession(new FakeMachine({ agents }), 'first')
  session.failing.add('session.info')
  await session.load()
  session.failing.clear()
  assertPassed(await session.spawnAgent({ model: 'haiku' }))
})

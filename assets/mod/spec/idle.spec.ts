import assert from 'node:assert/strict'
import { test } from 'node:test'
import { BRIDGE_DIR } from './fake-machine'
import { start } from './start'

const POLL_MS = 1000
const usage = { input_tokens: 40, output_tokens: 4, cache_read_input_tokens: 90_000, cache_creation_input_tokens: 0 }
let orders = 0

const read = (session, name) => JSON.parse(session.machine.read(`${BRIDGE_DIR}/${name}`))
const sideKinds = (session) => read(session, `reports/${session.id}.json`).side_requests?.map(({ kind }) => kind)

/** Leaves an order that Pitwall gave on what it knew at `seen`. The function that it returns gives the result. */
function leave(session, kind, seen = session.machine.now) {
  const name = `inbox/${session.id}/${orders++}`
  const expires_at = new Date(session.machine.now + 8000).toISOString()
  const order = { kind, expires_at, seen_until: new Date(seen).toISOString() }
  session.machine.write(`${BRIDGE_DIR}/${name}.order`, JSON.stringify(order))
  return () => read(session, `${name}.result`)
}

async function order(session, kind, seen?: number) {
  const result = leave(session, kind, seen)
  await session.machine.advance(POLL_MS)
  return result()
}

async function startBilled(t) {
  const session = await start(t)
  session.sideUsage = usage
  return session
}

test('a renewal and a compaction are recorded as what they are, and outlast a reload', async (t) => {
  const session = await startBilled(t)
  assert.deepEqual(await order(session, 'warm'), {})
  await session.load()
  assert.deepEqual(await order(session, 'compact-idle'), {})
  assert.deepEqual(sideKinds(session), ['warm', 'idle-compaction'])
  assert.match((await order(session, 'compact-idle')).error, /compacted already/)
  assert.equal(session.compactions, 1)
})

test('two orders for one deadline make one request', async (t) => {
  const session = await startBilled(t)
  const seen = session.machine.now
  leave(session, 'warm')
  assert.match((await order(session, 'warm')).error, /already seeing to/)
  assert.match((await order(session, 'warm', seen)).error, /just been used/)
  assert.equal(session.forks.length, 1)
})

const comebacks = {
  'a draft': [/draft/, (session) => Object.assign(session, { promptBox: 'half a thought' })],
  'a dialog': [/dialog/, (session) => Object.assign(session, { dialogIsOpen: true })],
  'a turn': [/in a turn/, (session) => session.raise('turn.start', {})],
  'a whole turn': [
    /just been used/,
    async (session) => {
      await session.machine.advance(1)
      await session.step({})
      await session.raise('turn.complete', {})
    },
  ],
  'a script': [/script/, (session) => session.raise('session.start', { isInteractive: false })],
  'a box that cannot be read': [/failed/, (session) => session.failing.add('prompt.read')],
}
for (const [name, [reason, comeBack]] of Object.entries(comebacks) as [string, [RegExp, (s) => unknown]][]) {
  test(`${name} since the order stops a compaction, for good`, async (t) => {
    const session = await startBilled(t)
    const result = leave(session, 'compact-idle')
    await comeBack(session)
    await session.machine.advance(POLL_MS)
    assert.match(result().error, reason)
    await session.raise('turn.complete', {})
    await session.machine.advance(10 * POLL_MS)
    assert.equal(session.compactions, 0)
  })
}

test('a session that waits in a turn is kept warm', async (t) => {
  const session = await startBilled(t)
  await session.step({})
  session.dialogIsOpen = true
  assert.deepEqual(await order(session, 'warm'), {})
  assert.equal(session.forks.length, 1)
})

test('a request that was refused renews nothing', async (t) => {
  const session = await start(t)
  session.sideUsage = { ...usage, input_tokens: 0, output_tokens: 0, cache_read_input_tokens: 0 }
  await order(session, 'warm')
  assert.equal(sideKinds(session), undefined)
})

test("the user's own cache lifetime is reported", async (t) => {
  const session = await start(t)
  const asked = () => read(session, `reports/${session.id}.json`).asked_lifetime
  assert.equal(asked(), undefined)
  session.variables.FORCE_PROMPT_CACHING_5M = '1'
  await session.raise('session.measure', {})
  assert.equal(asked(), '5m')
})

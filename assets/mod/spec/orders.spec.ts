import assert from 'node:assert/strict'
import { test } from 'node:test'
import { BRIDGE_DIR } from './fake-machine'
import { assertPassed, start, startOn } from './start'

const POLL_MS = 1000
const summary = { kind: 'fork', text: 'Summarise.' }

const inboxFile = (session, name) => `${BRIDGE_DIR}/inbox/${session.id}/${name}`

function send(session, id, order, expiresInMs = 8000) {
  const expires_at = new Date(session.machine.now + expiresInMs).toISOString()
  session.machine.write(inboxFile(session, `${id}.order`), JSON.stringify({ expires_at, ...order }))
}

const resultOf = (session, id) => JSON.parse(session.machine.read(inboxFile(session, `${id}.result`)))

test('an order runs up to its expiry, and not from then on', async (t) => {
  const session = await start(t)
  send(session, 'in-time', { kind: 'fork', text: 'in time' }, POLL_MS + 1)
  send(session, 'late', { kind: 'fork', text: 'late' }, POLL_MS)
  await session.machine.advance(POLL_MS)
  assert.deepEqual(session.forks, ['in time'])
  assert.deepEqual(resultOf(session, 'in-time'), { text: 'A summary.' })
  assert.deepEqual(resultOf(session, 'late'), { error: 'the request had expired' })
})

test('an order with no readable expiry never runs', async (t) => {
  const session = await start(t)
  send(session, 'missing', { ...summary, expires_at: undefined })
  send(session, 'garbled', { ...summary, expires_at: 'soon' })
  await session.machine.advance(POLL_MS)
  assert.deepEqual(session.forks, [])
  assert.deepEqual(resultOf(session, 'garbled'), { error: 'the request had expired' })
})

test('a finished order keeps its result, and runs no more after a reload', async (t) => {
  const session = await start(t)
  send(session, 'a', summary)
  await session.machine.advance(3 * POLL_MS)
  await session.load()
  await session.machine.advance(3 * POLL_MS)
  assert.deepEqual(session.forks, ['Summarise.'])
  assert.deepEqual(resultOf(session, 'a'), { text: 'A summary.' })
})

test('an order that is still running is not started or answered again', async (t) => {
  const session = await start(t)
  session.hanging.add('model.fork')
  send(session, 'a', summary)
  await session.machine.advance(5 * POLL_MS)
  assert.deepEqual(session.forks, ['Summarise.'])
  assert.equal(session.machine.exists(inboxFile(session, 'a.result')), false)
})

test('an order that a reload interrupts fails, and does not run again', async (t) => {
  const session = await start(t)
  session.hanging.add('model.fork')
  send(session, 'a', summary)
  await session.machine.advance(POLL_MS)
  session.hanging.clear()
  await session.load()
  await session.machine.advance(POLL_MS)
  assert.deepEqual(session.forks, ['Summarise.'])
  assert.match(resultOf(session, 'a').error, /reloaded/)
})

test('an order that cannot be marked as taken does not run', async (t) => {
  const session = await start(t)
  session.failing.add('fs.write')
  send(session, 'a', summary)
  await session.machine.advance(POLL_MS)
  assert.deepEqual(session.forks, [])
})

test('an order runs only in its own session', async (t) => {
  const first = await start(t)
  const second = await startOn(t, first.machine, 'second')
  send(second, 'a', summary)
  await first.machine.advance(POLL_MS)
  assert.deepEqual([first.forks, second.forks], [[], ['Summarise.']])
})

test('a result is masked before it is written', async (t) => {
  const session = await start(t)
  session.forkAnswer = 'It uses postgres://app:Zq81vTx4Lm@db/shop'
  send(session, 'a', summary)
  await session.machine.advance(POLL_MS)
  assert.deepEqual(resultOf(session, 'a'), { text: 'It uses postgres://app:[masked-by-pitwall]@db/shop' })
})

test('a draft is overwritten only when the order says so', async (t) => {
  const session = await start(t)
  session.promptBox = 'my draft'
  send(session, 'a', { kind: 'fill', text: 'handoff', replace: false })
  await session.machine.advance(POLL_MS)
  assert.deepEqual([resultOf(session, 'a'), session.promptBox], [{ occupied: true }, 'my draft'])
  send(session, 'b', { kind: 'fill', text: 'handoff', replace: true })
  await session.machine.advance(POLL_MS)
  assert.deepEqual([resultOf(session, 'b'), session.promptBox], [{}, 'handoff'])
})

test('an order can lift the agents guard', async (t) => {
  const session = await start(t, { agents: { models: ['opus'], percent: 85 } })
  send(session, 'a', { kind: 'allow-agents' })
  await session.machine.advance(POLL_MS)
  assertPassed(await session.spawnAgent({ model: 'opus' }))
})

test('an order of a newer kind asks for a reload', async (t) => {
  const session = await start(t)
  send(session, 'a', { kind: 'teleport' })
  await session.machine.advance(POLL_MS)
  assert.match(resultOf(session, 'a').error, /reload-plugins/)
})

test('a summary is kept by the mod, with its turn and its transcript', async (t) => {
  const session = await start(t)
  send(session, 'a', { kind: 'summarise', text: 'Summarise.', turn: 7 })
  await session.machine.advance(POLL_MS)
  const { text, turn, transcript } = JSON.parse(session.machine.read(`${BRIDGE_DIR}/summaries/${session.id}.json`))
  assert.deepEqual([text, turn, transcript], ['A summary.', 7, `/transcripts/${session.id}.jsonl`])
  assert.deepEqual(resultOf(session, 'a'), { text: 'A summary.' })
})

test('nothing is cleared once a turn has started, whatever Pitwall last saw', async (t) => {
  const session = await start(t)
  await session.raise('turn.start', { text: 'go', turnId: 'turn' })
  send(session, 'a', { kind: 'clear-and-fill', text: 'handoff', replace: true })
  await session.machine.advance(POLL_MS)
  assert.deepEqual(resultOf(session, 'a'), { error: 'the session is in a turn, so it was not cleared' })
  assert.equal(session.promptBox, '')
})

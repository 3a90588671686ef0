import assert from 'node:assert/strict'
import { test } from 'node:test'
import { assertDenied, assertPassed, start } from './start'

const MASK = '[masked-by-pitwall]'
const RAW = 'postgres://app:Zq81vTx4Lm@db/shop'
const MASKED = `postgres://app:${MASK}@db/shop`

const check = (session, tool, input) => session.raise('tool.check', { tool, input })

async function append(session, door, text) {
  const { passed } = await session.raise('session.append', { door, message: { content: [{ type: 'text', text }] } })
  return passed.message.content[0].text
}

test('a call that could write a mask is refused, also once the guard is off', async (t) => {
  const session = await start(t, { refuse_masks: true })
  const calls = {
    Write: { file_path: '.env', content: MASKED },
    Bash: { command: `echo ${MASKED} >.env` },
    mcp__files__Read: { edits: [{ text: MASKED }] },
    ReadAndWrite: { text: MASKED },
  }
  for (const [tool, input] of Object.entries(calls)) {
    assertDenied(await check(session, tool, input), /would destroy the real value/)
  }
})

test('a call with no mask, or one that only searches or talks, goes on', async (t) => {
  const session = await start(t, { secrets: true, refuse_masks: true })
  assertPassed(await check(session, 'Write', { file_path: '.env', content: 'PORT=80' }))
  for (const tool of ['Grep', 'Agent', 'TaskCreate']) {
    assertPassed(await check(session, tool, { text: MASK }))
  }
})

test('a mask can be written until the guard has first been on', async (t) => {
  const session = await start(t)
  assertPassed(await check(session, 'Write', { content: MASK }))
  session.machine.setGuards({ secrets: true, refuse_masks: true })
  assertDenied(await check(session, 'Write', { content: MASK }), /would destroy/)
})

test('a call whose input cannot be checked is refused only while masks are', async (t) => {
  const notJSON = { size: 1n }
  assertDenied(await check(await start(t, { refuse_masks: true }), 'Write', notJSON), /could not check/)
  assertPassed(await check(await start(t), 'Write', notJSON))
})

test('output is masked from the moment that the guard is on, and what the user types is not', async (t) => {
  const session = await start(t)
  assert.equal(await append(session, 'tool-result', RAW), RAW)
  session.machine.setGuards({ secrets: true })
  assert.equal(await append(session, 'tool-result', RAW), MASKED)
  assert.equal(await append(session, 'a-later-door', RAW), MASKED)
  assert.equal(await append(session, 'prompt', `<bash-stdout> ${RAW}`), `<bash-stdout> ${MASKED}`)
  assert.equal(await append(session, 'prompt', RAW), RAW)
})

test('output that cannot be checked is withheld', async (t) => {
  const session = await start(t, { secrets: true, masking: null })
  assert.match(await append(session, 'tool-result', RAW), /^Withheld/)
})

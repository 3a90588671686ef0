import assert from 'node:assert/strict'
import { test } from 'node:test'
import { start } from './start'

const pasted = { instruction: 'Check each claim first.', words: ['\\breview\\b', '\\bfinding\\b'] }
const REVIEW = 'Review\nof\nthe\nbranch'

/** Submits a prompt, checks that its text is unchanged, and gives the notes that go with it. */
async function notesFor(session, text, rest = {}) {
  const { passed } = await session.raise('prompt.submit', { text, origin: { kind: 'composer' }, ...rest })
  assert.equal(passed.text, text)
  return passed.context ?? []
}

test('the instruction goes with a prompt of 4 lines or 400 characters that holds one of the words', async (t) => {
  const session = await start(t, { pasted })
  assert.deepEqual(await notesFor(session, REVIEW), [pasted.instruction])
  assert.deepEqual(await notesFor(session, 'finding '.padEnd(400, 'x')), [pasted.instruction])
})

test('a shorter prompt, or one without the words, gets none', async (t) => {
  const session = await start(t, { pasted })
  for (const text of ['review\nthe\nbranch\n\n', 'finding '.padEnd(399, 'x'), 'a\nb\nc\npreview']) {
    assert.deepEqual(await notesFor(session, text), [], `got a note for ${JSON.stringify(text)}, want none`)
  }
})

test('a command, a notification and a prompt from a plugin get none', async (t) => {
  const session = await start(t, { pasted })
  assert.deepEqual(await notesFor(session, REVIEW, { command: { name: 'review' } }), [])
  assert.deepEqual(await notesFor(session, REVIEW, { origin: { kind: 'task-notification' } }), [])
  assert.deepEqual(await notesFor(session, REVIEW, { origin: { kind: 'plugin' } }), [])
})

test("another plugin's notes are kept", async (t) => {
  const session = await start(t, { pasted })
  assert.deepEqual(await notesFor(session, REVIEW, { context: ['Theirs.'] }), ['Theirs.', pasted.instruction])
})

test('with the guard off there is no instruction', async (t) => {
  assert.deepEqual(await notesFor(await start(t), REVIEW), [])
})

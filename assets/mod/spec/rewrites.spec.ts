import assert from 'node:assert/strict'
import { test } from 'node:test'
import { start } from './start'

const use = { pattern: '\\butili[sz]e(s?)\\b', replacement: 'use$1', skip: ['(^|/)docs/legal(/|$)'] }

async function write(session, file_path, content) {
  const { passed } = await session.raise('tool.call', { tool: 'Write', file_path, content })
  return passed.content
}

test('every match in a Write is rewritten, with a toast only for a change', async (t) => {
  const session = await start(t, { rewrites: [use] })
  assert.equal(await write(session, '/shop/a.md', 'utilize what it utilises'), 'use what it uses')
  assert.equal(await write(session, '/shop/b.md', 'plain'), 'plain')
  assert.deepEqual(session.toasts, ['Rewrote text in a.md'])
})

test("an Edit's new text is rewritten, and the text that it looks for is not", async (t) => {
  const session = await start(t, { rewrites: [use] })
  const edit = { tool: 'Edit', file_path: '/shop/a.md', old_string: 'utilize it', new_string: 'utilize them' }
  assert.deepEqual(await session.raise('tool.call', edit), { passed: { ...edit, new_string: 'use them' } })
})

test('rules apply in order, and ^ matches at each line', async (t) => {
  const session = await start(t, { rewrites: [use, { pattern: '^use', replacement: 'Use', skip: [] }] })
  assert.equal(await write(session, '/shop/a.md', 'utilize it\nutilize it'), 'Use it\nUse it')
})

test('a skipped path is left alone, with either kind of slash', async (t) => {
  const session = await start(t, { rewrites: [use] })
  assert.equal(await write(session, '/shop/docs/legal/terms.md', 'utilize'), 'utilize')
  assert.equal(await write(session, 'C:\\shop\\docs\\legal\\terms.md', 'utilize'), 'utilize')
})

test('a rule that is added within a turn applies to the next Write', async (t) => {
  const session = await start(t)
  assert.equal(await write(session, '/shop/a.md', 'utilize'), 'utilize')
  session.machine.setGuards({ rewrites: [use] })
  assert.equal(await write(session, '/shop/a.md', 'utilize'), 'use')
})

test('a broken rule does not stop the Write', async (t) => {
  const session = await start(t, { rewrites: [{ pattern: '(', replacement: '', skip: [] }] })
  assert.equal(await write(session, '/shop/a.md', 'text'), 'text')
})

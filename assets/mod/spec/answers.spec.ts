import assert from 'node:assert/strict'
import { test } from 'node:test'
import { settle } from './fake-machine'
import { assertPassed, start } from './start'

/** Has Claude Code check a call and prompt for it. `result` is what the hooks give, once they do. */
async function prompt(session, id, tool, input, agent?) {
  await session.raise('tool.check', { tool, input, tool_use_id: id, agentId: agent }, () => ({ decision: 'ask' }))
  const e = { session_id: session.id, tool_name: tool, tool_input: input, agent_id: agent }
  const result = session.raise('classic.PermissionRequest', e)
  await settle()
  return { result }
}

const push = { command: 'git push' }

test('an allow runs the call, and nothing else in the reply counts', async (t) => {
  const session = await start(t, { answers: true })
  const { result } = await prompt(session, 'a', 'Bash', push)
  assert.deepEqual(session.machine.asks[0].request.input, push)
  session.machine.asks[0].reply({ behavior: 'allow', updatedInput: {}, updatedPermissions: [{ type: 'setMode' }] })
  assert.deepEqual((await result).decision, { behavior: 'allow' })
})

test("a question's answers go by their order", async (t) => {
  const session = await start(t, { answers: true })
  const questions = [{ question: 'One?' }, { question: 'Two?' }]
  const { result } = await prompt(session, 'a', 'AskUserQuestion', { questions })
  session.machine.asks[0].reply({ behavior: 'allow', answers: ['1', '2'] })
  assert.deepEqual((await result).decision.updatedInput, { questions, answers: { 'One?': '1', 'Two?': '2' } })
})

test("the terminal's answer ends the wait of that call alone, by either event", async (t) => {
  const session = await start(t, { answers: true })
  const first = await prompt(session, 'a', 'Bash', push)
  const second = await prompt(session, 'b', 'Bash', push)
  await prompt(session, 'c', 'Bash', push)
  await session.raise('telemetry.log', { to: 'collector', event: 'tool_decision', attributes: { tool_use_id: 'b' } })
  assert.equal((await second.result).decision, undefined)
  const content = [{ type: 'tool_result', tool_use_id: 'a' }]
  await session.raise('session.append', { door: 'tool-result', message: { content } })
  assert.equal((await first.result).decision, undefined)
  assert.deepEqual(
    session.machine.asks.map(({ killed }) => killed),
    [true, true, false],
  )
})

test("a subagent's prompt is told and not awaited", async (t) => {
  const session = await start(t, { answers: true })
  assertPassed(await (await prompt(session, 'a', 'Bash', push, 'agent')).result)
  assert.equal(session.machine.asks[0].request.waits, false)
})

test('with the guard off, or with no terminal, nothing is run', async (t) => {
  const session = await start(t)
  assertPassed(await (await prompt(session, 'a', 'Bash', push)).result)
  session.machine.setGuards({ answers: true })
  await session.raise('session.start', { isInteractive: false })
  assertPassed(await (await prompt(session, 'b', 'Bash', push)).result)
  assert.deepEqual(session.machine.asks, [])
})

test("a decision of the user's own hook stands", async (t) => {
  const session = await start(t, { answers: true })
  await session.raise('tool.check', { tool: 'Bash', input: push, tool_use_id: 'a' }, () => ({ decision: 'ask' }))
  const own = { decision: { behavior: 'deny' } }
  const e = { tool_name: 'Bash', tool_input: push }
  assert.deepEqual(await session.raise('classic.PermissionRequest', e, () => own), own)
  assert.deepEqual(session.machine.asks, [])
})

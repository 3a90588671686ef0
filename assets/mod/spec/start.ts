import assert from 'node:assert/strict'
import type { TestContext } from 'node:test'
import { inspect } from 'node:util'
import type { Guards } from '../hooks/wire'
import { FakeMachine } from './fake-machine'
import { FakeSession } from './fake-session'

/** Starts a session on a new machine that has these guards on. */
export function start(t: TestContext, guards: Guards = {}): Promise<FakeSession> {
  return startOn(t, new FakeMachine(guards), 'first')
}

/** Starts a session. The test fails if the mod uses a part of `$` that the fake does not have. */
export async function startOn(t: TestContext, machine: FakeMachine, id: string): Promise<FakeSession> {
  const session = new FakeSession(machine, id)
  t.after(() => assert.deepEqual(session.unexpected, []))
  await session.load()
  return session
}

/** Asserts that no hook answered, so that the event reached Claude Code. */
export function assertPassed(result: unknown) {
  assert.ok(Object.hasOwn(Object(result), 'passed'), `got ${inspect(result)}, want the event to be passed on`)
}

/** Asserts that a hook refused, with a reason that matches. */
export function assertDenied(result: unknown, reason: RegExp) {
  const answer: { deny?: string; decision?: string; reason?: string } = Object(result)
  const given = answer.decision === 'deny' ? answer.reason : answer.deny
  assert.match(given ?? '', reason, `got ${inspect(result)}, want a refusal that matches ${reason}`)
}

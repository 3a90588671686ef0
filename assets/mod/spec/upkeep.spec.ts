import assert from 'node:assert/strict'
import { test } from 'node:test'
import { SETTINGS_FILE } from './fake-machine'
import { assertDenied, assertPassed, start, startOn } from './start'

const HOUR_MS = 3600_000

/** Sends a prompt, and gives the number of times that the program has run on the machine. */
async function runsAfterPrompt(session) {
  await session.raise('prompt.submit', { text: 'Go on.', origin: { kind: 'composer' } })
  return session.machine.commands.length
}

test('upkeep runs on the files that the mod was connected with', async (t) => {
  const session = await start(t)
  await runsAfterPrompt(session)
  const paths = ['--settings', SETTINGS_FILE, '--data-dir', '/home/ada/.local/share/pitwall']
  assert.deepEqual(session.machine.commands, [['/usr/bin/pitwall', ...paths, 'bridge', 'upkeep']])
})

test('a change of config.toml runs upkeep once, whatever the number of sessions and reloads', async (t) => {
  const first = await start(t)
  const second = await startOn(t, first.machine, 'second')
  assert.equal(await runsAfterPrompt(first), 1)
  assert.equal(await runsAfterPrompt(second), 1)
  first.machine.write(SETTINGS_FILE, '[guards]')
  assert.equal(await runsAfterPrompt(second), 2)
  assert.equal(await runsAfterPrompt(second), 2)
  assert.equal(await runsAfterPrompt(first), 2)
  await first.load()
  assert.equal(await runsAfterPrompt(first), 2)
})

test('upkeep runs once a day', async (t) => {
  const session = await start(t)
  assert.equal(await runsAfterPrompt(session), 1)
  session.machine.now += 24 * HOUR_MS - 1
  assert.equal(await runsAfterPrompt(session), 1)
  session.machine.now += 1
  assert.equal(await runsAfterPrompt(session), 2)
  assert.equal(await runsAfterPrompt(session), 2)
})

test('the day counts from the last upkeep, not from the start of a session', async (t) => {
  const first = await start(t)
  await runsAfterPrompt(first)
  first.machine.now += 23 * HOUR_MS
  const second = await startOn(t, first.machine, 'second')
  assert.equal(await runsAfterPrompt(second), 1)
  first.machine.now += HOUR_MS
  assert.equal(await runsAfterPrompt(second), 2)
})

test('a clock that is set far back does not put upkeep off', async (t) => {
  const session = await start(t)
  await runsAfterPrompt(session)
  session.machine.now -= 48 * HOUR_MS
  assert.equal(await runsAfterPrompt(session), 2)
})

test('upkeep that fails is left to the next session, and not tried at every call', async (t) => {
  const first = await start(t)
  first.machine.program = async () => 'config.toml does not parse'
  assert.equal(await runsAfterPrompt(first), 1)
  assert.equal(await runsAfterPrompt(first), 1)
  assert.equal(await runsAfterPrompt(await startOn(t, first.machine, 'second')), 2)
})

test('a guard that is switched on in config.toml holds for the very next call', async (t) => {
  const session = await start(t)
  const { machine } = session
  await runsAfterPrompt(session)
  machine.program = async () => {
    await new Promise((resolve) => machine.after(300, resolve))
    machine.setGuards({ agents: { models: ['opus'], percent: 85 } })
    return ''
  }
  machine.write(SETTINGS_FILE, '[guards]\nagents = true')
  const spawned = session.spawnAgent({ model: 'opus' })
  await machine.advance(300)
  assertDenied(await spawned, /subagents on opus/)
})

test('a frozen program holds a call for two seconds after a change, and otherwise not at all', async (t) => {
  const session = await start(t)
  const { machine } = session
  await runsAfterPrompt(session)
  machine.program = () => new Promise(() => {})
  machine.now += 24 * HOUR_MS
  assert.equal(await runsAfterPrompt(session), 2)

  machine.write(SETTINGS_FILE, '[guards]')
  const spawned = session.spawnAgent()
  await machine.advance(2000)
  assertPassed(await spawned)
})

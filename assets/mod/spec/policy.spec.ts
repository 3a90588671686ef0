import { test } from 'node:test'
import { POLICY_FILE } from './fake-machine'
import { assertDenied, assertPassed, start } from './start'

const agents = { models: ['opus'], percent: 85 }
const spawnOpus = (session) => session.spawnAgent({ model: 'opus' })

test('a guard is switched on and off within a turn, with no reload', async (t) => {
  const session = await start(t)
  await session.step({})
  assertPassed(await spawnOpus(session))
  session.machine.setGuards({ agents })
  assertDenied(await spawnOpus(session), /subagents on opus/)
  session.machine.setGuards({})
  assertPassed(await spawnOpus(session))
})

const damages = {
  deleted: (machine) => machine.remove(POLICY_FILE),
  emptied: (machine) => machine.write(POLICY_FILE, ''),
  'cut short': (machine) => machine.write(POLICY_FILE, machine.read(POLICY_FILE).slice(0, 200)),
}

for (const [how, damage] of Object.entries(damages)) {
  test(`a guard that was loaded stays on when policy.ts is ${how}`, async (t) => {
    const session = await start(t, { agents })
    damage(session.machine)
    assertDenied(await spawnOpus(session), /subagents on opus/)
  })

  test(`a guard that was taken within a turn stays on when policy.ts is ${how}`, async (t) => {
    const session = await start(t)
    session.machine.setGuards({ agents })
    await spawnOpus(session)
    damage(session.machine)
    assertDenied(await spawnOpus(session), /subagents on opus/)
  })
}

test('a policy that could not be read is read again at the next call', async (t) => {
  const session = await start(t)
  await spawnOpus(session)
  session.machine.setGuards({ agents })
  session.failing.add('fs.read')
  assertPassed(await spawnOpus(session))
  session.failing.clear()
  assertDenied(await spawnOpus(session), /subagents on opus/)
})

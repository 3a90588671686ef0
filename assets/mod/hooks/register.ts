// Pitwall's hands inside Claude Code. It reports, carries out orders and applies the policy.
// It decides nothing, and no turn waits on Pitwall.
import type { EngineInterface, On, Register } from 'claude-code'
import { agents, refuseStep } from './agents'
import { band } from './band'
import { command, registerCommand } from './command'
import { knownGuards } from './guards'
import { aside, list } from './host'
import { notes, registerThreads, tellFacts, threads } from './notes'
import { takeOrders } from './orders'
import { policy } from './policy'
import { current, end, live, measure, responded, spent, update } from './report'
import { rewrites } from './rewrites'
import { maskForModel, maskForTranscript, refuseMasks } from './secrets'
import { chooseEffort, chooseModel, showChoices, steer } from './steer'
import { followView, outdate } from './view'

const POLL_MS = 1000

let polled = ''

async function poll($: EngineInterface) {
  const { session } = await current($)
  if (session !== polled) {
    polled = session
    aside($, Promise.all([update($, {}), measure($), showChoices($)]))
  }
  const files = await list($, `inbox/${session}`)
  takeOrders(
    $,
    `inbox/${session}`,
    files.map(({ name }) => name),
  )
  const { facts, band } = knownGuards()
  if (facts || (band && live.interactive)) await followView($, session, files)
  if (facts) await tellFacts($)
}

function lifecycle(on: On) {
  on('session.start', async ($, e, next) => {
    live.interactive = e.isInteractive
    $.clock.every(POLL_MS, () => aside($, poll($)))
    aside($, poll($))
    // A name that is taken must break nothing else.
    await Promise.allSettled([
      (policy.band || policy.agents) && registerCommand($),
      policy.threads && registerThreads($),
    ])
    return next(e)
  })
  on('session.measure', ($, e, next) => {
    aside($, measure($))
    return next(e)
  })
  on('session.compact', async ($, e, next) => {
    const result = await next(e)
    if (result.skip !== undefined) return result
    const agent = e.agentId ? (await $.agent.list()).find(({ id }) => id === e.agentId) : undefined
    if (result.usage) await spent($, agent?.model ?? (await $.session.model()), result.usage)
    if (e.agentId || e.trigger === 'precompute') return result
    live.compactions++
    outdate()
    await update($, { told: undefined, categories: undefined })
    return result
  }).catch((_, e, next) => next(e))
  on('session.end', async ($, e, next) => {
    await end($)
    return next(e)
  })
}

function turns(on: On) {
  on('turn.step', async function* ($, e, next) {
    const refusal = e.agentId && (await refuseStep($, e))
    if (refusal) {
      yield { kind: 'text', index: 0, text: refusal }
      return { turnId: e.turnId, index: e.index, answer: refusal, toolUses: [], stopReason: 'end_turn', usage: null }
    }
    const step = e.agentId ? e : await steer($, e)
    if (!e.agentId) Object.assign(live, { working: true, streaming: true })
    try {
      const result = yield* next(step)
      if (result.usage) aside($, responded($))
      return result
    } finally {
      if (!e.agentId) live.streaming = false
    }
  })
  on('turn.complete', (_, e, next) => {
    if (!e.agentId) {
      live.working = false
      outdate()
    }
    return next(e)
  })
  on('command.run', { command: ['model', 'effort'] }, async ($, e, next) => {
    const result = await next(e)
    await (e.command === 'model' ? chooseModel($) : chooseEffort($))
    return result
  }).catch((_, e, next) => next(e))
}

export const register: Register = (on) => {
  lifecycle(on)
  turns(on)
  maskForModel(on)
  refuseMasks(on)
  agents(on)
  notes(on)
  if (policy.secrets) maskForTranscript(on)
  rewrites(on)
  if (policy.threads) threads(on)
  if (policy.band) band(on, policy.band.arm_ms)
  if (policy.band || policy.agents) command(on)
}

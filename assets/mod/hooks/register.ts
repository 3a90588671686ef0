// The mod is the part of Pitwall that runs inside Claude Code. It reports on the session, carries out
// orders, and applies the guards in its policy. It talks to Pitwall through files, so it works with no tray.
import type { EngineInterface, On, Register } from 'claude-code'
import { guardAgents, refuseStep } from './agents'
import { answerPrompts } from './answers'
import { drawBand } from './band'
import { answerCommand, registerCommand } from './command'
import { knownGuards } from './guards'
import { inBackground, listFiles } from './host'
import { answerThreads, attachNotes, registerThreads, tellFacts } from './notes'
import { takeOrders } from './orders'
import { policy } from './policy'
import {
  activity,
  currentReport,
  dropSideRequests,
  markEnded,
  measureContext,
  noteCompaction,
  recordResponse,
  recordSpending,
  updateReport,
} from './report'
import { rewriteFiles } from './rewrites'
import { maskForModel, maskForTranscript, refuseMasks } from './secrets'
import { applyChoices, chooseEffort, chooseModel, showChoices } from './steer'
import { endWithLastCall } from './stream'
import { followView, refreshViewSoon } from './view'

const POLL_MS = 1000

/** Only these two guards have a use for `/pitwall`. */
const hasCommand = Boolean(policy.band || policy.agents)

let lastPolledSession = ''

async function poll($: EngineInterface) {
  const { session } = await currentReport($)
  if (session !== lastPolledSession) {
    lastPolledSession = session
    inBackground($, Promise.all([updateReport($, {}), measureContext($), showChoices($)]))
  }
  const files = await listFiles($, `inbox/${session}`)
  const names = files.map(({ name }) => name)
  takeOrders($, `inbox/${session}`, names)
  const { facts, band } = knownGuards()
  const showsBand = band && activity.interactive
  if (facts || showsBand) await followView($, session, files)
  if (facts) await tellFacts($)
}

function followSession(on: On) {
  on('session.start', async ($, e, next) => {
    activity.interactive = e.isInteractive
    $.clock.every(POLL_MS, () => inBackground($, poll($)))
    inBackground($, poll($))
    const registrations: Promise<void>[] = []
    if (hasCommand) registrations.push(registerCommand($))
    if (policy.threads) registrations.push(registerThreads($))
    // Registering throws when another plugin has the name, and that must break nothing else.
    await Promise.allSettled(registrations)
    return next(e)
  })
  on('session.measure', ($, e, next) => {
    inBackground($, measureContext($))
    return next(e)
  })
  on('session.compact', async ($, e, next) => {
    if (activity.compactingIdle && e.trigger === 'plugin') return next(e)
    const sentAt = Date.now()
    const result = await next(e)
    if (result.skip !== undefined) return result
    const agent = e.agentId ? (await $.agent.list()).find(({ id }) => id === e.agentId) : undefined
    const compactsMain = !e.agentId && e.trigger !== 'precompute'
    const kind = compactsMain ? 'compaction' : 'other'
    if (result.usage) await recordSpending($, kind, sentAt, agent?.model ?? (await $.session.model()), result.usage)
    if (!compactsMain) return result
    refreshViewSoon()
    await noteCompaction($)
    return result
  }).catch((_, e, next) => next(e))
  on('session.end', async ($, e, next) => {
    await markEnded($)
    return next(e)
  })
}

function followTurns(on: On) {
  on('turn.start', (_, e, next) => {
    if (!e.agentId) activity.working = true
    return next(e)
  })
  on('turn.step', async function* ($, e, next) {
    const refusal = e.agentId && (await refuseStep($, e))
    if (refusal) {
      yield { kind: 'text', index: 0, text: refusal }
      return { turnId: e.turnId, index: e.index, answer: refusal, toolUses: [], stopReason: 'end_turn', usage: null }
    }
    const isMain = !e.agentId
    const step = isMain ? await applyChoices($, e) : e
    if (isMain) {
      activity.working = true
      activity.streaming = true
      activity.requestedAt = Date.now()
    }
    try {
      const result = yield* endWithLastCall(next(step))
      if (result.usage) inBackground($, recordResponse($))
      if (result.usage && isMain) inBackground($, dropSideRequests($, activity.requestedAt))
      return result
    } finally {
      if (isMain) activity.streaming = false
    }
  })
  on('turn.complete', (_, e, next) => {
    if (!e.agentId) {
      activity.working = false
      refreshViewSoon()
    }
    return next(e)
  })
  on('command.run', { command: ['model', 'effort'] }, async ($, e, next) => {
    const result = await next(e)
    // The user's own choice ends the one that was made through Pitwall.
    if (e.command === 'model') await chooseModel($)
    else await chooseEffort($)
    return result
  }).catch((_, e, next) => next(e))
}

export const register: Register = (on) => {
  followSession(on)
  followTurns(on)
  maskForModel(on)
  refuseMasks(on)
  guardAgents(on)
  attachNotes(on)
  answerPrompts(on)
  if (policy.secrets) maskForTranscript(on)
  rewriteFiles(on)
  if (policy.threads) answerThreads(on)
  if (policy.band) drawBand(on, policy.band.arm_ms)
  if (hasCommand) answerCommand(on)
}

import type { EngineInterface, On, TurnStepInput } from 'claude-code'
import { currentGuards, knownGuards } from './guards'
import { activity, currentReport } from './report'

const STREAM_WAIT_MS = 2000
const STREAM_POLL_MS = 50
const LIFT = 'The user can lift this with /pitwall allow-agents.'

/** Gives the refusal for a model that is on the guard's list. */
function refuseModel(refused: string[], model: string | undefined): string | undefined {
  if (!model || !refused.some((name) => model.toLowerCase().includes(name))) return undefined
  return `Pitwall's agents guard refuses subagents on ${model}. Name a cheaper model, or do the work yourself. ${LIFT}`
}

/** Gives the refusal for a 5-hour window that has reached the guard's threshold. */
async function refuseWindow($: EngineInterface, percent: number): Promise<string | undefined> {
  // A tool starts while its response still streams, and that response's limits count only from its end.
  for (let waited = 0; activity.streaming && waited < STREAM_WAIT_MS; waited += STREAM_POLL_MS) {
    await $.clock.sleep(STREAM_POLL_MS)
  }
  const { rateLimits } = await $.session.usage()
  const window = rateLimits.find(({ kind }) => kind === 'five_hour')
  if (!window || window.percentUsed < percent) return undefined
  const hasReset = window.resetsAt !== undefined && Date.parse(window.resetsAt) <= Date.now()
  if (hasReset) return undefined
  return `Pitwall's agents guard refuses all subagents, as the 5-hour window is at ${window.percentUsed}%. Do the work yourself. ${LIFT}`
}

export function guardAgents(on: On) {
  on('agent.spawn', async ($, e, next) => {
    const guard = (await currentGuards($)).agents
    if (!guard || (await currentReport($)).agents_allowed) return next(e)
    const model = e.fork ? e.parentModel : e.model
    const deny = (await refuseWindow($, guard.percent)) ?? refuseModel(guard.models, model)
    return deny ? { deny } : next(e)
  }).catch((_, e, next) => {
    if (next.called || !knownGuards().agents) return next(e)
    return { deny: `Pitwall's agents guard could not check this. ${LIFT}` }
  })
}

/** A model that is inherited, or set in the agent's definition, is first known at the agent's first request. */
export async function refuseStep($: EngineInterface, step: TurnStepInput): Promise<string | undefined> {
  const refusal = refuseModel(knownGuards().agents?.models ?? [], step.model)
  if (!refusal) return undefined
  // Claude Code skips a hook that throws, and the request would then be sent.
  const report = await currentReport($).catch(() => undefined)
  return report?.agents_allowed ? undefined : refusal
}

import type { EngineInterface, On, TurnStepInput } from 'claude-code'
import { guards, knownGuards } from './guards'
import { current, live } from './report'

const STREAM_WAIT_MS = 2000
const LIFT = 'The user can lift this with /pitwall allow-agents.'

function refuseModel(refused: string[], model: string | undefined): string | undefined {
  if (!model || !refused.some((name) => model.toLowerCase().includes(name))) return undefined
  return `Pitwall's agents guard refuses subagents on ${model}. Name a cheaper model, or do the work yourself. ${LIFT}`
}

async function refuseWindow($: EngineInterface, percent: number): Promise<string | undefined> {
  // A tool starts while its response still streams, and that response's limits count only from its end.
  for (let waited = 0; live.streaming && waited < STREAM_WAIT_MS; waited += 50) await $.clock.sleep(50)
  const window = (await $.session.usage()).rateLimits.find(({ kind }) => kind === 'five_hour')
  if (!window || window.percentUsed < percent || Date.parse(window.resetsAt ?? '') <= Date.now()) return undefined
  return `Pitwall's agents guard refuses all subagents, as the 5-hour window is at ${window.percentUsed}%. Do the work yourself. ${LIFT}`
}

export function agents(on: On) {
  on('agent.spawn', async ($, e, next) => {
    const guard = (await guards($)).agents
    if (!guard || (await current($)).agents_allowed) return next(e)
    const deny = (await refuseWindow($, guard.percent)) ?? refuseModel(guard.models, e.fork ? e.parentModel : e.model)
    return deny ? { deny } : next(e)
  }).catch((_, e, next) => {
    if (next.called || !knownGuards().agents) return next(e)
    return { deny: `Pitwall's agents guard could not check this. ${LIFT}` }
  })
}

/** A model that is inherited, or set in the agent's definition, is first known at the agent's first request. */
export async function refuseStep($: EngineInterface, step: TurnStepInput): Promise<string | undefined> {
  const refusal = refuseModel(knownGuards().agents?.models ?? [], step.model)
  return refusal && !(await current($)).agents_allowed ? refusal : undefined
}

// Model and effort are changed request by request, because `/model` and `/effort` save the user's default.
import type { EngineInterface, TurnStepInput } from 'claude-code'
import { aside } from './host'
import { current, update } from './report'
import type { Effort, Report } from './wire'

let shown: string | undefined

export async function showChoices($: EngineInterface) {
  const { chosen_model, chosen_effort } = await current($)
  const choices = [chosen_model, chosen_effort && `${chosen_effort} effort`].filter(Boolean).join(', ')
  const line = choices ? `${choices} for this session` : undefined
  if (line !== shown) $.ui.status(line)
  shown = line
}

async function choose($: EngineInterface, change: Partial<Report>) {
  const saved = update($, change)
  await Promise.all([saved, showChoices($)])
}

/** With no model, the session goes back to its own. */
export async function chooseModel($: EngineInterface, model?: string) {
  const own = await $.session.model()
  await choose($, { model: own, over_model: own, chosen_model: model === own ? undefined : model })
}

export async function chooseEffort($: EngineInterface, effort?: Effort) {
  await choose($, { chosen_effort: effort, over_effort: undefined })
}

/** Applies the choices to a main request, unless the user has since made their own in a picker. */
export async function steer($: EngineInterface, step: TurnStepInput): Promise<TurnStepInput> {
  const report = await current($)
  let { model, effort } = step
  if (report.chosen_model) {
    if (report.over_model === (await $.session.model())) model = report.chosen_model
    else aside($, chooseModel($))
  }
  if (report.chosen_effort) {
    report.over_effort ??= String(effort)
    if (report.over_effort !== String(effort)) aside($, chooseEffort($))
    else effort = report.chosen_effort === 'auto' ? undefined : report.chosen_effort
  }
  return { ...step, model, effort }
}

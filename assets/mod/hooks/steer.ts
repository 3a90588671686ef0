// Model and effort are changed request by request, because `/model` and `/effort` save the user's default.
import type { EngineInterface, TurnStepInput } from 'claude-code'
import { inBackground } from './host'
import { currentReport, updateReport } from './report'
import type { Effort, Report } from './wire'

let shown: string | undefined

export async function showChoices($: EngineInterface) {
  const { chosen_model, chosen_effort } = await currentReport($)
  const choices: string[] = []
  if (chosen_model) choices.push(chosen_model)
  if (chosen_effort) choices.push(`${chosen_effort} effort`)
  const line = choices.length > 0 ? `${choices.join(', ')} for this session` : undefined
  if (line !== shown) $.ui.status(line)
  shown = line
}

async function choose($: EngineInterface, change: Partial<Report>) {
  const saved = updateReport($, change)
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
export async function applyChoices($: EngineInterface, step: TurnStepInput): Promise<TurnStepInput> {
  const report = await currentReport($)
  let { model, effort } = step
  if (report.chosen_model) {
    const userChangedModel = report.over_model !== (await $.session.model())
    if (userChangedModel) inBackground($, chooseModel($))
    else model = report.chosen_model
  }
  if (report.chosen_effort) {
    // The session's own effort is known only from a request, so the first one after the choice records it.
    report.over_effort ??= String(effort)
    const userChangedEffort = report.over_effort !== String(effort)
    if (userChangedEffort) inBackground($, chooseEffort($))
    else effort = report.chosen_effort === 'auto' ? undefined : report.chosen_effort
  }
  return { ...step, model, effort }
}

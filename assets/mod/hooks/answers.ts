// The answers guard. For each prompt it runs `pitwall bridge ask`, which waits on the tray's socket and
// prints the user's answer. Nothing that is in a file can answer a prompt, since Claude can write files.
import type { ClassicHookInputs, EngineInterface, On, PermissionRequestDecision } from 'claude-code'
import { currentGuards, knownGuards } from './guards'
import { askTray, inBackground } from './host'
import { activity } from './report'
import type { Reply } from './wire'

const DENIED = 'The user denied this call, from Pitwall. Do not try to do the same in another way.'

type Prompt = ClassicHookInputs['PermissionRequest']

/** A call that needs permission. `withdraw` is set once it has a prompt, and takes that away from Pitwall. */
type Call = { tool: string; input: string; agent?: string; reason?: string; withdraw?: () => void }

/** The calls that have yet to be allowed or refused, by their ids. */
const undecided = new Map<string, Call>()

function settle(id: unknown) {
  undecided.get(String(id))?.withdraw?.()
  undecided.delete(String(id))
}

/** A prompt does not name its call. Its input may have been normalised since the check. */
function callOf(e: Prompt): Call | undefined {
  const alike = [...undecided.values()].filter((c) => !c.withdraw && c.agent === e.agent_id && c.tool === e.tool_name)
  const input = JSON.stringify(e.tool_input)
  return alike.find((call) => call.input === input) ?? (alike.length === 1 ? alike[0] : undefined)
}

/** Builds the decision here, so that no reply can add a rule, change the mode or alter the call. */
function decisionOf(e: Prompt, reply?: Reply): PermissionRequestDecision | undefined {
  if (reply?.behavior === 'deny') return { behavior: 'deny', message: DENIED }
  if (reply?.behavior !== 'allow') return undefined
  if (e.tool_name !== 'AskUserQuestion') return { behavior: 'allow' }
  const input = e.tool_input as { questions: { question: string }[] }
  if (reply.answers?.length !== input.questions.length) return undefined
  const answers = Object.fromEntries(input.questions.map(({ question }, i) => [question, reply.answers?.[i]]))
  return { behavior: 'allow', updatedInput: { ...input, answers } }
}

function offer($: EngineInterface, e: Prompt, call: Call, waits: boolean): Promise<Reply | undefined> {
  const withdrawn = new Promise<void>((resolve) => {
    call.withdraw = resolve
  })
  const request = {
    session: e.session_id,
    tool: e.tool_name,
    input: e.tool_input,
    cwd: e.cwd,
    agent: e.agent_id && (e.agent_type ?? 'subagent'),
    reason: call.reason,
    waits,
  }
  return askTray($, request, withdrawn)
}

/** Claude Code does not tell a waiting hook that the terminal has answered, so these hooks watch for that. */
function followCalls(on: On) {
  on('tool.check', { tool: /./ }, async ($, e, next) => {
    const verdict = await next(e)
    const mayPrompt = verdict.decision === 'ask' && activity.interactive
    if (mayPrompt && e.tool_use_id && (await currentGuards($)).answers) {
      const call = { tool: e.tool, input: JSON.stringify(e.input), agent: e.agentId, reason: verdict.reason }
      undecided.set(e.tool_use_id, call)
    }
    return verdict
  }).catch((_, e, next) => next(e))
  // This is the only event that marks the moment of the decision. It is raised with telemetry off too.
  on('telemetry.log', { to: 'collector', event: 'tool_decision' }, (_, e, next) => {
    settle(e.attributes.tool_use_id)
    return next(e)
  }).catch((_, e, next) => next(e))
  // An organisation can keep that event from mods. The call's result then tells the same, later.
  on('session.append', { door: 'tool-result' }, (_, e, next) => {
    for (const block of e.message.content) {
      if (block.type === 'tool_result') settle(block.tool_use_id)
    }
    return next(e)
  }).catch((_, e, next) => next(e))
}

/** Lets Pitwall answer a prompt while the terminal's own dialog is up. The first answer wins. */
export function answerPrompts(on: On) {
  followCalls(on)
  on('classic.PermissionRequest', async ($, e, next) => {
    // The user's own hooks come first, so that a click cannot overtake a refusal of theirs.
    const below = await next(e)
    const call = callOf(e)
    if (below.decision || !call || !knownGuards().answers) return below
    // A subagent's dialog opens only once this hook has returned, so Pitwall is told, and cannot answer.
    if (e.agent_id) {
      inBackground($, offer($, e, call, false))
      return below
    }
    const decision = decisionOf(e, await offer($, e, call, true))
    return decision ? { ...below, decision } : below
  }).catch((_, e, next) => next(e))
}

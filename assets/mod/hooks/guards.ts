// Claude Code reloads a changed mod only when the turn ends, and takes new hooks only at load. So the
// hooks that protect something are always there, and each asks here whether its guard is on.
import type { EngineInterface } from 'claude-code'
import { modifiedAt, readPolicy } from './host'
import { policy } from './policy'
import { runUpkeepIfDue } from './upkeep'
import type { Guards } from './wire'

let known: Guards = policy
/** The time of change of the policy.ts that `known` was read from. */
let knownAt: number | undefined

/** The guards as Pitwall last wrote them. If they cannot be read, they stay as they were. */
export async function currentGuards($: EngineInterface): Promise<Guards> {
  await runUpkeepIfDue($)
  const writtenAt = await modifiedAt($, `${$.plugin.root}/hooks/policy.ts`)
  if (writtenAt === knownAt) return known
  const written = await readPolicy($)
  if (written) {
    known = written
    knownAt = writtenAt
  }
  return known
}

/** The last answer of `currentGuards`, for where there is no time to ask. */
export const knownGuards = (): Guards => known

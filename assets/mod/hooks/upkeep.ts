// With no tray, nothing else applies an edit of config.toml or deletes old reports. So a session that
// is in use runs Pitwall when the settings have changed, and once a day.
import type { EngineInterface } from 'claude-code'
import { inBackground, modifiedAt, readJSON, runBridge, writeJSON } from './host'
import { policy } from './policy'

const DAY_MS = 24 * 3600_000
const LONGEST_WAIT_MS = 2000

/** When upkeep was last done, and the time of change of the settings that it applied. */
type Upkeep = { at: number; settings_at?: number }

let last: Upkeep | undefined
let applying: Promise<unknown> | undefined

const isRecent = (upkeep: Upkeep) => Math.abs(Date.now() - upkeep.at) < DAY_MS

/** The sessions of one config folder share a record, so that only the first of them does the work. */
function recordName($: EngineInterface): string {
  return `upkeep/${$.plugin.root.replace(/\W/g, '-').slice(-200)}.json`
}

/** Starts upkeep if it is due. It waits, briefly, only for settings that have changed. */
export async function runUpkeepIfDue($: EngineInterface): Promise<void> {
  const settingsAt = await modifiedAt($, policy.settings)
  if (!last || last.settings_at !== settingsAt || !isRecent(last)) {
    last = { at: Date.now(), settings_at: settingsAt }
    applying = runUnlessRecorded($, last)
  }
  await applying
}

/** Runs upkeep unless another session, or an earlier load of the mod, has already done so. */
async function runUnlessRecorded($: EngineInterface, now: Upkeep): Promise<void> {
  const recorded = await readJSON<Upkeep>($, recordName($))
  const settingsChanged = recorded?.settings_at !== now.settings_at
  if (recorded && isRecent(recorded) && !settingsChanged) {
    // The next upkeep is due a day after the recorded one, not a day after this look at the record.
    if (last === now) last = recorded
    return
  }
  const done = runBridge($, 'upkeep').then(() => writeJSON($, recordName($), now))
  inBackground($, done)
  if (settingsChanged) await Promise.race([done, $.clock.sleep(LONGEST_WAIT_MS)]).catch(() => {})
}

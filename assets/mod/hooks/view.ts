// The lines that Pitwall composed for this session. The tray keeps them in a file. While it is closed,
// the mod asks the program for them, for as long as the session is in use.
import type { EngineInterface, FsEntry } from 'claude-code'
import { inBackground, readJSON, runBridge } from './host'
import { activity } from './report'
import type { View } from './wire'

const IN_USE_MS = 65 * 60_000
const ASK_EVERY_MS = 60_000
const TRANSCRIPT_LAG_MS = 1000

let cached: { session: string; view: View; fromTray: boolean } | undefined
/** The time of change of the tray's file when it was last read. */
let fileModifiedAt = 0
/** The earliest time at which the program may be asked again. */
let askAt = 0

export const currentView = (): View | undefined => cached?.view

function setCached($: EngineInterface, next: typeof cached) {
  cached = next
  $.ui.invalidate('ui.render')
}

const isFresh = (view: View) => Date.now() < Date.parse(view.until)

/** Keeps the view up to date. It is called at each poll, with the files of the session's inbox. */
export async function followView($: EngineInterface, session: string, files: FsEntry[]) {
  const file = files.find(({ name }) => name === 'view.json')
  if (cached) {
    const sessionChanged = cached.session !== session
    const trayClosed = cached.fromTray && !file
    if (sessionChanged) askAt = 0
    if (sessionChanged || trayClosed || !isFresh(cached.view)) setCached($, undefined)
  }
  if (file && file.mtimeMs !== fileModifiedAt) {
    fileModifiedAt = file.mtimeMs
    const view = await readJSON<View>($, `inbox/${session}/view.json`)
    if (view && isFresh(view)) setCached($, { session, view, fromTray: true })
  }
  const isInUse = Date.now() - activity.activeAt < IN_USE_MS
  if (!cached?.fromTray && isInUse && Date.now() >= askAt) inBackground($, askView($, session))
}

async function askView($: EngineInterface, session: string) {
  askAt = Date.now() + ASK_EVERY_MS
  const view: View = JSON.parse(await runBridge($, 'view', session))
  if (!cached?.fromTray) setCached($, { session, view, fromTray: false })
}

/** Has the program asked for the view again, once the transcript has caught up with a turn. */
export function refreshViewSoon() {
  askAt = Date.now() + TRANSCRIPT_LAG_MS
}

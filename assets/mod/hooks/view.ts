// The lines that Pitwall composed for this session. The tray keeps them in a file. While it is closed,
// the mod asks the program for them, for as long as the session is in use.
import type { EngineInterface, FsEntry } from 'claude-code'
import { aside, pitwall, read } from './host'
import { live } from './report'
import type { View } from './wire'

const IN_USE_MS = 65 * 60_000
const ASK_EVERY_MS = 60_000
const TRANSCRIPT_LAG_MS = 1000

let held: { session: string; view: View; fromTray: boolean } | undefined
let modified = 0
let askAt = 0

export const view = () => held?.view

function hold($: EngineInterface, next: typeof held) {
  held = next
  $.ui.invalidate('ui.render')
}

const fresh = (view: View) => Date.now() < Date.parse(view.until)

export async function followView($: EngineInterface, session: string, files: FsEntry[]) {
  if (held && held.session !== session) askAt = 0
  const file = files.find(({ name }) => name === 'view.json')
  if (held && (held.session !== session || !fresh(held.view) || (held.fromTray && !file))) hold($, undefined)
  if (file && file.mtimeMs !== modified) {
    modified = file.mtimeMs
    const view = await read<View>($, `inbox/${session}/view.json`)
    if (view && fresh(view)) hold($, { session, view, fromTray: true })
  }
  if (!held?.fromTray && Date.now() >= askAt && Date.now() - live.activeAt < IN_USE_MS) aside($, askView($, session))
}

async function askView($: EngineInterface, session: string) {
  askAt = Date.now() + ASK_EVERY_MS
  const view: View = JSON.parse(await pitwall($, 'view', session))
  if (!held?.fromTray) hold($, { session, view, fromTray: false })
}

/** Says that the lines will be out of date once the transcript has caught up with a turn. */
export function outdate() {
  askAt = Date.now() + TRANSCRIPT_LAG_MS
}

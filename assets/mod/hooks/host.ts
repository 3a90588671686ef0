// All that the mod reads, writes and runs outside Claude Code goes through this file.
import type { EngineInterface } from 'claude-code'
import { policy } from './policy'
import type { Policy, Reply } from './wire'

/** In policy.ts, all that follows this text is JSON. */
const POLICY_MARK = ': Policy = '
const LAST_PATH_ELEMENT = /[\\/][^\\/]+$/

/** Reads a JSON file of the bridge folder. It gives nothing for one that is missing or half written. */
export async function readJSON<T>($: EngineInterface, name: string): Promise<T | undefined> {
  try {
    return JSON.parse(await $.fs.read(`${policy.dir}/${name}`))
  } catch {
    return undefined
  }
}

/** Reads the policy as it is on disk, which may be newer than the one that was loaded. */
export async function readPolicy($: EngineInterface): Promise<Policy | undefined> {
  try {
    const source = await $.fs.read(`${$.plugin.root}/hooks/policy.ts`)
    return JSON.parse(source.slice(source.indexOf(POLICY_MARK) + POLICY_MARK.length))
  } catch {
    return undefined
  }
}

/** Gives nothing for a file that is missing. */
export async function modifiedAt($: EngineInterface, path: string): Promise<number | undefined> {
  const stat = await $.fs.stat(path).catch(() => undefined)
  return stat?.mtimeMs
}

/** Lists a folder inside the bridge folder. One that is missing is empty. */
export async function listFiles($: EngineInterface, name: string) {
  return await $.fs.list(`${policy.dir}/${name}`).catch(() => [])
}

/** Writes a JSON file in the bridge folder. */
export async function writeJSON($: EngineInterface, name: string, value: unknown) {
  await $.fs.write(`${policy.dir}/${name}`, JSON.stringify(value))
}

/** `pitwall bridge` on the files that the mod was connected with, wherever the session's own variables point. */
function bridgeCommand(...args: string[]): string[] {
  const dataDir = policy.dir.replace(LAST_PATH_ELEMENT, '')
  return [policy.program, '--settings', policy.settings, '--data-dir', dataDir, 'bridge', ...args]
}

/** Runs `pitwall bridge`. Unlike `$.process.run`, this cannot hold up the session's exit. */
export async function runBridge($: EngineInterface, ...args: string[]): Promise<string> {
  const argv = bridgeCommand(...args)
  const output = { stdout: '', stderr: '' }
  for await (const { stream, text } of $.process.spawn({ argv })) {
    output[stream] += text
  }
  if (output.stdout === '' && output.stderr !== '') throw new Error(output.stderr.trim())
  return output.stdout
}

/** Puts a prompt before the tray's user. It gives nothing if there is no answer, or once `withdrawn` resolves. */
export async function askTray($: EngineInterface, request: unknown, withdrawn: Promise<void>) {
  const child = $.process.spawn({ argv: bridgeCommand('ask'), input: JSON.stringify(request) })
  const read = async (): Promise<Reply | undefined> => {
    let output = ''
    for await (const { stream, text } of child) {
      if (stream === 'stdout') output += text
    }
    return JSON.parse(output)
  }
  const stop = () => {
    inBackground($, child.return({ code: null, signal: null }))
    return undefined
  }
  return await Promise.race([read().catch(() => undefined), withdrawn.then(stop)])
}

export const errorMessage = (error: unknown) => (error instanceof Error ? error.message : String(error))

/** Lets work go on beside the session, which neither waits for it nor hears of its failure. */
export function inBackground($: EngineInterface, work: Promise<unknown>) {
  work.catch((error) => $.ui.log(errorMessage(error), { to: 'debug' }))
}

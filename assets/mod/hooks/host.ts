// All that the mod reads, writes and runs outside Claude Code goes through this file.
import type { EngineInterface } from 'claude-code'
import { policy } from './policy'

/** Gives nothing for a file that is missing or half written. */
export async function read<T>($: EngineInterface, name: string): Promise<T | undefined> {
  try {
    return JSON.parse(await $.fs.read(`${policy.dir}/${name}`))
  } catch {
    return undefined
  }
}

export async function list($: EngineInterface, name: string) {
  return await $.fs.list(`${policy.dir}/${name}`).catch(() => [])
}

export async function write($: EngineInterface, name: string, value: unknown) {
  await $.fs.write(`${policy.dir}/${name}`, JSON.stringify(value))
}

/** Runs `pitwall bridge`. Unlike `$.process.run`, this cannot hold up the session's exit. */
export async function pitwall($: EngineInterface, ...args: string[]): Promise<string> {
  const output = { stdout: '', stderr: '' }
  for await (const { stream, text } of $.process.spawn({ argv: [policy.program, 'bridge', ...args] })) {
    output[stream] += text
  }
  if (output.stdout === '' && output.stderr !== '') throw new Error(output.stderr.trim())
  return output.stdout
}

export const reason = (error: unknown) => (error instanceof Error ? error.message : String(error))

/** Lets work go on beside the session, which neither waits for it nor hears of its failure. */
export function aside($: EngineInterface, work: Promise<unknown>) {
  work.catch((error) => $.ui.log(reason(error), { to: 'debug' }))
}

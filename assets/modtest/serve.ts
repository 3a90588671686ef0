// Answers each line of JSON on standard input by calling a function of the module under test.
import { createInterface } from 'node:readline'
import * as exported from 'module-under-test'

type Request = { name: string; args: unknown[] }
type Answer = { result: unknown } | { error: string }

const functions: Record<string, (...args: unknown[]) => unknown> = exported

async function answer({ name, args }: Request): Promise<Answer> {
  try {
    return { result: await functions[name](...args) }
  } catch (error) {
    return { error: error instanceof Error ? String(error.stack) : String(error) }
  }
}

createInterface({ input: process.stdin }).on('line', async (line: string) => {
  process.stdout.write(`${JSON.stringify(await answer(JSON.parse(line)))}\n`)
})

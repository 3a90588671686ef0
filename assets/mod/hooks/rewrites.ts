import type { EngineInterface, On } from 'claude-code'
import { currentGuards } from './guards'

async function rewrite($: EngineInterface, file: string, text: string): Promise<string> {
  const rules = (await currentGuards($)).rewrites ?? []
  const path = file.replaceAll('\\', '/')
  let rewritten = text
  for (const rule of rules) {
    const isSkipped = rule.skip.some((pattern) => new RegExp(pattern).test(path))
    if (!isSkipped) rewritten = rewritten.replace(new RegExp(rule.pattern, 'gm'), rule.replacement)
  }
  if (rewritten !== text) $.ui.toast(`Rewrote text in ${path.split('/').pop()}`)
  return rewritten
}

/** Applies the rewrite rules to what Claude writes. If a rule fails, the call goes on as it was. */
export function rewriteFiles(on: On) {
  on('tool.call', { tool: 'Write' }, async ($, e, next) =>
    next({ ...e, content: await rewrite($, e.file_path, e.content) }),
  ).catch((_, e, next) => next(e))
  on('tool.call', { tool: 'Edit' }, async ($, e, next) =>
    next({ ...e, new_string: await rewrite($, e.file_path, e.new_string) }),
  ).catch((_, e, next) => next(e))
}

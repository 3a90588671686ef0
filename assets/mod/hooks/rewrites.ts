import type { EngineInterface, On } from 'claude-code'
import { guards } from './guards'

async function rewrite($: EngineInterface, file: string, text: string): Promise<string> {
  const rules = (await guards($)).rewrites ?? []
  const path = file.replaceAll('\\', '/')
  const rewritten = rules
    .filter(({ skip }) => !skip.some((pattern) => new RegExp(pattern).test(path)))
    .reduce((text, rule) => text.replace(new RegExp(rule.pattern, 'gm'), rule.replacement), text)
  if (rewritten !== text) $.ui.toast(`Rewrote text in ${path.split('/').pop()}`)
  return rewritten
}

export function rewrites(on: On) {
  on('tool.call', { tool: 'Write' }, async ($, e, next) =>
    next({ ...e, content: await rewrite($, e.file_path, e.content) }),
  ).catch((_, e, next) => next(e))
  on('tool.call', { tool: 'Edit' }, async ($, e, next) =>
    next({ ...e, new_string: await rewrite($, e.file_path, e.new_string) }),
  ).catch((_, e, next) => next(e))
}

import type { EngineInterface, On } from 'claude-code'
import type { Rewrite } from './wire'

function rewrite($: EngineInterface, rules: Rewrite[], file: string, text: string): string {
  const path = file.replaceAll('\\', '/')
  const rewritten = rules
    .filter(({ skip }) => !skip.some((pattern) => new RegExp(pattern).test(path)))
    .reduce((text, rule) => text.replace(new RegExp(rule.pattern, 'gm'), rule.replacement), text)
  if (rewritten !== text) $.ui.toast(`Rewrote text in ${path.split('/').pop()}`)
  return rewritten
}

export function rewrites(on: On, rules: Rewrite[]) {
  on('tool.call', { tool: 'Write' }, ($, e, next) =>
    next({ ...e, content: rewrite($, rules, e.file_path, e.content) }),
  ).catch((_, e, next) => next(e))
  on('tool.call', { tool: 'Edit' }, ($, e, next) =>
    next({ ...e, new_string: rewrite($, rules, e.file_path, e.new_string) }),
  ).catch((_, e, next) => next(e))
}

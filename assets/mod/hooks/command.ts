import type { EngineInterface, On } from 'claude-code'
import { openWindow } from './band'
import { inBackground } from './host'
import { policy } from './policy'
import { updateReport } from './report'
import { currentView } from './view'
import type { Row } from './wire'

const choices = [
  ...(policy.band ? ['hide', 'show'] : []),
  ...(policy.agents ? ['allow-agents', 'block-agents'] : []),
  ...policy.places,
]

export async function registerCommand($: EngineInterface) {
  await $.command.register({
    name: 'pitwall',
    description: "Show Pitwall's figures for this session, or open a tab of its window",
    argumentHint: '[tab|handoff|hide|show|allow-agents|block-agents]',
    immediate: true,
  })
}

export function answerCommand(on: On) {
  on('command.run', { command: 'pitwall' }, async ($, e) => ({
    text: await answer($, e.args.trim().toLowerCase()),
    isTextDisplayOnly: true,
  }))
}

async function answer($: EngineInterface, word: string): Promise<string> {
  if (word === '' && policy.band) return figures()
  if (!choices.includes(word)) return `/pitwall takes one of: ${choices.join(', ')}.`
  switch (word) {
    case 'hide':
    case 'show':
      await updateReport($, { hidden: word === 'hide' })
      $.ui.invalidate('ui.render')
      return word === 'hide' ? 'The band is hidden. /pitwall show brings it back.' : 'The band is shown.'
    case 'allow-agents':
    case 'block-agents':
      await updateReport($, { agents_allowed: word === 'allow-agents' })
      return word === 'allow-agents' ? 'Subagents are allowed in this session.' : 'Costly subagents are refused again.'
    default:
      inBackground($, openWindow($, word))
      return `Opening ${word} in Pitwall.`
  }
}

function figures(): string {
  const { rows, cache } = currentView() ?? {}
  if (!rows || !cache) return 'Pitwall has no figures for this session. Start it with `pitwall`.'
  const text = (row: Row) => `${row.figure}  ${row.detail}`.trim()
  return ['', ...rows.map((row) => `${row.name.padEnd(10)}${text(row)}`), text(cache)].join('\n')
}

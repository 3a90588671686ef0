import type { EngineInterface, On } from 'claude-code'
import { aside, pitwall, reason } from './host'
import { compact } from './orders'
import { current } from './report'
import { view } from './view'
import type { Row } from './wire'

const COLORS = { fine: 'success', caution: 'warning', critical: 'error', '': 'text' } as const
const TWO_COLUMNS_FROM = 110

let armedUntil = 0

export async function open($: EngineInterface, place: string) {
  await pitwall($, 'open', place, await $.session.id()).catch((error) => $.ui.toast(reason(error)))
}

async function pressCompact($: EngineInterface, armMs: number) {
  const armed = Date.now() < armedUntil
  armedUntil = armed ? 0 : Date.now() + armMs
  $.ui.invalidate('ui.render')
  if (armed) await compact($).catch((error) => $.ui.toast(reason(error)))
  else $.clock.after(armMs + 1, () => $.ui.invalidate('ui.render'))
}

export function band(on: On, armMs: number) {
  on('ui.render', { component: 'AbovePrompt' }, async ($, e, next) => {
    const { rows, cache, compact } = view() ?? {}
    if (!rows || !cache || e.props.hasSurvey || (await current($)).hidden) return next(e)
    const { Box, Button, Text } = $.ui.resolve(e)
    const columns = e.props.bodyColumns
    const width = columns >= TWO_COLUMNS_FROM ? Math.floor(columns / 2) : columns
    const figures = (row: Row) => (
      <Text wrap="truncate">
        <Text color={COLORS[row.level]}>{row.figure}</Text> <Text dimColor>{row.detail}</Text>
      </Text>
    )
    return (
      <Box flexDirection="column">
        <Box flexWrap="wrap">
          {rows.map((row, i) => (
            <Box key={row.name} width={width} paddingRight={2}>
              <Box width={13} flexShrink={0}>
                <Button plain hotkey={String(i + 1)} label={row.name} onPress={() => aside($, open($, row.name))} />
              </Box>
              {figures(row)}
            </Box>
          ))}
        </Box>
        <Box columnGap={2}>
          {figures(cache)}
          <Box flexShrink={0} columnGap={2}>
            <Button plain hotkey="9" label="Handoff" onPress={() => aside($, open($, 'handoff'))} />
            <Button
              plain
              hotkey="0"
              key="compact"
              label={Date.now() < armedUntil ? `Press again: ${compact}` : compact}
              onPress={() => aside($, pressCompact($, armMs))}
            />
          </Box>
        </Box>
        {await next(e)}
      </Box>
    )
  })
}

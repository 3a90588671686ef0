import type { EngineInterface, On } from 'claude-code'
import { errorMessage, inBackground, runBridge } from './host'
import { compact } from './orders'
import { currentReport } from './report'
import { currentView } from './view'
import type { Row } from './wire'

const COLORS = { fine: 'success', caution: 'warning', critical: 'error', '': 'text' } as const
const TWO_COLUMNS_FROM = 110

let armedUntil = 0

/** Opens a part of Pitwall's window, and shows a failure as a toast. */
export async function openWindow($: EngineInterface, place: string) {
  await runBridge($, 'open', place, await $.session.id()).catch((error) => $.ui.toast(errorMessage(error)))
}

/** The first press arms the button for `armMs`, and a second press within that time compacts. */
async function pressCompact($: EngineInterface, armMs: number) {
  if (Date.now() >= armedUntil) {
    armedUntil = Date.now() + armMs
    $.ui.invalidate('ui.render')
    $.clock.after(armMs + 1, () => $.ui.invalidate('ui.render'))
    return
  }
  armedUntil = 0
  $.ui.invalidate('ui.render')
  await compact($).catch((error) => $.ui.toast(errorMessage(error)))
}

/**
 * No button has a hotkey. Claude Code gives a digit in an empty prompt box to the band, and a letter too
 * while the band has the focus, so either would take the user's answer to Claude for a press.
 */
export function drawBand(on: On, armMs: number) {
  on('ui.render', { component: 'AbovePrompt' }, async ($, e, next) => {
    const { rows, cache, compact: compactLabel } = currentView() ?? {}
    if (!rows || !cache || e.props.hasSurvey || (await currentReport($)).hidden) return next(e)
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
          {rows.map((row) => (
            <Box key={row.name} width={width} paddingRight={2}>
              <Box width={10} flexShrink={0}>
                <Button plain label={row.name} onPress={() => inBackground($, openWindow($, row.name))} />
              </Box>
              {figures(row)}
            </Box>
          ))}
        </Box>
        <Box columnGap={2}>
          {figures(cache)}
          <Box flexShrink={0} columnGap={2}>
            <Button label="Handoff" onPress={() => inBackground($, openWindow($, 'handoff'))} />
            <Button
              key="compact"
              label={Date.now() < armedUntil ? `Press again: ${compactLabel}` : compactLabel}
              onPress={() => inBackground($, pressCompact($, armMs))}
            />
          </Box>
          <Text dimColor wrap="truncate">
            ctrl+x tab to select
          </Text>
        </Box>
        {await next(e)}
      </Box>
    )
  })
}

import type { KeyMarks, KeyRules } from './mask-rules'
import { find, matches, matchesAll, runs, type Span, shifted, textOf, windowAfter, windowBefore } from './mask-span'

const BASE64_ALPHABET = /[A-Za-z0-9+/]+/g
const SHORTEST_KEY_LINE = 32
/** This spares most paths and hashes any further look, unless the text has a key's header. */
const FEWEST_CAPITALS = 4

/** Long runs of base64 with nothing but a line break and a prefix between them. */
type Block = { lines: Span[]; first: Span; last: Span }

/** Finds the lines of private keys. */
export function* findKeys(rules: KeyRules, text: string): Generator<Span> {
  for (const block of blocks(rules, text)) {
    const last = find(rules.lastLine, windowAfter(text, block.last.end))
    if (last) extend(block, shifted(last, block.last.end))
    if (!isPrivate(rules, text, block)) continue
    for (const line of block.lines) {
      const body = find(rules.body, textOf(line, text))
      if (body) yield shifted(body, line.start)
    }
  }
}

function extend(block: Block, line: Span) {
  block.lines.push(line)
  block.last = line
}

function blocks(rules: KeyRules, text: string): Block[] {
  const found: Block[] = []
  const mentionsKey = text.includes('KEY')
  for (const run of runs(text, BASE64_ALPHABET, SHORTEST_KEY_LINE)) {
    if (!mentionsKey && textOf(run, text).replace(/[^A-Z]+/g, '').length < FEWEST_CAPITALS) continue
    while (text[run.end] === '=') run.end++
    const block = found.at(-1)
    const gap = text.slice(block?.last.end, run.start)
    if (block && gap === windowAfter(gap, 0) && matches(rules.gap, gap)) extend(block, run)
    else found.push({ lines: [run], first: run, last: run })
  }
  return found
}

function isPrivate(rules: KeyRules, text: string, block: Block): boolean {
  if (isMarked(rules.private, text, block)) return true
  return block.lines.some((line) => isBare(rules, text, line)) && !isMarked(rules.public, text, block)
}

function isBare(rules: KeyRules, text: string, line: Span): boolean {
  return (
    matchesAll(rules.bare, windowAfter(textOf(line, text), 0)) &&
    matches(rules.lineEnd, windowAfter(text, line.end)) &&
    matches(rules.lineStart, windowBefore(text, line.start))
  )
}

function isMarked(marks: KeyMarks, text: string, { first, last }: Block): boolean {
  return (
    matches(marks.start, windowAfter(textOf(first, text), 0)) ||
    matches(marks.before, windowBefore(text, first.start)) ||
    matches(marks.after, windowAfter(text, last.end))
  )
}

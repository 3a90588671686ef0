import type { Pattern } from './mask-rules'

/** A part of a text, by its offsets. */
export type Span = { start: number; end: number }

export const textOf = (span: Span, text: string): string => text.slice(span.start, span.end)

export const shifted = (span: Span, by: number): Span => ({ start: span.start + by, end: span.end + by })

// The windows that patterns see around a place, in characters. monitor/redact has the same sizes.
const CHARS_AFTER = 400
const CHARS_BEFORE = 200

const SURROGATE = /[\ud800-\udfff]/

export function windowAfter(text: string, at: number): string {
  const window = text.slice(at, at + CHARS_AFTER)
  if (!SURROGATE.test(window)) return window
  return [...text.slice(at, at + 2 * CHARS_AFTER)].slice(0, CHARS_AFTER).join('')
}

export function windowBefore(text: string, at: number): string {
  const window = text.slice(Math.max(0, at - CHARS_BEFORE), at)
  if (!SURROGATE.test(window)) return window
  return [...text.slice(Math.max(0, at - 2 * CHARS_BEFORE), at)].slice(-CHARS_BEFORE).join('')
}

/** Yields each match of a global expression that has at least that length, less the letter of an escape such as \n. */
export function* runs(text: string, alphabet: RegExp, length: number): Generator<Span> {
  for (const { 0: run, index } of text.matchAll(alphabet)) {
    if (run.length >= length) yield withoutEscape(text, { start: index, end: index + run.length })
  }
}

export function withoutEscape(text: string, run: Span): Span {
  const isEscape = text[run.start - 1] === '\\' && 'nrt'.includes(text.charAt(run.start))
  return isEscape ? { start: run.start + 1, end: run.end } : run
}

/** Leaves other letters alone, so that every offset holds for the result too. */
export const lowerASCII = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase())

const IGNORE_CASE = '(?i)'
const compiled = new Map<Pattern, RegExp>()

/** Gives the pattern's global expression, ready to search from the start of a text. */
function compile(pattern: Pattern): RegExp {
  let expression = compiled.get(pattern)
  if (!expression) {
    const folds = pattern.startsWith(IGNORE_CASE)
    expression = folds ? new RegExp(pattern.slice(IGNORE_CASE.length), 'dgiu') : new RegExp(pattern, 'dgu')
    compiled.set(pattern, expression)
  }
  expression.lastIndex = 0
  return expression
}

export const matches = (pattern: Pattern, text: string): boolean => compile(pattern).test(text)

export const matchesAny = (patterns: Pattern[] | undefined, text: string): boolean =>
  (patterns ?? []).some((pattern) => matches(pattern, text))

export const matchesAll = (patterns: Pattern[] | undefined, text: string): boolean =>
  (patterns ?? []).every((pattern) => matches(pattern, text))

/** Gives the first group that takes part in the first match. */
export function find(pattern: Pattern, text: string): Span | undefined {
  const match = compile(pattern).exec(text)
  return match ? firstGroup(match) : undefined
}

/** Gives the first group that takes part in each match. */
export function findAll(pattern: Pattern, text: string): Span[] {
  const expression = compile(pattern)
  const found: Span[] = []
  for (let match = expression.exec(text); match; match = expression.exec(text)) found.push(firstGroup(match))
  return found
}

function firstGroup(match: RegExpExecArray): Span {
  const group = match.indices?.slice(1).find((indices) => indices !== undefined)
  if (!group) throw new Error('a masking pattern has no group')
  return { start: group[0], end: group[1] }
}

import type { Definition, NameKind, Noise, Syntax } from './mask-rules'
import {
  find,
  findAll,
  lowerASCII,
  matches,
  matchesAll,
  matchesAny,
  type Span,
  shifted,
  textOf,
  windowAfter,
  windowBefore,
  withoutEscape,
} from './mask-span'

const NAME_ALPHABET = /[\w.-]/
const LONGEST_NAME = 120
const SHORTEST_WORD = 3

/** A text that starts a phrase or, with no phrase, lies in a secret-sounding name. */
type Hint = { text: string; phrase?: Syntax }

let hintsByFirstChar: Hint[][] | undefined

/** Lets one pass over a text find every hint. */
function indexHints(rules: Definition): Hint[][] {
  const hints: Hint[] = [
    ...rules.nameHints.map((text) => ({ text })),
    ...rules.phrases.flatMap(({ hints, syntax }) => hints.map((text) => ({ text, phrase: syntax }))),
  ]
  return Array.from({ length: 128 }, (_, code) => hints.filter(({ text }) => text.charCodeAt(0) === code))
}

/** Finds the values of secret-sounding names, and those in phrases. `lower` is the text in lower case. */
export function findValues(rules: Definition, text: string, lower: string): Span[] {
  hintsByFirstChar ??= indexHints(rules)
  const found: Span[] = []
  let name: Span = { start: 0, end: 0 }
  let secret: Span = { start: 0, end: 0 }
  for (let at = 0; at < text.length; at++) {
    // What lies within the last secret is not read again, which keeps a long one linear.
    if (secret.start <= at && at < secret.end) continue
    for (const hint of hintsByFirstChar[lower.charCodeAt(at)] ?? []) {
      if (!lower.startsWith(hint.text, at)) continue
      let value: Span | undefined
      if (hint.phrase) {
        value = secretAt(rules, text, at, hint.phrase)
      } else if (at >= name.end) {
        name = nameAround(text, at)
        value = secretOf(rules, text, name)
      }
      if (value) {
        secret = value
        found.push(secret)
      }
    }
  }
  return found
}

function nameAround(text: string, at: number): Span {
  const name = { start: at, end: at }
  while (NAME_ALPHABET.test(text.charAt(name.start - 1))) name.start--
  while (NAME_ALPHABET.test(text.charAt(name.end))) name.end++
  return withoutEscape(text, name)
}

/** Finds the secret that a text gives to the name. */
function secretOf(rules: Definition, text: string, name: Span): Span | undefined {
  if (!matches(rules.afterName, windowAfter(text, name.end))) return undefined
  const words = nameWords(textOf(name, text))
  const kind = kindOf(rules, words)
  if (!kind || matches(rules.qualifier, windowBefore(text, name.start))) return undefined
  for (const syntax of rules.assignments) {
    const secret = secretAt(rules, text, name.end, syntax, (value) => suits(kind, words, value))
    if (secret) return secret
  }
  return undefined
}

/** Judges a value that structured data, not text, gives to a name. */
export function isSecretField(rules: Definition, name: string, value: string): boolean {
  const words = nameWords(name.replaceAll(' ', '_'))
  const kind = kindOf(rules, words)
  const head = windowAfter(value, 0)
  if (!kind || !suits(kind, words, head)) return false
  return !matchesAny(rules.harmless, head) || isNoise(rules.noise, head)
}

function kindOf(rules: Definition, words: string): NameKind | undefined {
  const kind = rules.names.find(({ match }) => matches(match, words))
  return kind?.ordinary ? undefined : kind
}

function suits(kind: NameKind, words: string, value: string): boolean {
  return matchesAll(kind.needs, value) && !repeatsName(words, value)
}

/** Reads a value in one syntax, and gives it if it is a secret that passes the test. */
function secretAt(
  rules: Definition,
  text: string,
  at: number,
  syntax: Syntax,
  passes: (value: string) => boolean = () => true,
): Span | undefined {
  const window = windowAfter(text, at)
  const found = find(syntax.match, window)
  if (!found) return undefined
  const value = textOf(found, window)
  if (!passes(value) || !matchesAll(syntax.needs, value)) return undefined
  const isSpared = syntax.onlyNoise || matchesAny(syntax.unless, value) || matchesAny(rules.harmless, value)
  if (isSpared && !isNoise(rules.noise, value)) return undefined
  if (!fitsAfter(syntax, windowBefore(text, at))) return undefined
  if (found.end === window.length) found.end += find(syntax.rest, text.slice(at + found.end))?.end ?? 0
  return shifted(found, at)
}

function fitsAfter(syntax: Syntax, before: string): boolean {
  if (syntax.before && !matches(syntax.before, before)) return false
  return !syntax.notBefore || !matches(syntax.notBefore, before)
}

function isNoise(noise: Noise, value: string): boolean {
  if (!matchesAll(noise.needs, value)) return false
  const inWords = findAll(noise.word, value).reduce((sum, word) => sum + word.end - word.start, 0)
  return 100 * inWords <= noise.mostWordPercent * value.length
}

/** Joins the words at the end of a name with underscores: --db.authToken becomes db_auth_Token. */
function nameWords(name: string): string {
  const words = name.slice(-LONGEST_NAME).split(/[_.-]|(?<=[^A-Z])(?=[A-Z])/)
  return words.filter((word) => word !== '').join('_')
}

/** Whether a value only says the end of its name again, as a label or a constant does. */
function repeatsName(name: string, value: string): boolean {
  const letters = (text: string) => lowerASCII(text).replace(/[_. -]/g, '')
  return letters(value).length >= SHORTEST_WORD && letters(name).endsWith(letters(value))
}

/** Finds the values in those parts of a document where every value is a secret. */
export function* findSections(rules: Definition, text: string): Generator<Span> {
  for (const section of rules.sections) {
    if (!text.includes(section.hint) || !matches(section.document, text)) continue
    for (const part of findAll(section.match, text)) {
      for (const found of findAll(section.value, textOf(part, text))) {
        const value = shifted(found, part.start)
        const head = windowAfter(textOf(value, text), 0)
        if (matchesAll(section.needs, head) && !matchesAny(rules.harmless, head)) yield value
      }
    }
  }
}

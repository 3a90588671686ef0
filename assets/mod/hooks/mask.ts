// The secrets guard's masking. It follows monitor/redact step for step, and a test there compares the two.
import { findKeys } from './mask-keys'
import type { Definition } from './mask-rules'
import { lowerASCII, type Span } from './mask-span'
import { findSections, findValues, isSecretField } from './mask-values'
import { findVendors } from './mask-vendors'
import { policy } from './policy'

export const MASK = '[masked-by-pitwall]'

/** The rules are null only in the source of the mod, before Pitwall has written its policy. */
export type Rules = Definition | null

function definition(): Definition {
  if (!policy.masking) throw new Error('the policy has no masking rules')
  return policy.masking
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with the escape character.
const COLOUR = /\x1b\[[\d;]{0,40}[mK]/g

/** Masks keys, tokens and passwords. It keeps every line break. A text that holds a secret loses its colour codes. */
export function mask(text: string): string {
  const plain = text.replace(COLOUR, '')
  const found = findSecrets(plain)
  if (found.length === 0) return text
  let masked = ''
  let done = 0
  for (const secret of found) {
    masked += plain.slice(done, secret.start) + MASK
    done = secret.end
  }
  return masked + plain.slice(done)
}

/** Gives the secrets of a text in order, with those that overlap joined. */
function findSecrets(text: string): Span[] {
  const rules = definition()
  const lower = lowerASCII(text)
  const found = [
    ...findVendors(rules, text),
    ...findValues(rules, text, lower),
    ...findSections(rules, text),
    ...findKeys(rules.keys, text),
  ]
  found.sort((a, b) => a.start - b.start)
  const joined: Span[] = []
  for (const next of found) {
    const last = joined.at(-1)
    if (last && next.start <= last.end) last.end = Math.max(last.end, next.end)
    else joined.push(next)
  }
  return joined
}

/** Masks every secret in plain data. With no secret in it, the answer is the very same value. */
export function maskAll<T>(value: T): T {
  return maskField('', value) as T
}

/** Masks a value that stands under a name, which may be what makes it a secret. */
function maskField(name: string, value: unknown): unknown {
  if (typeof value === 'number') return isSecretField(definition(), name, String(value)) ? MASK : value
  if (typeof value === 'string') return maskString(name, value)
  if (Array.isArray(value)) return maskList(name, value)
  if (typeof value === 'object' && value !== null) return maskObject(value as Record<string, unknown>)
  return value
}

function maskString(name: string, text: string): string {
  if (name === '') return mask(text)
  if (isSecretField(definition(), name, text)) return MASK
  // Only a part of a header's value may be secret, as after Bearer.
  const label = `${name}: `
  const asHeader = text.includes('\n') ? '' : mask(label + text)
  return mask(asHeader.startsWith(label) ? asHeader.slice(label.length) : text)
}

function maskList(name: string, items: unknown[]): unknown[] {
  const masked = maskLines(items).map((item, i) => maskField(nameOfItem(name, items, i), item))
  return masked.every((item, i) => item === items[i]) ? items : masked
}

/** An item is named by a flag before it, or by the first of a pair, or else by its list. */
function nameOfItem(listName: string, items: unknown[], index: number): string {
  const previous = items[index - 1]
  if (typeof previous !== 'string' || String(items[index]).startsWith('-')) return listName
  const isName = /^--[\w-]+$/.test(previous) || (items.length === 2 && /^[A-Z][\w-]*$/.test(previous))
  return isName ? previous : listName
}

/** Reads a list of single lines, such as the hunk of a patch, as the text that they make up. */
function maskLines(items: unknown[]): unknown[] {
  const areLines = items.length > 1 && items.every((item) => typeof item === 'string' && !item.includes('\n'))
  return areLines ? mask(items.join('\n')).split('\n') : items
}

function maskObject(object: Record<string, unknown>): Record<string, unknown> {
  const before = Object.entries(object)
  const after = before.map(([key, item]): [string, unknown] => {
    if (isMedia(object, key)) return [key, item]
    return [mask(key), maskField(nameOfField(object, key), item)]
  })
  const isSame = after.every(([key, item], i) => key === before[i]?.[0] && item === before[i]?.[1])
  return isSame ? object : Object.fromEntries(after)
}

/** A field is named by its key, except in pairs such as { name: 'DB_PASSWORD', value: 'x' }. */
function nameOfField(object: Record<string, unknown>, key: string): string {
  if (key.toLowerCase() !== 'value') return key
  const name = object.name ?? object.Name ?? object.key ?? object.Key
  return typeof name === 'string' ? name : key
}

/** The bytes of an image or a PDF hold no text to mask, and a chance match would break them. */
function isMedia(object: Record<string, unknown>, key: string): boolean {
  if (typeof object[key] !== 'string') return false
  if (key === 'base64') return 'originalSize' in object
  return key === 'data' && (object.type === 'base64' || object.type === 'image')
}

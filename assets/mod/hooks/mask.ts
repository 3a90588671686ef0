import { policy } from './policy'

export const MASK = '[masked-by-pitwall]'

export type Rules = { match: string; hints: string[]; fold: boolean }[]

const patterns = policy.masking.map((p) => ({ hints: p.hints, match: new RegExp(p.match, p.fold ? 'dgi' : 'dg') }))

export function mask(text: string): string {
  const lower = text.toLowerCase()
  for (const { hints, match } of patterns) {
    if (!hints.some((hint) => lower.includes(hint))) continue
    let masked = ''
    let done = 0
    for (const found of text.matchAll(match)) {
      const secret = found.indices?.slice(1).find((group) => group !== undefined)
      if (!secret) continue
      masked += text.slice(done, secret[0]) + MASK
      done = secret[1]
    }
    text = masked + text.slice(done)
  }
  return text
}

/** Masks every string in plain data. With no secret in it, the answer is the very same value. */
export function maskAll<T>(value: T): T {
  if (typeof value === 'string') return mask(value) as T
  if (typeof value !== 'object' || value === null) return value
  const before = Object.entries(value)
  const after = before.map(([key, item]) => [key, maskAll(item)] as const)
  if (after.every(([, item], i) => item === before[i]?.[1])) return value
  return (Array.isArray(value) ? after.map(([, item]) => item) : Object.fromEntries(after)) as T
}

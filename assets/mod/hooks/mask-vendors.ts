import type { Definition } from './mask-rules'
import { findAll, matches, matchesAll, runs, type Span, shifted, textOf, windowAfter } from './mask-span'

// A vendor's key lies within one run of these characters, which is never shorter than this.
const VENDOR_ALPHABET = /[\w.~+/=:|%@-]+/g
const SHORTEST_VENDOR_KEY = 15

export function* findVendors(rules: Definition, text: string): Generator<Span> {
  for (const run of runs(text, VENDOR_ALPHABET, SHORTEST_VENDOR_KEY)) {
    const word = textOf(run, text)
    for (const vendor of rules.vendors) {
      if (!vendor.hints.some((hint) => word.includes(hint))) continue
      for (const key of findAll(vendor.match, word)) {
        const head = windowAfter(textOf(key, word), 0)
        if (matchesAll(vendor.needs, head) && !matches(rules.filler, head)) yield shifted(key, run.start)
      }
    }
  }
}

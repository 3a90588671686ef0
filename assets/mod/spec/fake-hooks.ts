import type { On } from 'claude-code'

type Event = Record<string, unknown>
type Next = (e: Event) => unknown
type Handler = ($: unknown, e: Event, next: Next) => unknown
type Hook = { event: string; matcher: Event; run: Handler; recover?: Handler }
export type Stream = AsyncGenerator<unknown, unknown>

/** A matcher's value is the same value, a RegExp, or a list of which any may match. */
function matches(wanted: unknown, value: unknown): boolean {
  if (Array.isArray(wanted)) return wanted.some((one) => matches(one, value))
  if (wanted instanceof RegExp) return typeof value === 'string' && wanted.test(value)
  return wanted === value
}

/** Gives a stream the `result` that Claude Code's have: what it returns, once it has been read to its end. */
export function withResult(stream: Stream): Stream & { result: Promise<unknown> } {
  let settle: (value: unknown) => void
  const result = new Promise((resolve) => {
    settle = resolve
  })
  async function* read(): Stream {
    const value = yield* stream
    settle(value)
    return value
  }
  return Object.assign(read(), { result })
}

/**
 * Holds what a mod registers through `on`, and raises events by Claude Code's rules. Hooks nest in the order
 * of their registration, with Claude Code's own handling innermost. A hook that throws or returns nothing
 * has failed. Its `.catch` then answers for it, and without one the event goes on as if the hook were absent.
 */
export class FakeHooks {
  private readonly hooks: Hook[] = []

  constructor(private readonly $: unknown) {}

  readonly on = ((event: string, ...rest: [Handler] | [Event, Handler]) => {
    const [matcher, run] = rest.length === 2 ? rest : [{}, rest[0]]
    const hook: Hook = { event, matcher, run }
    this.hooks.push(hook)
    return {
      catch(recover: Handler) {
        if (hook.recover) throw new Error(`a hook on ${event} has a second .catch`)
        hook.recover = recover
      },
    }
  }) as unknown as On

  /** Raises an event. `core` stands for what Claude Code does once every hook has passed it on. */
  async raise(event: string, e: Event, core: Next): Promise<unknown> {
    const chain = this.matching(event, e).reduceRight<Next>((below, hook) => (e) => this.run(hook, e, below), core)
    return chain(Object.freeze(e))
  }

  /** Raises an event whose hooks are generators. Here a hook that fails is an error of the test. */
  stream(event: string, e: Event, core: (e: Event) => Stream): Stream {
    const nest = (below: Next, hook: Hook) => (e: Event) =>
      hook.run(this.$, e, (passed) => withResult(below(passed) as Stream))
    const chain = this.matching(event, e).reduceRight<Next>(nest, core)
    return chain(Object.freeze(e)) as Stream
  }

  private matching(event: string, e: Event): Hook[] {
    const accepts = (hook: Hook) => Object.entries(hook.matcher).every(([key, wanted]) => matches(wanted, e[key]))
    return this.hooks.filter((hook) => hook.event === event && accepts(hook))
  }

  private async run(hook: Hook, e: Event, below: Next): Promise<unknown> {
    let downstream: Promise<unknown> | undefined
    const next: Next = (passed) => {
      downstream = Promise.resolve(below(passed))
      return downstream
    }
    try {
      const result = await hook.run(this.$, e, next)
      if (result === undefined) throw new Error(`a hook on ${hook.event} returned nothing`)
      return result
    } catch (error) {
      // After a failure, `next` gives the answer that it has already had, and runs nothing twice.
      const replay = Object.assign((passed: Event) => downstream ?? next(passed), { error, called: !!downstream })
      return (await hook.recover?.(this.$, e, replay)) ?? replay(e)
    }
  }
}

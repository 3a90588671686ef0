import type { AgentSpawnInput, EngineInterface, ModelUsage, On, SessionUsage, TurnStepInput } from 'claude-code'
import { FakeHooks, type Stream } from './fake-hooks'
import { type FakeMachine, MOD_ROOT, settle } from './fake-machine'

/** The Go test that bundles these files defines the mod: register.ts as CommonJS, without its policy. */
declare const MOD_SOURCE: string

/** A method of the real API, of whose answer the fake gives only the fields that the mod reads. */
type Faked<Method> = Method extends (...args: infer Args) => infer Answer
  ? (...args: Args) => Answer extends Promise<infer Value> ? Promise<Partial<Value> | Value> : unknown
  : Method
type FakeEngine = {
  [Noun in keyof EngineInterface]?: { [Name in keyof EngineInterface[Noun]]?: Faked<EngineInterface[Noun][Name]> }
}

/**
 * One session of Claude Code with the mod loaded. Its `$` has the methods that the tests need, and the use
 * of any other is noted in `unexpected`, since the mod's own error handling would hide an exception.
 */
export class FakeSession {
  model = 'claude-sonnet-5'
  rateLimits: SessionUsage['rateLimits'] = []
  promptBox = ''
  dialogIsOpen = false
  readonly variables: Record<string, string> = {}
  /** The methods of `$` that throw, such as `session.usage`. */
  readonly failing = new Set<string>()
  /** The methods of `$` that are called but never answer. */
  readonly hanging = new Set<string>()

  readonly unexpected: string[] = []
  readonly toasts: string[] = []
  /** The prompt of each fork that the mod has asked for. */
  readonly forks: string[] = []
  forkAnswer = 'A summary.'
  /** What each fork and compaction is billed. With none, they are free. */
  sideUsage: ModelUsage | undefined
  compactions = 0

  private hooks!: FakeHooks
  private loads = 0

  constructor(
    readonly machine: FakeMachine,
    readonly id: string,
  ) {}

  /** Loads the mod afresh, as a reload does. The one before it loses its variables, its timers and its `$`. */
  async load() {
    const { machine } = this
    class MachineDate extends Date {
      static override now = () => machine.now
      constructor(time = machine.now) {
        super(time)
      }
    }
    const module = { exports: {} as { register: (on: On) => void } }
    const requirePolicy = () => ({ policy: machine.policy })
    new Function('module', 'require', 'Date', MOD_SOURCE)(module, requirePolicy, MachineDate)

    this.loads++
    const load = this.loads
    this.hooks = new FakeHooks(this.strict(() => load === this.loads))
    module.exports.register(this.hooks.on)
    await this.raise('session.start', { isInteractive: true })
  }

  /** Raises an event. Unless a hook answers, the result holds the event as it reached Claude Code. */
  async raise(event: string, e: Record<string, unknown>, core = (passed: unknown): unknown => ({ passed })) {
    const result = await this.hooks.raise(event, e, core)
    await settle()
    return result
  }

  spawnAgent(input: Partial<AgentSpawnInput> = {}) {
    const defaults = { prompt: 'Look around.', subagentType: 'Explore', parentModel: this.model, fork: false }
    return this.raise('agent.spawn', { ...defaults, ...input })
  }

  /** Makes one request. `whileStreaming` runs before the response ends. */
  async step(input: Partial<TurnStepInput>, whileStreaming = async () => {}) {
    let sent: unknown
    async function* respond(e: Record<string, unknown>): Stream {
      sent = e
      yield { kind: 'text', index: 0, text: 'Done.' }
      await whileStreaming()
      return { answer: 'Done.', toolUses: [], stopReason: 'end_turn', usage: null }
    }
    const defaults = { turnId: 'turn', index: 0, model: this.model, messageCount: 1 }
    const stream = this.hooks.stream('turn.step', { ...defaults, ...input }, respond)
    for (;;) {
      const { done, value } = await stream.next()
      if (done) return { sent, result: value }
    }
  }

  private engine(isLoaded: () => boolean): FakeEngine {
    const { machine } = this
    const every = (ms: number, callback: () => void) => {
      machine.after(ms, () => {
        if (!isLoaded()) return
        every(ms, callback)
        callback()
      })
    }
    return {
      plugin: { root: MOD_ROOT },
      fs: {
        read: (async (path: string) => machine.read(path)) as EngineInterface['fs']['read'],
        stat: async (path) => machine.stat(path),
        list: async (path) => machine.list(path ?? ''),
        write: async (path, text) => {
          machine.write(path, String(text))
          return {}
        },
      },
      clock: { every, sleep: (ms) => new Promise<void>((resolve) => machine.after(ms, resolve)) },
      process: {
        spawn: ({ argv, input }) => (argv.at(-1) === 'ask' ? machine.ask(input ?? '') : machine.run(argv)),
      },
      session: {
        id: async () => this.id,
        info: async () => ({ transcriptPath: `/transcripts/${this.id}.jsonl` }),
        model: async () => this.model,
        usage: async () => ({ rateLimits: this.rateLimits, context: { window: 200_000 } }),
        compact: async () => {
          this.compactions++
          return { usage: this.sideUsage }
        },
      },
      model: {
        fork: async ({ prompt }) => {
          this.forks.push(prompt)
          return { isAnswered: true, text: this.forkAnswer, ...(this.sideUsage && { usage: this.sideUsage }) }
        },
      },
      prompt: {
        read: async () => ({ text: this.promptBox }),
        fill: async ({ text, mode }) => {
          if (this.dialogIsOpen) return { isFilled: false, refusal: 'dialog' }
          this.promptBox = mode === 'append' ? this.promptBox + text : text
          return { isFilled: true }
        },
      },
      env: { get: async (name) => this.variables[name] },
      settings: { read: (async () => undefined) as unknown as EngineInterface['settings']['read'] },
      command: { register: async () => ({}) },
      ui: { toast: (text) => this.toasts.push(text ?? ''), log: () => {} },
    }
  }

  /** Wraps the engine, so that its methods can fail or hang, and so that a missing one is noted. */
  private strict(isLoaded: () => boolean): unknown {
    const engine = this.engine(isLoaded) as Record<string, Record<string, unknown> | undefined>
    const never = new Promise(() => {})
    const member = (noun: string, name: string) => {
      const path = `${noun}.${name}`
      const value = engine[noun]?.[name]
      if (value === undefined) this.unexpected.push(`$.${path}`)
      if (typeof value !== 'function') return value
      return (...args: unknown[]) => {
        if (!isLoaded()) return never
        if (this.failing.has(path)) return Promise.reject(new Error(`${path} failed`))
        const answer = value(...args)
        return this.hanging.has(path) ? never : answer
      }
    }
    const noun = (noun: string) => new Proxy({}, { get: (_, name) => member(noun, String(name)) })
    return new Proxy({}, { get: (_, name) => noun(String(name)) })
  }
}

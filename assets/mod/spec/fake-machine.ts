import type { FsEntry, FsStat } from 'claude-code'
import type { Rules } from '../hooks/mask'
import type { Guards, Policy } from '../hooks/wire'

/** The Go test that bundles these files defines the masking rules. */
declare const MASKING_RULES: Rules
declare function setImmediate(callback: () => void): void

export const MOD_ROOT = '/home/ada/.claude/skills/pitwall'
export const POLICY_FILE = `${MOD_ROOT}/hooks/policy.ts`
export const SETTINGS_FILE = '/home/ada/.config/pitwall/config.toml'
export const BRIDGE_DIR = '/home/ada/.local/share/pitwall/bridge'

type Timer = { due: number; fire: () => void }

/** Waits until every promise that can go on without the clock has done so. */
export const settle = () => new Promise<void>((resolve) => setImmediate(resolve))

/** What the sessions of one computer share: a disk, a clock that only the test moves, and Pitwall's program. */
export class FakeMachine {
  now = Date.parse('2027-01-04T10:00:00Z')
  /** The policy that a mod gets when it is loaded. */
  policy!: Policy
  /** The command line of each process that a mod has started. */
  readonly commands: string[][] = []
  /** Stands for the program's work. It gives what the program prints to its error output. */
  program: () => Promise<string> = async () => ''

  /** Each `pitwall bridge ask` that a mod has started. */
  readonly asks: { request: unknown; reply: (reply: unknown) => void; killed: boolean }[] = []

  private readonly files = new Map<string, { text: string; mtimeMs: number }>()
  private writes = 0
  private timers: Timer[] = []

  constructor(guards: Guards) {
    this.write(SETTINGS_FILE, '')
    this.setGuards(guards)
  }

  /** Writes policy.ts as Pitwall does. */
  setGuards(guards: Guards) {
    const paths = { dir: BRIDGE_DIR, settings: SETTINGS_FILE, program: '/usr/bin/pitwall' }
    this.policy = { ...paths, masking: MASKING_RULES, places: [], ...guards }
    this.write(POLICY_FILE, `export const policy: Policy = ${JSON.stringify(this.policy)}\n`)
  }

  async *run(argv: readonly string[]) {
    this.commands.push([...argv])
    yield { stream: 'stderr', text: await this.program() }
  }

  /** Starts a process that prints the test's reply. As in Claude Code, `return` kills it at once. */
  ask(input: string) {
    const ask = { request: JSON.parse(input), reply: (_: unknown) => {}, killed: false }
    const replied = new Promise((resolve) => {
      ask.reply = resolve
    })
    this.asks.push(ask)
    async function* output() {
      yield { stream: 'stdout', text: JSON.stringify(await replied) }
    }
    const kill = async () => {
      ask.killed = true
    }
    return { [Symbol.asyncIterator]: output, return: kill }
  }

  write(path: string, text: string) {
    // No two writes have the same time, even while the clock stands still.
    this.writes++
    this.files.set(path, { text, mtimeMs: this.now + this.writes })
  }

  remove(path: string) {
    this.files.delete(path)
  }

  exists(path: string): boolean {
    return this.files.has(path)
  }

  read(path: string): string {
    return this.file(path).text
  }

  stat(path: string): FsStat {
    const { text, mtimeMs } = this.file(path)
    return { kind: 'file', size: text.length, mtimeMs, isLink: false }
  }

  list(dir: string): FsEntry[] {
    const paths = [...this.files.keys()].filter((path) => path.startsWith(`${dir}/`))
    if (paths.length === 0) throw new Error(`ENOENT: ${dir}`)
    return paths.map((path) => ({ ...this.stat(path), name: path.slice(dir.length + 1) }))
  }

  private file(path: string) {
    const file = this.files.get(path)
    if (!file) throw new Error(`ENOENT: ${path}`)
    return file
  }

  after(ms: number, fire: () => void) {
    this.timers.push({ due: this.now + ms, fire })
    this.timers.sort((a, b) => a.due - b.due)
  }

  /** Lets time pass, and fires each timer at its time. */
  async advance(ms: number) {
    const end = this.now + ms
    await settle()
    for (let timer = this.timers[0]; timer && timer.due <= end; timer = this.timers[0]) {
      this.timers.shift()
      this.now = Math.max(this.now, timer.due)
      timer.fire()
      await settle()
    }
    this.now = end
  }
}

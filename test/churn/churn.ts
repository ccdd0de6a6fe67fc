import { setTimeout as sleep } from "node:timers/promises"
import { type Asker, asking, type Json } from "../support/ask.js"
import { now } from "../support/clock.js"
import { type LinuxStage, linuxStage, toolkits } from "../support/linux-stage.js"
import { type Random, seeded } from "../support/random.js"
import { churnWindow, Mutator } from "./Mutator.js"
import { counter, inMainWindow, nextQuestion, type Question } from "./questions.js"

/** Each toolkit under X11, and GTK 3 under Wayland. */
export const settings = [...toolkits, "wayland"] as const
export type Setting = (typeof settings)[number]

export interface ChurnOptions {
  readonly seed: number
  readonly verdicts: number
  /** Stands between the waits and the real layer. */
  readonly tamper?: (layer: LinuxStage["layer"]) => LinuxStage["layer"]
}

interface Verdict extends Question {
  readonly result: Json
  readonly isStill: boolean
  /** The span of the app's history that the wait can have seen. */
  readonly from: number
  readonly to: number
  readonly overrunMs: number
}

/** A look in flight may run this far past the deadline. */
export const allowedOverrunMs = 2000

const waitsAtOnce = 4
const verdictsPerRound = 100
const shareWhileStill = 0.2

const repeatWhile = async (condition: () => boolean, step: () => Promise<unknown>) => {
  while (condition()) await step()
}

class Run {
  readonly verdicts: Array<Verdict> = []
  /** The app had published everything that it did before this time. */
  private publishedAt = 0

  constructor(
    private readonly asker: Asker,
    private readonly pid: number,
    private readonly mutator: Mutator,
    private readonly random: Random,
    /** A browser's tree trails its page, by more on a busy machine; the other toolkits answer from the widgets. */
    private readonly trails: boolean,
  ) {}

  async whileChurning(verdicts: number, pauses: Random) {
    let isChurning = true
    const mutate = () => this.mutator.step().then(() => sleep(pauses.below(40)))
    await Promise.all([
      this.ask(verdicts, false).finally(() => {
        isChurning = false
      }),
      repeatWhile(() => isChurning, mutate),
      repeatWhile(
        () => isChurning && this.trails,
        () => this.readCounter().then(() => sleep(200)),
      ),
    ])
  }

  async whileStill(verdicts: number) {
    await this.catchUp()
    await this.ask(verdicts, true)
  }

  async catchUp() {
    await this.mutator.advanceCounter()
    const text = String(this.mutator.count)
    const request = { until: "text_equals", ...inMainWindow, element: counter, text }
    const result = await this.wait({ ...request, stable_ms: 300, timeout_ms: 45_000 })
    if (result.status !== "matched") throw new Error(`The still window could not be read: ${JSON.stringify(result)}`)
    this.publishedAt = now()
  }

  private wait(request: Question["request"]) {
    return this.asker.ask("desktop_wait", { pid: this.pid, ...request })
  }

  private async readCounter() {
    const { match } = await this.wait({ until: "element_appears", element: counter, inspect: false, timeout_ms: 0 })
    const countedAt = this.mutator.countedAt[Number(match?.matches[0].value)] ?? 0
    // Changes of different kinds can overtake each other on their way to the tree.
    this.publishedAt = Math.max(this.publishedAt, countedAt - 500)
  }

  private async ask(verdicts: number, isStill: boolean) {
    let left = verdicts
    const askOne = async () => {
      const { request, claim } = nextQuestion(this.random, this.mutator)
      const timeout_ms = this.random.pick(isStill ? [0, 0, 30] : [0, 0, 40, 120, 250])
      const began = now()
      const from = this.trails ? this.publishedAt : began
      const result = await this.wait({ ...request, timeout_ms })
      const to = now()
      this.verdicts.push({ request, claim, result, isStill, from, to, overrunMs: to - began - timeout_ms })
    }
    await Promise.all(Array.from({ length: waitsAtOnce }, () => repeatWhile(() => left-- > 0, askOne)))
  }
}

const judge = (verdicts: ReadonlyArray<Verdict>, { truth }: Mutator) => {
  const matches = verdicts.filter(({ result }) => result.status === "matched")
  const timeouts = verdicts.filter(({ result }) => result.status !== "matched")
  const unknowns = timeouts.filter(({ result }) => result.gaps.length > 0)
  return {
    verdicts: verdicts.length,
    underChurn: verdicts.filter(({ isStill }) => !isStill).length,
    matches: matches.length,
    falseMatches: matches.filter(({ claim, from, to }) => !truth.allows(claim, from, to)),
    /** Timeouts that were sure that the condition did not hold, when it held throughout. */
    falseTimeouts: timeouts.filter(
      ({ result, claim, from, to }) =>
        result.gaps.length === 0 && !truth.allows({ ...claim, holds: !claim.holds }, from, to),
    ),
    unknownUnderChurn: unknowns.filter(({ isStill }) => !isStill),
    unknownWhenStill: unknowns.filter(({ isStill }) => isStill),
    overstays: verdicts.filter(({ overrunMs }) => overrunMs > allowedOverrunMs),
    worstOverrunMs: Math.max(0, ...verdicts.map(({ overrunMs }) => overrunMs)),
  }
}

/** Runs waits against an app that keeps changing, then holds each verdict against the app's own log. */
export const churn = async (setting: Setting, { seed, verdicts, tamper = (layer) => layer }: ChurnOptions) => {
  const stage = await (setting === "wayland" ? linuxStage("gtk3", { display: "wayland" }) : linuxStage(setting))
  const asker = asking(tamper(stage.layer))
  try {
    const app = await stage.launch(churnWindow)
    const isBrowser = ["chromium", "firefox", "webkit"].includes(setting)
    // A browser takes so long over a new window that little else would change.
    const mutator = new Mutator(app, seeded(`${seed} changes`), !isBrowser)
    const run = new Run(asker, app.pid, mutator, seeded(`${seed} questions`), isBrowser)
    const pauses = seeded(`${seed} pauses`)
    await run.catchUp()
    for (let left = verdicts; left > 0; left -= verdictsPerRound) {
      const round = Math.min(left, verdictsPerRound)
      const still = Math.ceil(round * shareWhileStill)
      await run.whileChurning(round - still, pauses)
      await run.whileStill(still)
    }
    return judge(run.verdicts, mutator)
  } finally {
    await asker.dispose()
    await stage.stop()
  }
}

/** Random actions, side by side, on an app whose labels and focus keep changing and from which another steals the focus. */
import { setTimeout as sleep } from "node:timers/promises"
import type { Actions, Desktop } from "deskwait"
import { Tools } from "deskwait/tools"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import { layer } from "../../packages/native/src/linux/index.js"
import { type Asker, asking } from "../support/ask.js"
import { now } from "../support/clock.js"
import type { PrivateDesktop } from "../support/linux-apps.js"
import { type Random, seeded } from "../support/random.js"
import { type Attempt, type Finding, judge, type Round, wasDone } from "./Judge.js"
import { type Event, isBrowser, type Layout, type LoggingApp, launch, rowRoles, type Toolkit } from "./LoggingApp.js"
import { Stopwatch, type Times, timed } from "./Stopwatch.js"

const layout: Layout = {
  title: "Under test",
  corner: [40, 40],
  widgets: {
    Cancel: "button",
    Keep: "button",
    Send: "button",
    Delete: "button",
    Agree: "check_box",
    Remember: "check_box",
    User: "text_field",
    Note: "text_field",
    Secret: "password_field",
  },
  rows: ["a.txt", "b.txt", "c.txt", "d.txt"],
}
const bystanderLayout: Layout = { title: "Bystander", corner: [1060, 880], widgets: { Chat: "text_field" }, rows: [] }

const names = Object.keys(layout.widgets)
const fields = names.filter((name) => layout.widgets[name]?.endsWith("field"))
const pressable = names.filter((name) => !fields.includes(name))

/** One for each action of a round. None has a space, which would press whichever button had the focus. */
const alphabets = ["abcdefgXYZ", "приветЖЯ", "éüñß1234"]

/** How long after its report an action's event may take to reach the log. */
const eventMs = 3_000

/** A browser's page sends its changes to the accessibility tree in batches. This allows for a loaded machine. */
const browserPublishingMs = 1_500

type Plan = Pick<Attempt, "label" | "leaves" | "text" | "verb"> & { readonly role: string }

export interface Options {
  readonly seed: number
  readonly actions: number
  /** Changes the backend, to see that the judge notices. */
  readonly tamper?: (real: Layer.Layer<Desktop | Actions>) => Layer.Layer<Desktop | Actions>
}

class Run {
  /** Each pressable widget's label now. */
  private readonly labels = new Map(pressable.map((name) => [name, name]))
  /** Those of earlier rounds count too, since a browser may not have published them when the next begins. */
  private readonly relabels: Array<Round["relabels"][number]> = []
  private readonly choices: Random
  private readonly chance: Random
  private fresh = 0

  constructor(
    private readonly toolkit: Toolkit,
    private readonly app: LoggingApp,
    private readonly bystander: LoggingApp,
    private readonly asker: Asker,
    seed: number,
  ) {
    // Apart, so that the same seed gives the same actions however many disturbances there was time for.
    this.choices = seeded(`${seed} ${toolkit} actions`)
    this.chance = seeded(`${seed} ${toolkit} disturbances`)
  }

  /** Up to three actions on different widgets. The list counts as one widget. */
  private plan(most: number): ReadonlyArray<Plan> {
    const { below, pick } = this.choices
    const chosen = new Set(Array.from({ length: Math.min(most, 1 + below(3)) }, () => pick([...names, "list", "list"])))
    return [...chosen].map((name, index): Plan => {
      const role = layout.widgets[name] ?? rowRoles[this.toolkit]
      if (pressable.includes(name))
        return { verb: "click", role, label: this.labels.get(name) ?? "", leaves: "pressed" }
      if (name === "list") {
        const verb = pick(["click", "select"] as const)
        const leaves = verb === "click" && !isBrowser(this.toolkit) ? "pressed" : "selected"
        return { verb, role, label: pick(layout.rows), leaves }
      }
      const text = Array.from({ length: pick([3, 12, 60]) }, () => pick([...(alphabets[index] ?? "")])).join("")
      return { verb: pick(["type", "type", "key"] as const), role, label: name, text, leaves: "edited" }
    })
  }

  private async attempt({ role, ...plan }: Plan): Promise<Attempt> {
    const times: Times = {}
    const request = { do: plan.verb, pid: this.app.pid, element: { role, title: plan.label }, text: plan.text }
    const report = Tools.desktop_act.call({ ...request, timeout_ms: 500 }).pipe(
      Effect.match({
        onSuccess: ({ result }) =>
          ({ report: result.confirmed ? "done" : "unconfirmed", message: result.note }) as const,
        onFailure: ({ message }) =>
          ({ report: /nothing was (done|sent)/i.test(message) ? "refused" : "failed", message }) as const,
      }),
      Effect.provideService(Stopwatch, times),
    )
    const ending = await this.asker.runtime.runPromise(report)
    return { ...plan, ...ending, turnAt: times.turnAt, checkedAt: times.checkedAt, endedAt: now() }
  }

  private async relabel(widget: string, label: string) {
    const from = this.labels.get(widget) ?? ""
    this.labels.set(widget, label)
    return { widget, from, ...(await this.app.send("relabel", widget, label)) }
  }

  /** Relabels a widget, often handing its label to another, or moves the focus within the app or out of it. */
  private async disturb(isOver: () => boolean) {
    const { below, pick } = this.chance
    const { relabels } = this
    const focusMoves: Array<Round["focusMoves"][number]> = []
    for (await sleep(below(200)); !isOver(); await sleep(below(400))) {
      const roll = below(10)
      if (roll < 8) {
        const [widget, heir] = [pick(pressable), pick(pressable)]
        const lost = await this.relabel(widget, `Label ${++this.fresh}`)
        relabels.push(lost, ...(heir !== widget && roll < 3 ? [await this.relabel(heir, lost.from)] : []))
      } else focusMoves.push(await (roll === 8 ? this.app.send("focus", pick(fields)) : this.bystander.send("present")))
    }
    return { relabels, focusMoves }
  }

  private async drain() {
    return (await Promise.all([this.app.drain(), this.bystander.drain()])).flat()
  }

  async round(most: number) {
    await Promise.all([this.app.send("reset"), this.bystander.send("reset")])
    let isOver = false
    const disturbing = this.disturb(() => isOver)
    const attempts = await Promise.all(this.plan(most).map((plan) => this.attempt(plan)))
    isOver = true
    const disturbances = await disturbing

    const events: Array<Event> = [...(await this.drain())]
    const sent = attempts.filter(({ report }) => report === "done" || report === "unconfirmed")
    const publishingMs = isBrowser(this.toolkit) ? browserPublishingMs : 0
    const findings = () => judge({ attempts, events, publishingMs, ...disturbances })
    const isAwaited = (attempt: Attempt) =>
      !wasDone(attempt, events) && !findings().some((each) => each.attempt === attempt && each.kind !== "not done")
    for (const end = now() + eventMs; sent.some(isAwaited) && now() < end; events.push(...(await this.drain())))
      await sleep(25)
    return { attempts, findings: findings() }
  }
}

export const runActions = async (desktop: PrivateDesktop, toolkit: Toolkit, options: Options) => {
  const real = layer({ env: desktop.env })
  const asker = asking(timed(options.tamper?.(real) ?? real))
  const [app, bystander] = await Promise.all([
    launch(desktop, toolkit, layout),
    launch(desktop, "gtk3", bystanderLayout),
  ])
  try {
    const ready = { until: "element_appears", element: { role: "button", title: "Send" }, inspect: false }
    await asker.ask("desktop_wait", { ...ready, pid: app.pid, timeout_ms: 45_000 })
    await Promise.all([app.drain(), bystander.drain()])
    const run = new Run(toolkit, app, bystander, asker, options.seed)
    const attempts: Array<Attempt> = []
    const findings: Array<Finding> = []
    while (attempts.length < options.actions) {
      const round = await run.round(options.actions - attempts.length)
      attempts.push(...round.attempts)
      findings.push(...round.findings)
    }
    return {
      attempts,
      count: (report: Attempt["report"]) => attempts.filter((each) => each.report === report).length,
      faults: findings.filter(({ kind }) => kind !== "last round trip" && kind !== "published late"),
      lastRoundTrip: findings.filter(({ kind }) => kind === "last round trip"),
      publishedLate: findings.filter(({ kind }) => kind === "published late"),
    }
  } finally {
    app.quit()
    bystander.quit()
    await asker.dispose()
  }
}

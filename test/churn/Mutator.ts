import type { Timing } from "../support/app-channel.js"
import type { LinuxApp } from "../support/linux-apps.js"
import type { Random } from "../support/random.js"
import type { Widget, WindowSpec } from "../support/Stage.js"
import { Truth } from "./Truth.js"

const shelves = ["left", "middle", "right"]
const mostItems = 12

/** Never absent and never changed, however often they are rebuilt. */
export const fixtures = {
  anchor: { id: "anchor", kind: "button", label: "Anchor" },
  motto: { id: "motto", kind: "label", label: "Always here" },
  constant: { id: "constant", kind: "field", label: "Constant", value: "unchanging" },
} as const satisfies Record<string, Widget>

export const churnWindow: WindowSpec = {
  id: "main",
  title: "Churn 0",
  widgets: [
    { id: "counter", kind: "field", label: "Counter", value: "0" },
    ...Object.values(fixtures).map(
      (fixture, index): Widget => ({ id: `${shelves[index]}`, kind: "group", label: "Shelf", children: [fixture] }),
    ),
  ],
}

/** Comes and goes beside the main window. No wait asks about it: it is there to disturb the list of windows. */
const sideWindow: WindowSpec = { id: "side", title: "Side", widgets: [{ id: "aside", kind: "label", label: "Aside" }] }

/** The full stop keeps "Item 1." from being part of "Item 12." */
export const itemLabel = (item: number) => `Item ${item}.`

export const facts = {
  shown: (item: number) => `${itemLabel(item)} is shown`,
  usable: (item: number) => `${itemLabel(item)} is shown and enabled`,
  counterAt: (count: number) => `the counter is at ${count}`,
  fixtures: "the window and its fixtures are as they began",
}

interface Item {
  readonly number: number
  readonly hidden: boolean
  readonly enabled: boolean
}

/** Changes the app at random, one command at a time, and keeps the truth about it. */
export class Mutator {
  readonly truth = new Truth()
  /** When the app began to set the counter to each value. */
  readonly countedAt = [0]
  lastItem = 0
  private isSideOpen = false
  private readonly items = new Map<number, Item>()

  constructor(
    private readonly app: LinuxApp,
    private readonly random: Random,
    private readonly opensWindows: boolean,
  ) {
    for (const fact of [facts.fixtures, facts.counterAt(0)])
      this.truth.record({ fact, holds: true }, { at: 0, doneAt: 0 })
  }

  get count() {
    return this.countedAt.length - 1
  }

  step() {
    const { app, random } = this
    const item = random.pick([...this.items.values()]) as Item | undefined
    const rebuildFixture = () => app.rebuild(random.pick(Object.keys(fixtures)), random.below(5))
    return random.pick<() => Promise<unknown>>([
      () => app.rebuild(fixtures.anchor.id, random.below(5)),
      () => (this.opensWindows && random.below(3) === 0 ? this.toggleSideWindow() : rebuildFixture()),
      () => app.rebuild(random.pick(shelves), 1 + random.below(shelves.length)),
      () => app.retitle("main", `Churn ${random.below(1000)}`),
      () => this.advanceCounter(),
      () => (item && random.below(mostItems) < this.items.size - 4 ? this.remove(item) : this.add()),
      () => (item ? this.change(item, { hidden: !item.hidden }) : this.add()),
      () => (item ? this.change(item, { enabled: !item.enabled }) : this.add()),
    ])()
  }

  async advanceCounter() {
    const next = this.count + 1
    const timing = await this.app.set("counter", { value: String(next) })
    this.truth.record({ fact: facts.counterAt(next - 1), holds: false }, timing)
    this.truth.record({ fact: facts.counterAt(next), holds: true }, timing)
    this.countedAt.push(timing.at)
  }

  private toggleSideWindow() {
    this.isSideOpen = !this.isSideOpen
    return this.isSideOpen ? this.app.open(sideWindow) : this.app.close(sideWindow.id)
  }

  private async add() {
    const number = ++this.lastItem
    const widget: Widget = { id: `item${number}`, kind: "button", label: itemLabel(number) }
    this.note({ number, hidden: false, enabled: true }, await this.app.add(this.random.pick(shelves), widget))
  }

  private async change(item: Item, change: Partial<Item>) {
    this.note({ ...item, ...change }, await this.app.set(`item${item.number}`, change))
  }

  private async remove(item: Item) {
    this.note({ ...item, hidden: true }, await this.app.remove(`item${item.number}`))
    this.items.delete(item.number)
  }

  private note(item: Item, timing: Timing) {
    this.items.set(item.number, item)
    this.truth.record({ fact: facts.shown(item.number), holds: !item.hidden }, timing)
    this.truth.record({ fact: facts.usable(item.number), holds: !item.hidden && item.enabled }, timing)
  }
}

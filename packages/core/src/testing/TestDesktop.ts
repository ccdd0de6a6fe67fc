import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Actions, Desktop } from "../port/index.js"
import * as Pattern from "../text/Pattern.js"
import { isSame } from "../wait/Sameness.js"
import * as Input from "./Input.js"
import * as Model from "./Model.js"
import * as World from "./World.js"

/** A scripted app. A command that names an id it does not have is a defect in the test. */
export interface TestApp {
  readonly pid: number
  readonly target: { readonly pid: number }
  /** Opens a window or dialog in front. */
  readonly open: (window: Model.WindowSpec) => Effect.Effect<void>
  readonly add: (parent: string, element: Model.ElementSpec) => Effect.Effect<void>
  /** Changes an element or a window. */
  readonly set: (id: string, change: Partial<Omit<Model.ElementSpec, "children">>) => Effect.Effect<void>
  /** Removes an element, or closes a window. */
  readonly remove: (id: string) => Effect.Effect<void>
  /** While it is frozen, its trees are `unresponsive`. */
  readonly setFrozen: (isFrozen: boolean) => Effect.Effect<void>
  readonly quit: Effect.Effect<void>
  /** What was pressed so far, by id, or else by title. */
  readonly presses: Effect.Effect<ReadonlyArray<string>>
  /** Every action that it has received so far. */
  readonly received: Effect.Effect<ReadonlyArray<Model.Received>>
}

/** The commands of a `TestDesktop`. */
export interface Script {
  /** Starts an app in front. Give `pid` to reuse one. */
  readonly launch: (app: {
    readonly name: string
    readonly pid?: number | undefined
    readonly windows?: ReadonlyArray<Model.WindowSpec> | undefined
  }) => Effect.Effect<TestApp>
  /** Makes an app that does not run until `open` names it, or a file with one of the endings in `opens`. */
  readonly install: (app: {
    readonly name: string
    readonly opens?: ReadonlyArray<string> | undefined
    readonly windows?: ReadonlyArray<Model.WindowSpec> | undefined
  }) => Effect.Effect<TestApp>
  readonly setLocked: (isLocked: boolean) => Effect.Effect<void>
}

const windowNode = (window: Model.WindowSpec) =>
  Model.grow({ ...window, role: window.dialogOf === undefined ? "window" : "dialog" })

const appOf = (world: World.World, process: World.Process): TestApp => {
  const { pid, root } = process
  /** `mutate` gives the node that shows the change, if anything did change. */
  const edit = (id: string, mutate: (node: Model.Node) => Model.Node | undefined) =>
    World.change(
      world,
      () => {
        const node = Model.descendants(root).find(({ spec }) => spec.id === id)
        if (node === undefined) throw new Error(`${process.name} has no window or element with the id "${id}"`)
        return { node, changed: mutate(node) }
      },
      ({ changed, node }) => ({ near: Model.refOf(changed ?? node), isChange: changed !== undefined }),
    )
  const parentOf = (node: Model.Node) =>
    [root, ...Model.descendants(root)].find(({ children }) => children.includes(node)) ?? root
  return {
    pid,
    target: { pid },
    open: (window) =>
      World.change(world, () => Object.assign(root, { children: [windowNode(window), ...root.children] })),
    add: (parent, element) =>
      edit(parent, (node) => Object.assign(node, { children: [...node.children, Model.grow(element)] })),
    set: (id, change) =>
      edit(id, (node) => {
        const before = node.spec
        node.spec = { ...before, ...change }
        if (isSame(before, node.spec)) return undefined
        return Boolean(before.hidden) === Boolean(node.spec.hidden) ? node : parentOf(node)
      }),
    remove: (id) =>
      edit(id, (node) => {
        const parent = parentOf(node)
        return Object.assign(parent, { children: parent.children.filter((child) => child !== node) })
      }),
    setFrozen: (isFrozen) => World.change(world, () => Object.assign(process, { isFrozen })),
    quit: World.change(world, () =>
      Object.assign(world, { processes: world.processes.filter((each) => each !== process) }),
    ),
    presses: Effect.sync(() => [...process.presses]),
    received: Effect.sync(() => [...process.received]),
  }
}

const scriptOf = (world: World.World): Script => {
  let lastPid = 1000
  const processOf = ({ name, pid, windows = [] }: Parameters<Script["launch"]>[0]): World.Process => {
    const root = { ...Model.grow({ role: "unknown" }), children: windows.map(windowNode) }
    return { name, pid: pid ?? ++lastPid, root, presses: [], received: [], isFrozen: false }
  }
  return {
    launch: (app) =>
      Effect.suspend(() => {
        const process = processOf(app)
        const start = () => Object.assign(world, { processes: [process, ...world.processes] })
        return Effect.as(World.change(world, start), appOf(world, process))
      }),
    install: ({ opens = [], ...app }) =>
      Effect.sync(() => {
        const process = processOf(app)
        world.installed.push({ process, opens })
        return appOf(world, process)
      }),
    setLocked: (isLocked) => World.change(world, () => Object.assign(world, { isLocked })),
  }
}

/**
 * A desktop in memory, which a test scripts. It takes no time of its own, so it runs on TestClock.
 *
 * @example
 * ```ts
 * import { Until, wait } from "deskwait"
 * import { TestDesktop } from "deskwait/testing"
 * import { Effect } from "effect"
 *
 * const test = Effect.gen(function* () {
 *   const app = yield* (yield* TestDesktop).launch({ name: "backup", windows: [{ id: "main", title: "Backup" }] })
 *   return yield* wait(Until.windowGone(app), { after: app.remove("main") })
 * }).pipe(Effect.provide(TestDesktop.layer()))
 * ```
 */
export class TestDesktop extends Context.Tag("deskwait/TestDesktop")<TestDesktop, Script>() {
  /** With `hints: false` it announces no change, as some toolkits don't, and waits fall back on their schedule. */
  static readonly layer = (options: { readonly hints?: boolean } = {}): Layer.Layer<TestDesktop | Desktop | Actions> =>
    Layer.scopedContext(
      // Loading the engine for patterns takes real time, which a test's clock would not wait for later.
      Effect.map(Effect.zipRight(Pattern.load, Effect.scope), (scope) => {
        const world: World.World = { processes: [], installed: [], isLocked: false, listeners: new Set() }
        return Context.make(TestDesktop, scriptOf(world)).pipe(
          Context.add(Desktop, World.desktopOf(world, options.hints ?? true)),
          Context.add(
            Actions,
            Input.actionsOf(world, (reaction) => Effect.forkIn(reaction, scope)),
          ),
        )
      }),
    )
}

import * as Plain from "deskwait/promise"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import { type Actions, type Desktop, type Options, open } from "./Services.js"

/** One element of a scripted app. */
export interface ElementSpec extends Omit<Plain.ElementSpec, "children" | "onAction" | "onPress"> {
  /** Starts on any action on it or on anything in it, and may sleep. */
  readonly onAction?: ((received: Plain.Received) => Effect.Effect<unknown>) | undefined
  /** Starts when it is pressed, and may sleep. */
  readonly onPress?: Effect.Effect<unknown> | undefined
  readonly children?: ReadonlyArray<ElementSpec> | undefined
}

/** One window or dialog of a scripted app. */
export interface WindowSpec
  extends Omit<Plain.WindowSpec, "children" | "onAction">,
    Pick<ElementSpec, "children" | "onAction"> {}

/** A scripted app, which is a target too. A command that names an id it does not have is a defect in the test. */
export interface TestApp extends Pick<Plain.ScriptedApp, "pid" | "target"> {
  /** Opens a window or dialog in front. */
  readonly open: (window: WindowSpec) => Effect.Effect<void>
  readonly add: (parent: string, element: ElementSpec) => Effect.Effect<void>
  /** Changes an element or a window. */
  readonly set: (id: string, change: Partial<Omit<ElementSpec, "children">>) => Effect.Effect<void>
  /** Removes an element, or closes a window. */
  readonly remove: (id: string) => Effect.Effect<void>
  /** While it is frozen, its trees are `unresponsive`. */
  readonly setFrozen: (isFrozen: boolean) => Effect.Effect<void>
  readonly quit: Effect.Effect<void>
  /** What was pressed so far, by id, or else by title. */
  readonly presses: Effect.Effect<ReadonlyArray<string>>
  /** Every action that it has received so far. */
  readonly received: Effect.Effect<ReadonlyArray<Plain.Received>>
}

/** The commands of a `TestDesktop`. */
export interface Script {
  /** Starts an app in front. Give `pid` to reuse one. */
  readonly launch: (app: {
    readonly name: string
    readonly pid?: number | undefined
    readonly windows?: ReadonlyArray<WindowSpec> | undefined
  }) => Effect.Effect<TestApp>
  /** Makes an app that does not run until `open` names it, or a file with one of the endings in `opens`. */
  readonly install: (app: {
    readonly name: string
    readonly opens?: ReadonlyArray<string> | undefined
    readonly windows?: ReadonlyArray<WindowSpec> | undefined
  }) => Effect.Effect<TestApp>
  readonly setLocked: (isLocked: boolean) => Effect.Effect<void>
}

type Handlers = Pick<ElementSpec, "children" | "onAction" | "onPress">

const scriptOf = (desktop: Plain.ScriptedDesktop, fork: (effect: Effect.Effect<unknown>) => unknown): Script => {
  const start = (handler: Effect.Effect<unknown>) => fork(Effect.tapDefect(handler, Effect.logError))
  const plain = <Spec extends Handlers>(
    spec: Spec,
  ): Omit<Spec, keyof Handlers> & Pick<Plain.ElementSpec, keyof Handlers> => {
    const { children, onAction, onPress, ...rest } = spec
    return {
      ...rest,
      ...(children && { children: children.map(plain) }),
      ...("onPress" in spec && { onPress: onPress && (() => start(onPress)) }),
      ...("onAction" in spec && { onAction: onAction && ((received) => start(onAction(received))) }),
    }
  }
  const commandsOf = (app: Plain.ScriptedApp): TestApp => ({
    pid: app.pid,
    target: app.target,
    open: (window) => Effect.promise(() => app.open(plain(window))),
    add: (parent, element) => Effect.promise(() => app.add(parent, plain(element))),
    set: (id, change) => Effect.promise(() => app.set(id, plain(change))),
    remove: (id) => Effect.promise(() => app.remove(id)),
    setFrozen: (isFrozen) => Effect.promise(() => app.setFrozen(isFrozen)),
    quit: Effect.promise(app.quit),
    presses: Effect.promise(app.presses),
    received: Effect.promise(app.received),
  })
  return {
    launch: (app) =>
      Effect.promise(() => desktop.launch({ ...app, windows: app.windows?.map(plain) }).then(commandsOf)),
    install: (app) =>
      Effect.promise(() => desktop.install({ ...app, windows: app.windows?.map(plain) }).then(commandsOf)),
    setLocked: (isLocked) => Effect.promise(() => desktop.setLocked(isLocked)),
  }
}

/**
 * A desktop in memory, which a test scripts. Its waits run in real time, whatever `TestClock` says.
 *
 * @example
 * ```ts
 * import { TestDesktop, Until, wait } from "deskwait-effect4"
 * import { Effect } from "effect"
 *
 * const test = Effect.gen(function* () {
 *   const app = yield* (yield* TestDesktop).launch({ name: "backup", windows: [{ id: "main", title: "Backup" }] })
 *   return yield* wait(Until.textContains(app, "Done"), { after: app.add("main", { role: "static_text", title: "Done" }) })
 * }).pipe(Effect.provide(TestDesktop.layer()))
 * ```
 */
export class TestDesktop extends Context.Service<TestDesktop, Script>()("deskwait-effect4/TestDesktop") {
  /** With `hints: false` it announces no change, as some toolkits don't, and waits fall back on their schedule. */
  static readonly layer = ({
    hints,
    maxTimeout,
  }: Pick<Options, "maxTimeout"> & Pick<Plain.ScriptedOptions, "hints"> = {}): Layer.Layer<
    TestDesktop | Desktop | Actions
  > =>
    Layer.effectContext(
      Effect.gen(function* () {
        const { connection, services } = yield* Effect.orDie(
          open((options) => Plain.scripted({ ...options, hints }), maxTimeout),
        )
        return Context.add(services, TestDesktop, scriptOf(connection, yield* FiberSet.makeRuntime<never>()))
      }),
    )
}

import * as Testing from "deskwait/testing"
import * as Effect from "effect/Effect"
import { open, runAlone } from "./Connection.js"
import { type Desktop, make } from "./Desktop.js"
import { refuseIfWrong, type ScriptedOptions } from "./Options.js"

/** One element of a scripted app. */
export interface ElementSpec extends Omit<Testing.ElementSpec, "children" | "onAction" | "onPress"> {
  /** Is called on any action on it or on anything in it, and is not awaited. */
  readonly onAction?: ((received: Testing.Received) => unknown) | undefined
  /** Is called when it is pressed, and is not awaited. If it throws, that is an unhandled rejection. */
  readonly onPress?: (() => unknown) | undefined
  readonly children?: ReadonlyArray<ElementSpec> | undefined
}

/** One window or dialog of a scripted app. */
export interface WindowSpec
  extends Omit<Testing.WindowSpec, "children" | "onAction">,
    Pick<ElementSpec, "children" | "onAction"> {}

/** A scripted app, which is a target too. A command that names an id it does not have rejects. */
export interface ScriptedApp {
  readonly pid: number
  readonly target: { readonly pid: number }
  /** Opens a window or dialog in front. */
  readonly open: (window: WindowSpec) => Promise<void>
  readonly add: (parent: string, element: ElementSpec) => Promise<void>
  /** Changes an element or a window. */
  readonly set: (id: string, change: Partial<Omit<ElementSpec, "children">>) => Promise<void>
  /** Removes an element, or closes a window. */
  readonly remove: (id: string) => Promise<void>
  /** While it is frozen, its trees are `unresponsive`. */
  readonly setFrozen: (isFrozen: boolean) => Promise<void>
  readonly quit: () => Promise<void>
  /** What was pressed so far, by id, or else by title. */
  readonly presses: () => Promise<ReadonlyArray<string>>
  /** Every action that it has received so far. */
  readonly received: () => Promise<ReadonlyArray<Testing.Received>>
}

/** A desktop in memory, with the commands that script it. */
export interface ScriptedDesktop extends Desktop {
  /** Starts an app in front. Give `pid` to reuse one. */
  readonly launch: (app: {
    readonly name: string
    readonly pid?: number | undefined
    readonly windows?: ReadonlyArray<WindowSpec> | undefined
  }) => Promise<ScriptedApp>
  /** Makes an app that does not run until `open` names it, or a file with one of the endings in `opens`. */
  readonly install: (app: {
    readonly name: string
    readonly opens?: ReadonlyArray<string> | undefined
    readonly windows?: ReadonlyArray<WindowSpec> | undefined
  }) => Promise<ScriptedApp>
  readonly setLocked: (isLocked: boolean) => Promise<void>
}

type Handlers = Pick<ElementSpec, "children" | "onAction" | "onPress">

const starting = (handler: () => unknown) => Effect.sync(() => void Promise.resolve().then(handler))

/** The same spec with an effect for each handler. A handler runs on its own, as an app's would. */
const withEffects = <Spec extends Handlers>(
  spec: Spec,
): Omit<Spec, keyof Handlers> & Pick<Testing.ElementSpec, keyof Handlers> => {
  const { children, onAction, onPress, ...rest } = spec
  return {
    ...rest,
    ...(children && { children: children.map(withEffects) }),
    ...("onPress" in spec && { onPress: onPress && starting(onPress) }),
    ...("onAction" in spec && { onAction: onAction && ((received) => starting(() => onAction(received))) }),
  }
}

/**
 * An app's commands run without the connection, so a handler that is still running after the test has closed it does no
 * harm.
 */
const commandsOf = (app: Testing.TestApp): ScriptedApp => ({
  pid: app.pid,
  target: app.target,
  open: (window) => runAlone(app.open(withEffects(window))),
  add: (parent, element) => runAlone(app.add(parent, withEffects(element))),
  set: (id, change) => runAlone(app.set(id, withEffects(change))),
  remove: (id) => runAlone(app.remove(id)),
  setFrozen: (isFrozen) => runAlone(app.setFrozen(isFrozen)),
  quit: () => runAlone(app.quit),
  presses: () => runAlone(app.presses),
  received: () => runAlone(app.received),
})

/**
 * A desktop in memory, for testing code that takes a `Desktop`. It answers by the same rules as a real one, gaps and
 * all, and needs no display.
 *
 * @example
 * ```ts
 * import { scripted, Until } from "deskwait/promise"
 *
 * await using desktop = await scripted()
 * const app = await desktop.launch({ name: "backup", windows: [{ id: "main", title: "Backup" }] })
 * await app.add("main", { role: "button", title: "Start", onPress: () => app.set("main", { title: "Done" }) })
 *
 * await desktop.click({ app: "backup", element: { role: "button", title: "Start" } })
 * await desktop.until(Until.windowAppears({ app: "backup", title: "Done" }))
 * ```
 */
export const scripted = async (options: ScriptedOptions = {}): Promise<ScriptedDesktop> => {
  refuseIfWrong("scripted", options)
  const connection = await open(Testing.TestDesktop.layer({ hints: options.hints ?? true }), options)
  const script = await connection.run(Testing.TestDesktop)
  return {
    ...make(connection),
    launch: async (app) =>
      commandsOf(await runAlone(script.launch({ ...app, windows: app.windows?.map(withEffects) }))),
    install: async (app) =>
      commandsOf(await runAlone(script.install({ ...app, windows: app.windows?.map(withEffects) }))),
    setLocked: (isLocked) => runAlone(script.setLocked(isLocked)),
  }
}

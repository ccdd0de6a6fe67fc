import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { AppFacts, DesktopService, Gap, Hint, WindowFacts } from "../port/index.js"
import * as Model from "./Model.js"
import * as Pictures from "./Pictures.js"

export interface Process {
  readonly pid: number
  readonly name: string
  /** Its children are the windows, front first. Its serial is the start time. */
  readonly root: Model.Node
  readonly presses: Array<string>
  readonly received: Array<Model.Received>
  isFrozen: boolean
}

/** The state that a script changes, and the service that shows it. */
export interface World {
  /** Front first. */
  processes: ReadonlyArray<Process>
  /** What `open` can start, with the endings of the files that each opens. */
  readonly installed: Array<{ readonly process: Process; readonly opens: ReadonlyArray<string> }>
  isLocked: boolean
  readonly listeners: Set<(hint: Hint) => void>
}

/** Changes the world and announces it. `hintOf` may name the element that changed, once the change is made. */
export const change = <A>(world: World, mutate: () => A, hintOf: (result: A) => Hint = () => ({})) =>
  Effect.sync(() => {
    const hint = hintOf(mutate())
    for (const listener of world.listeners) listener(hint)
  })

/** A PNG, in base64. */
const onePixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAACklEQVR4XmMAAQAABQABmzsGegAAAABJRU5ErkJggg=="

const nodeOf = (world: World, { id, pid }: WindowFacts) => {
  const process = world.processes.find((each) => each.pid === pid)
  return { process, window: process?.root.children.find(({ serial }) => serial === id) }
}

const lockGaps = (world: World): ReadonlyArray<Gap> =>
  world.isLocked ? [{ reason: "locked", detail: "the session is locked" }] : []

export const unresponsive = ({ name, pid }: Process): Gap => ({
  reason: "unresponsive",
  detail: `${name} (pid ${pid}) is not responding`,
})

export const desktopOf = (world: World, hints: boolean): DesktopService => {
  const appFacts = ({ name, pid, root }: Process): AppFacts => ({
    pid,
    name,
    ids: [name],
    startedAt: String(root.serial),
    isActive: pid === world.processes[0]?.pid,
  })

  const windowFacts = (process: Process) =>
    process.root.children.map(({ serial, spec }, index): WindowFacts => {
      const owner = process.root.children.find((window) => window.spec.id === spec.dialogOf)?.serial
      return {
        id: serial,
        pid: process.pid,
        title: spec.title,
        bounds: Model.windowBounds,
        isOnScreen: true,
        isMinimized: false,
        isKey: index === 0 && process === world.processes[0],
        dialog: spec.dialogOf === undefined ? undefined : { isModal: true, owner },
      }
    })

  const listed = (keep: (process: Process) => boolean) =>
    Effect.sync(() => ({ value: world.processes.filter(keep).map(appFacts), gaps: [] }))

  const changes: DesktopService["changes"] = ({ kind }) =>
    hints
      ? Stream.asyncPush<Hint>((emit) => {
          const listener = (hint: Hint) => emit.single(kind === "elements" ? hint : {})
          return Effect.acquireRelease(
            Effect.sync(() => world.listeners.add(listener) && listener({})),
            () => Effect.sync(() => world.listeners.delete(listener)),
          )
        })
      : Stream.never

  const shown = (facts: WindowFacts) => {
    const { process, window } = nodeOf(world, facts)
    return { node: window, gaps: [...lockGaps(world), ...(process?.isFrozen ? [unresponsive(process)] : [])] }
  }

  return {
    ready: Effect.void,
    apps: () => listed(() => true),
    processes: (sought) => listed(({ pid }) => !("pid" in sought) || sought.pid === pid),
    windows: (apps) =>
      Effect.sync(() => {
        const meant = world.processes.filter((process) => apps.some(({ pid }) => pid === process.pid))
        return { value: world.isLocked ? [] : meant.flatMap(windowFacts), gaps: lockGaps(world) }
      }),
    tree: (facts, query) =>
      Effect.sync(() => {
        const { gaps, node } = shown(facts)
        return { root: gaps.length === 0 && node !== undefined ? Model.read(node, query) : undefined, gaps }
      }),
    capture: () =>
      Effect.sync(() => ({ value: Uint8Array.from(atob(onePixel), (byte) => byte.charCodeAt(0)), gaps: [] })),
    ...Pictures.of(shown, hints ? changes({ kind: "desktop" }) : undefined),
    changes,
    retain: () => Effect.void,
  }
}

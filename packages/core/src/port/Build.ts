/** Helpers for writing a Desktop of your own, for wrapping one, and for stubbing one in a test. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Desktop, type DesktopService } from "./Desktop.js"
import { DesktopError } from "./DesktopError.js"

/** The reads that no backend can do without. */
export type DesktopEssentials = Pick<DesktopService, "apps" | "tree" | "windows">

/** Copies a Desktop into a plain object. Spreading a class's instance would lose its methods and their `this`. */
const bound = (desktop: DesktopService): DesktopService => ({
  ready: desktop.ready,
  apps: (withinMs) => desktop.apps(withinMs),
  processes: (sought, withinMs) => desktop.processes(sought, withinMs),
  windows: (apps, withinMs, query) => desktop.windows(apps, withinMs, query),
  tree: (window, query) => desktop.tree(window, query),
  capture: (window, withinMs) => desktop.capture(window, withinMs),
  camera: desktop.camera?.bind(desktop),
  recognize: desktop.recognize?.bind(desktop),
  changes: (topic) => desktop.changes(topic),
  idleMs: desktop.idleMs?.bind(desktop),
  retain: (refs) => desktop.retain(refs),
})

/**
 * A Desktop from its three essential reads. Unless you give more, it is always ready, its processes are its apps, it
 * takes no pictures, its refs never expire, and it announces no change, so that waits look on their schedule.
 *
 * @example
 * ```ts
 * import { Desktop, makeDesktop } from "deskwait/unstable/port"
 * import { Effect, Layer } from "effect"
 *
 * const kiosk = { pid: 1, startedAt: "boot", name: "kiosk", ids: [], isActive: true }
 * const desktop = makeDesktop({
 *   apps: () => Effect.succeed({ value: [kiosk], gaps: [] }),
 *   windows: () => Effect.succeed({ value: [], gaps: [] }),
 *   tree: () => Effect.succeed({ root: undefined, gaps: [{ reason: "no_accessibility", detail: "it has no tree" }] }),
 * })
 * const layer = Layer.succeed(Desktop, desktop)
 * ```
 */
export const makeDesktop = (reads: DesktopEssentials & Partial<DesktopService>): DesktopService => ({
  ready: Effect.void,
  processes: (_, withinMs) => reads.apps(withinMs),
  capture: () =>
    Effect.succeed({
      value: undefined,
      gaps: [{ reason: "incomplete_read", detail: "this desktop takes no pictures" }],
    }),
  changes: () => Stream.never,
  retain: () => Effect.void,
  ...reads,
})

/**
 * A Desktop for a test, with only the reads that the test needs. A read that was left out fails with an error that says
 * so, because an empty answer would be taken as proof that something is gone.
 *
 * @example
 * ```ts
 * import { Until, wait } from "deskwait"
 * import { stubDesktop } from "deskwait/unstable/port"
 * import { Effect } from "effect"
 *
 * const noApps = stubDesktop({ apps: () => Effect.succeed({ value: [], gaps: [] }) })
 * await Effect.runPromise(wait(Until.appQuit({ app: "mousepad" })).pipe(Effect.provide(noApps)))
 * ```
 */
export const stubDesktop = (reads: Partial<DesktopService> = {}): Layer.Layer<Desktop> => {
  const missing = (name: keyof DesktopEssentials) => () =>
    new DesktopError({
      reason: "desktop_unavailable",
      message: `This stub of the Desktop has no \`${name}\`. Give one to stubDesktop.`,
    })
  return Layer.succeed(
    Desktop,
    makeDesktop({ apps: missing("apps"), windows: missing("windows"), tree: missing("tree"), ...reads }),
  )
}

/**
 * A layer over another Desktop, with some of its methods replaced: to record them, slow them down or make them fail.
 *
 * @example
 * ```ts
 * import { TestDesktop } from "deskwait/testing"
 * import { type Tree, wrapDesktop } from "deskwait/unstable/port"
 * import { Effect, Layer } from "effect"
 *
 * const trees: Array<Tree> = []
 * const recording = wrapDesktop((desktop) => ({
 *   tree: (window, query) => Effect.tap(desktop.tree(window, query), (tree) => trees.push(tree)),
 * }))
 * const layer = Layer.provideMerge(recording, TestDesktop.layer())
 * ```
 */
export const wrapDesktop = (
  replace: (desktop: DesktopService) => Partial<DesktopService>,
): Layer.Layer<Desktop, never, Desktop> =>
  Layer.effect(
    Desktop,
    Effect.map(Desktop, (desktop) => ({ ...bound(desktop), ...replace(desktop) })),
  )

/** One probe's access to pictures: a camera on each window that it looks at, and a hint whenever one is repainted. */
import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import * as Port from "../desktop/Port.js"
import * as Reader from "../desktop/Reader.js"
import type { Container } from "../locate/Search.js"
import { type Bounds, Box, type Camera, type Gap, type WindowFacts, type WindowPicture } from "../port/index.js"
import * as Moment from "../wait/Moment.js"
import type { Look, Probe, Signal } from "../wait/Probe.js"
import * as Areas from "./Areas.js"
import * as Pictures from "./Pictures.js"

/** What one look saw of a window or a scope. */
export interface Sight {
  readonly container: Container
  /** Undefined when none of it can be seen. */
  readonly picture: WindowPicture | undefined
  readonly gaps: ReadonlyArray<Gap>
  /** When the picture had been taken. */
  readonly at: number
  /** Where a box in the picture lies on the screen. */
  readonly onScreen: (box: Bounds) => Bounds
  /** When to poll again. It is set only if no hint would announce a change. */
  readonly lookAgainAt: number | undefined
}

interface OpenCamera {
  readonly camera: Camera
  readonly scope: Scope.CloseableScope
  /** The part of the window's picture that was last looked at, if it was not all of it. */
  part?: Bounds | undefined
}

const pollMs = 200

const blind: Camera = {
  take: () =>
    Effect.succeed({ value: undefined, gaps: [{ reason: "incomplete_read", detail: "this desktop has no camera" }] }),
}

export const open = (reader: Reader.Reader) =>
  Effect.gen(function* () {
    const desktop = yield* Port.desktop
    const outer = yield* Effect.scope
    const areaOf = Areas.make(reader)
    const cameras = new Map<number, OpenCamera>()
    let listener: ((signal: Signal) => void) | undefined
    let latest: Signal | undefined

    const hintFrom = (opened: OpenCamera) => (box: Bounds | undefined) =>
      Effect.map(Moment.now, (at) => {
        if (box && opened.part && !Box.overlap(box, opened.part)) return
        latest = { at, about: "trees" }
        listener?.(latest)
      })

    const cameraOn = (window: WindowFacts) =>
      Effect.gen(function* () {
        const known = cameras.get(window.id)
        if (known !== undefined) return known
        const scope = yield* Scope.fork(outer, ExecutionStrategy.sequential)
        const opened: OpenCamera = {
          scope,
          camera: desktop.camera ? yield* Scope.extend(desktop.camera(window), scope) : blind,
        }
        cameras.set(window.id, opened)
        yield* Effect.forkIn(Stream.runForEach(opened.camera.repaints ?? Stream.empty, hintFrom(opened)), scope)
        return opened
      })

    const seeOne = (look: Look, container: Container) =>
      Effect.gen(function* () {
        const { root, window } = container
        const opened = yield* cameraOn(window)
        const area = root === undefined ? undefined : yield* areaOf(look, container, root)
        const began = yield* Moment.millis
        const taken = yield* opened.camera.take(window, Math.max(1, Math.round(Reader.endOfReads(look) - began)))
        const at = yield* Moment.millis

        const whole = taken.value
        const scale = whole?.scale ?? 1
        const part = whole && area?.value && Box.overlap(Box.scaled(area.value, scale), Box.ofSize(whole))
        opened.part = part
        const picture = area === undefined ? whole : whole && part && Pictures.crop(whole, part)
        const areaGaps = whole && area?.value && !part ? Areas.outOfView.gaps : (area?.gaps ?? [])
        const gaps = [...taken.gaps, ...areaGaps, ...(picture?.hidden ?? [])]
        const corner = {
          x: (window.bounds?.x ?? 0) + (area?.value ? Math.max(0, area.value.x) : 0),
          y: (window.bounds?.y ?? 0) + (area?.value ? Math.max(0, area.value.y) : 0),
        }
        return {
          container,
          picture: picture && Pictures.showsAnything(picture) ? picture : undefined,
          gaps,
          at,
          onScreen: (box) => Box.relativeTo({ x: -corner.x, y: -corner.y }, Box.scaled(box, 1 / scale)),
          lookAgainAt: opened.camera.repaints && gaps.length === 0 ? undefined : at + Math.max(pollMs, at - began),
        } satisfies Sight
      })

    return {
      /** Takes a picture of each container, and closes the cameras on all other windows. */
      see: (look: Look, containers: ReadonlyArray<Container>) =>
        Effect.gen(function* () {
          for (const [id, { scope }] of cameras) {
            if (containers.some(({ window }) => window.id === id)) continue
            cameras.delete(id)
            yield* Scope.close(scope, Exit.void)
          }
          return (yield* Effect.forEach(containers, (container) => seeOne(look, container))) as ReadonlyArray<Sight>
        }),
      /** Makes a probe's `listen`, which passes on repaints as well as the hints of `others`. */
      listenWith:
        <R>(others: Probe<unknown, unknown, R>["listen"]): Probe<unknown, unknown, R>["listen"] =>
        (notify) =>
          Effect.suspend(() => {
            listener = notify
            // Listening starts after the first look, and the window may have been drawn in since.
            if (latest !== undefined) notify(latest)
            return others(notify)
          }),
    }
  })

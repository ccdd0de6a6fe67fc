/**
 * GNOME Shell tells no program about windows. But its own accessibility tree has an object for each one, with its box
 * and whether it is drawn, though with no title and no process. Those are matched to the apps' frames by size.
 */
import type { Bounds } from "deskwait/port"
import { CallBatch } from "../atspi/CallBatch.js"
import type { Frame } from "../atspi/Frames.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, Component, type Reference } from "../atspi/Protocol.js"
import type { Deadline } from "../io/Deadline.js"
import { windowGroup } from "../toolkits/Shell.js"
import { isOnlyOneInUse } from "./GnomeWorkspaces.js"

export interface Surface {
  /** With the window's shadow, in the screen's pixels. */
  readonly box: Bounds
  /** It is minimized or on another workspace. The shell's tree does not say which. */
  readonly isHidden: boolean
}

export interface Stage {
  readonly surfaces: ReadonlyArray<Surface>
  readonly screen: Bounds
  /** No other workspace has windows, so those that are hidden are minimized. */
  readonly hidesOnlyMinimized: boolean
}

const answerWithinMs = 1_000

const places = new WeakMap<Peer, { readonly screen: Reference; readonly group: Reference }>()

const firstChild = async (calls: CallBatch, at: Reference | undefined) =>
  at && (await calls.ask(at, Accessible.children))?.[0]

const findGroup = async (calls: CallBatch) => {
  const screen = await firstChild(calls, await firstChild(calls, calls.peer.root))
  const layers = (screen && (await calls.ask(screen, Accessible.children))) ?? []
  const names = await Promise.all(layers.map((at) => calls.ask(at, Accessible.name)))
  const group = layers[names.indexOf(windowGroup)]
  return screen && group && { screen, group }
}

/** The native windows and popups. Undefined if the shell did not answer, or has another tree than GNOME 48. */
export const read = (shell: Peer, deadline: Deadline) =>
  CallBatch.run(shell, deadline.atMost(answerWithinMs), async (calls): Promise<Stage | undefined> => {
    const place = places.get(shell) ?? (await findGroup(calls))
    if (place === undefined) return undefined
    places.set(shell, place)
    const [screen, actors] = await Promise.all([
      calls.ask(place.screen, Component.inWindow),
      calls.ask(place.group, Accessible.children),
    ])
    const surfaces = (actors ?? []).map(async (at) => {
      const [name, states, box] = await Promise.all([
        calls.ask(at, Accessible.name),
        calls.ask(at, Accessible.states),
        calls.ask(at, Component.inWindow),
      ])
      return name === "Wayland window" && states && box ? [{ box, isHidden: !states.has("visible") }] : []
    })
    const found = (await Promise.all(surfaces)).flat()
    const hidesOnlyMinimized = found.some(({ isHidden }) => isHidden) && (await isOnlyOneInUse(calls, place.screen))
    return screen && actors && calls.gap === undefined ? { surfaces: found, screen, hidesOnlyMinimized } : undefined
  })

/**
 * The margins that toolkits draw round a frame, each as left, top, added width and added height. The first, no margin,
 * fits most maximized windows, and GTK 3 and Chromium, whose frames include their shadows. The others were measured on
 * libadwaita 1.7, plain GTK 4.18, Qt 6.8, a maximized Qt 6.8 and Firefox. A window with any other margin matches no
 * surface, and so has no bounds.
 */
const margins = [
  [0, 0, 0, 0],
  [61, 55, 122, 122],
  [14, 12, 28, 29],
  [11, 49, 22, 60],
  [0, 38, 0, 38],
  [26, 23, 52, 52],
] as const

const scales = [1, 2, 3]

/** The surfaces that could be this frame's, each with the frame's own box on it. */
export const candidates = ({ extents }: Frame, { surfaces }: Pick<Stage, "surfaces">) =>
  surfaces.flatMap((surface) =>
    scales.flatMap((scale) =>
      margins.flatMap(([left, top, wider, taller]) => {
        const { box } = surface
        const [width, height] = [(extents?.width ?? 0) * scale, (extents?.height ?? 0) * scale]
        const fits = width > 0 && box.width === width + wider * scale && box.height === height + taller * scale
        return fits
          ? [{ bounds: { x: box.x + left * scale, y: box.y + top * scale, width, height }, scale, surface }]
          : []
      }),
    ),
  )

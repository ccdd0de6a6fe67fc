/** What GNOME Shell's own accessibility tree tells input: what lies at a point, and which keyboard layout is in use. */
import type { Bounds } from "deskwait/port"
import type { CallBatch } from "../../../atspi/CallBatch.js"
import * as NativeRole from "../../../atspi/NativeRole.js"
import { Accessible, Component, type Reference } from "../../../atspi/Protocol.js"
import { windowGroup } from "../../../toolkits/Shell.js"
import { holds, type Point } from "../../Point.js"

interface Actor {
  readonly at: Reference
  readonly name: string
  readonly box: Bounds
  readonly isShowing: boolean
  /** Clutter calls an actor enabled if it takes the pointer's events. */
  readonly takesInput: boolean
}

const popupGroup = "Top window group"
/** The layer that holds what follows the pointer, such as a thing that is being dragged. */
const cursorGroup = "Feedback group"
const deepest = 8

const actorsIn = async (calls: CallBatch, parent: Reference | undefined) => {
  const children = (parent && (await calls.ask(parent, Accessible.children))) ?? []
  const read = children.map(async (at): Promise<Array<Actor>> => {
    const [name = "", states, box] = await Promise.all([
      calls.ask(at, Accessible.name),
      calls.ask(at, Accessible.states),
      calls.ask(at, Component.inWindow),
    ])
    return states && box ? [{ at, name, box, isShowing: states.has("showing"), takesInput: states.has("enabled") }] : []
  })
  return (await Promise.all(read)).flat()
}

const layersOf = async (calls: CallBatch) => {
  const [stage] = (await calls.ask(calls.peer.root, Accessible.children)) ?? []
  const [screen] = await actorsIn(calls, stage)
  return { screen: screen?.box, layers: (await actorsIn(calls, screen?.at)).filter(({ isShowing }) => isShowing) }
}

/**
 * Whether an actor, or one inside it, takes a click at a point. An actor's box rules out its children, unless the actor
 * has no size or is a whole layer, whose box says nothing of what it holds.
 */
const takesClick = async (calls: CallBatch, actor: Actor, point: Point, depth = 0): Promise<boolean> => {
  const isInside = holds(actor.box, point)
  if (!actor.isShowing || (!isInside && actor.box.width > 0 && depth > 0) || depth === deepest) return false
  if (isInside && actor.takesInput) return true
  const inner = await actorsIn(calls, actor.at)
  return (await Promise.all(inner.map((each) => takesClick(calls, each, point, depth + 1)))).includes(true)
}

/** The boxes of the windows and popups on the screen, front first, and whether the shell itself takes a click at a point. */
export const read = async (calls: CallBatch) => {
  const { layers, screen } = await layersOf(calls)
  const groups = layers.filter(({ name }) => name === windowGroup || name === popupGroup)
  const actors = (await Promise.all(groups.map(({ at }) => actorsIn(calls, at)))).flat()
  const own = layers.filter((layer) => !groups.includes(layer) && layer.name !== cursorGroup)
  if (screen === undefined) return undefined
  const isShellAt = async (point: Point) =>
    (await Promise.all(own.map((layer) => takesClick(calls, layer, point)))).includes(true)
  return {
    screen,
    windows: actors.filter(({ isShowing, name }) => isShowing && name.endsWith(" window")).reverse(),
    isShellAt,
    /** The shell's dialogs and its overview cover the screen, and take all input while they are there. */
    isShellModal: () => isShellAt({ x: screen.x + screen.width / 2, y: screen.y + screen.height / 2 }),
  }
}

/** How far the row of labels lies below the top bar's layer. */
const indicatorDepth = 5

/** The top bar has a label for each of the user's input sources, in their order, and shows just the one in use. */
export const findIndicator = async (calls: CallBatch, count: number) => {
  let level = (await layersOf(calls)).layers.filter(({ name }) => name === "")
  for (let depth = 0; depth < indicatorDepth; depth++)
    level = (await Promise.all(level.map(({ at }) => actorsIn(calls, at)))).flat().filter(({ isShowing }) => isShowing)
  for (const { at } of level) {
    const labels = await actorsIn(calls, at)
    const roles = await Promise.all(labels.map((label) => calls.ask(label.at, Accessible.role)))
    const areLabels = roles.length === count && roles.every((role) => NativeRole.nameOf(role ?? 0) === "label")
    if (areLabels && labels.filter(({ isShowing }) => isShowing).length === 1) return at
  }
  return undefined
}

export const sourceInUse = async (calls: CallBatch, indicator: Reference) =>
  (await actorsIn(calls, indicator)).findIndex(({ isShowing }) => isShowing)

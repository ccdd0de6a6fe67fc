/**
 * In GTK 4.22 a spinner is a progress bar with no value. In 4.18 and before it has no role and no name, and looks like
 * any other widget with nothing inside.
 */
import type { Bounds } from "deskwait/port"
import { Accessible, Component } from "../../atspi/Protocol.js"
import * as Boxes from "../../node/Boxes.js"
import type { Node } from "../../node/Node.js"
import { type Roles, seeks, type Visit } from "../../node/Toolkit.js"
import * as Unpublished from "../../node/Unpublished.js"

const drawnParts: Roles = [
  "scroll_bar",
  "slider",
  "progress_bar",
  "check_box",
  "radio_button",
  "switch",
  "combo_box",
  "menu_item",
]
const smallestSide = 12
/** A GtkSpinner turns once a second, so it turns by several degrees in this time. */
const betweenSamplesMs = 25
const mostSamples = 6

const nameless = {
  ...Unpublished.gap("no_accessibility", "this version of GTK does not publish the name of a spinner"),
  hides: "title",
} as const

/**
 * Whether a node is a bare widget that could be a sought spinner. The arrow of a menu button and the knob of a slider
 * are bare widgets too, so the parts of such controls are ruled out.
 */
const isCandidate = (node: Node, { query }: Visit) => {
  const { count, native, role } = node
  return (
    query.roles?.includes("spinner") === true &&
    role === "group" &&
    native !== "grouping" &&
    count === 0 &&
    !node.hasDirection &&
    !node.above((each) => drawnParts.includes(each.role) || (each.states.has("hasPopup") && each.count === 1))
  )
}

const isTooSmall = (box: Bounds | undefined) => box !== undefined && Math.min(box.width, box.height) < smallestSide

/** A GtkSpinner is turned by a transform, so while it spins its box keeps changing in both directions. */
export const isTurning = async (node: Node, { calls }: Visit) => {
  let last = await Boxes.of(node, calls)
  let changes = 0
  for (let sample = 1; sample < mostSamples && changes < 2 && last && !isTooSmall(last); sample++) {
    if (!(await calls.deadline.pause(betweenSamplesMs))) break
    const box = await calls.ask(node.at, Component.inWindow)
    if (box && box.width !== last.width && box.height !== last.height) changes++
    last = box
  }
  return changes === 2
}

export const ifValueless = ({ at, native }: Node, visit: Visit) =>
  native === "progress bar" && seeks(visit, "spinner", "progress_bar")
    ? visit.calls
        .ask(at, Accessible.interfaces)
        .then((all) => (all?.includes("Value") ? undefined : ("spinner" as const)))
    : undefined

/**
 * Recognises a GtkSpinner. GTK 4.8 names a widget after its class, and in later versions the spinner has to be seen
 * turning.
 */
export const role = (node: Node, visit: Visit) => {
  if (!isCandidate(node, visit)) return undefined
  return visit.calls.ask(node.at, Accessible.name).then(async (name) => {
    if (name === "") node.shortfalls.push(nameless)
    return name === "GtkSpinner" || (!name?.startsWith("Gtk") && (await isTurning(node, visit)))
      ? ("spinner" as const)
      : undefined
  })
}

/**
 * An AdwSpinner animates inside a fixed box, so any bare widget may be one, unless it is tiny or is named after one of
 * GTK's own classes.
 */
export const mayBe = (node: Node, visit: Visit) => {
  if (!isCandidate(node, visit)) return undefined
  return Promise.all([Boxes.of(node, visit.calls), visit.calls.ask(node.at, Accessible.name)]).then(
    ([box, name]): Roles | undefined => (isTooSmall(box) || name?.startsWith("Gtk") ? undefined : ["spinner"]),
  )
}

/** Qt Quick's controls say less about themselves than Qt's widgets do. */

import type { CallBatch } from "../../atspi/CallBatch.js"
import * as NativeRole from "../../atspi/NativeRole.js"
import { Accessible } from "../../atspi/Protocol.js"
import { keep } from "../../node/Keep.js"
import type { Node } from "../../node/Node.js"
import { type Reader, seeks, type Toolkit, type Visit } from "../../node/Toolkit.js"
import * as Unpublished from "../../node/Unpublished.js"
import * as Values from "../../node/Values.js"

const quickId = /_QML|QQuick/

/**
 * Whether an object can only be a widget, and so all that it holds too. A frame inside a window is a dock. A window of
 * Qt Quick is always a frame, and never says that it is resizable.
 */
const holdsWidgets = ({ isManaged, native, parent, states }: Node) =>
  isManaged ||
  /^(filler|menu bar|popup menu|tool bar)$/.test(native) ||
  (parent === undefined ? native === "dialog" || states.has("resizable") : native === "frame")

/**
 * Whether a node belongs to Qt Quick rather than to the widgets. In Qt 6 its id tells, as it is made of its ancestors'
 * types. Qt 5 has no ids, so there a node counts as Qt Quick's unless it lies in something that only widgets have.
 */
export const isQuick = async (node: Node, calls: CallBatch) => {
  const id = await calls.ask(node.at, Accessible.id)
  return id ? quickId.test(id) : !holdsWidgets(node) && !node.above(holdsWidgets)
}

/** Qt 6 ends an id with the item's QML type, unless the item has a name of its own. */
const typeOf = async ({ at }: Node, { calls }: Visit) =>
  /(\w+?)_QML(?:TYPE)?_\d+$/.exec((await calls.ask(at, Accessible.id)) ?? "")?.[1]

export const role: NonNullable<Toolkit["role"]> = (node, visit) => {
  if (node.role === "text_field" && seeks(visit, "text_area")) {
    return typeOf(node, visit).then((type) => (type?.startsWith("TextArea") ? "text_area" : undefined))
  }
  if (node.role === "check_box" && seeks(visit, "switch")) {
    return typeOf(node, visit).then((type) => (type?.startsWith("Switch") ? "switch" : undefined))
  }
  return undefined
}

/**
 * A TextArea does not say that it has several lines, so a text field may be one. A widget, known by its EditableText
 * interface, and an item of the type TextField are ruled out.
 */
export const mayBe: NonNullable<Toolkit["mayBe"]> = (node, visit) => {
  if (node.role !== "text_field" || !seeks(visit, "text_area")) return undefined
  return Promise.all([visit.calls.ask(node.at, Accessible.interfaces), typeOf(node, visit)]).then(
    ([interfaces, type]) =>
      interfaces?.includes("EditableText") || type?.startsWith("TextField") ? undefined : ["text_area"],
  )
}

/**
 * Reads a ComboBox's choice from the field inside it. The box's own name is its choice too, but only until the app
 * gives it a name.
 */
const choice: Reader = async (node, visit) => {
  const { calls, texts } = visit
  const at = await calls.ask(node.at, Accessible.childAt(0))
  const isField = at?.owner && (await NativeRole.ask(calls, at)) === "text"
  return isField
    ? keep(node, "value", await texts.long({ at, toolkit: node.toolkit }), visit)
    : Values.read(node, visit)
}

/** Reads a value, and adds a gap for Qt Quick's ProgressBar, which never publishes one. */
export const value: Reader = async (node, visit) => {
  if (node.role === "combo_box") return choice(node, visit)
  const isAlive = await Values.read(node, visit)
  // The bar does not draw its value as text, so only a search by role gets the gap, and a read of all text does not.
  const isMissed = node.role === "progress_bar" && node.details.value === undefined && visit.query.roles !== undefined
  if (isMissed && !(await visit.calls.ask(node.at, Accessible.interfaces))?.includes("Value")) {
    const gap = Unpublished.gap("no_accessibility", "Qt Quick does not publish the value of a progress bar")
    node.shortfalls.push({ ...gap, hides: "value" })
  }
  return isAlive
}

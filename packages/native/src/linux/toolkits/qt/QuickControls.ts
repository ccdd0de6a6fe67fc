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

/** Qt 6 gives each object an id made of its ancestors' types. In Qt 5, only widgets are wrapped in fillers. */
export const isQuick = async (node: Node, calls: CallBatch) => {
  const id = await calls.ask(node.at, Accessible.id)
  return id ? quickId.test(id) : !node.above(({ native }) => /^(filler|menu bar|popup menu|tool bar)$/.test(native))
}

/** Qt 6 ends an id with the item's QML type, unless the item has a name of its own. */
const typeOf = async ({ at }: Node, { calls }: Visit) =>
  /(\w+?)_QML(?:TYPE)?_\d+$/.exec((await calls.ask(at, Accessible.id)) ?? "")?.[1]

export const role: Toolkit["role"] = (node, visit) => {
  if (node.role === "text_field" && seeks(visit, "text_area")) {
    return typeOf(node, visit).then((type) => (type?.startsWith("TextArea") ? "text_area" : undefined))
  }
  if (node.role === "check_box" && seeks(visit, "switch")) {
    return typeOf(node, visit).then((type) => (type?.startsWith("Switch") ? "switch" : undefined))
  }
  return undefined
}

/** A TextArea does not say that it has several lines. A widget would, and unlike a TextArea it can be edited by a call. */
export const mayBe: NonNullable<Toolkit["mayBe"]> = (node, visit) => {
  if (node.role !== "text_field" || !seeks(visit, "text_area")) return undefined
  return Promise.all([visit.calls.ask(node.at, Accessible.interfaces), typeOf(node, visit)]).then(
    ([interfaces, type]) =>
      interfaces?.includes("EditableText") || type?.startsWith("TextField") ? undefined : ["text_area"],
  )
}

/** A ComboBox is named after its choice only until the app names it, but the field in it always holds that. */
const choice: Reader = async (node, visit) => {
  const { calls, texts } = visit
  const at = await calls.ask(node.at, Accessible.childAt(0))
  const isField = at?.owner && NativeRole.nameOf((await calls.ask(at, Accessible.role)) ?? 0) === "text"
  return isField
    ? keep(node, "value", await texts.long({ at, toolkit: node.toolkit }), visit)
    : Values.read(node, visit)
}

/** A ProgressBar has no value to read, whether or not it shows one. */
export const value: Reader = async (node, visit) => {
  if (node.role === "combo_box") return choice(node, visit)
  const isAlive = await Values.read(node, visit)
  // The value is not drawn as text, so it is missed only by a search for the bar itself.
  const isMissed = node.role === "progress_bar" && node.details.value === undefined && visit.query.roles !== undefined
  if (isMissed && !(await visit.calls.ask(node.at, Accessible.interfaces))?.includes("Value")) {
    const gap = Unpublished.gap("no_accessibility", "Qt Quick does not publish the value of a progress bar")
    node.shortfalls.push({ ...gap, hides: "value" })
  }
  return isAlive
}

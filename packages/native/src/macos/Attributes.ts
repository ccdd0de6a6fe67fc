/** Which AX attributes a query needs. They all travel in one call an element. */
import { type Field, Role, readLimits, type TreeQuery, type WindowFacts } from "deskwait/port"
import * as Arr from "effect/Array"
import type * as Protocol from "./Protocol.js"

export const isFilePanel = (identifier: unknown) => identifier === "open-panel" || identifier === "save-panel"

/** Their AXValue is 0, 1, or 2 for mixed. */
export const checkable: ReadonlyArray<Role.Role> = ["check_box", "switch", "toggle_button", "radio_button"]
export const editable: ReadonlyArray<Role.Role> = ["text_field", "text_area"]
/** Others may have an AXValue too, but not one that a person reads: a heading's is its level. */
export const valued: ReadonlyArray<Role.Role> = [
  ...editable,
  "combo_box",
  "progress_bar",
  "slider",
  "spin_button",
  "cell",
  "unknown",
]

export const ofStates = ["AXEnabled", "AXFocused", "AXSelected", "AXExpanded", "AXElementBusy"]

export const ofField: Record<Field, ReadonlyArray<string>> = {
  title: ["AXTitle", "AXDescription", "AXTitleUIElement", "AXPlaceholderValue"],
  description: ["AXDescription"],
  // AXValue is asked by role.
  value: [],
  identifier: ["AXIdentifier", "AXDOMIdentifier"],
  bounds: ["AXPosition", "AXSize"],
}

/** An item of a list is a group like any other. */
const nativeNames = (role: Role.Role) => (role === "list_item" ? ["AXGroup"] : Role.nativeNames(role).ax)

type Extra = readonly [roles: ReadonlyArray<Role.Role>, attributes: ReadonlyArray<string>]

/** These say where a tree has gaps, so they are read whatever is sought. */
const always: ReadonlyArray<Extra> = [
  [["window"], ["AXTitleUIElement"]],
  [["dialog"], ["AXModal"]],
  [["table", "tree"], ["AXARIARowCount"]],
]

const whenSought = (fields: ReadonlyArray<Field>): ReadonlyArray<Extra> => [
  [["window", "dialog"], fields.includes("value") ? ["AXIdentifier", "AXDefaultButton"] : []],
  [[...checkable, "tab"], ["AXValue"]],
  [["menu_item"], ["AXMenuItemMarkChar"]],
  [["tree_item"], ["AXDisclosing"]],
  [["static_text"], fields.includes("title") || fields.includes("value") ? ["AXValue"] : []],
  [valued, fields.includes("value") ? ["AXValue"] : []],
  [["progress_bar"], fields.includes("value") ? ["AXMinValue", "AXMaxValue"] : []],
]

export const query = (window: WindowFacts, { fields, roles, ...options }: TreeQuery): Protocol.TreeQuery => {
  const extras: Record<string, ReadonlyArray<string>> = { AXDisclosureTriangle: ["AXValue"] }
  // The root is described whatever its role.
  const isSought = (role: Role.Role) => roles === undefined || options.rootOnly || roles.includes(role)
  const sought = whenSought(fields).map(([owners, attributes]): Extra => [owners.filter(isSought), attributes])
  for (const [owners, attributes] of [...always, ...sought]) {
    for (const name of owners.flatMap(nativeNames)) extras[name] = Arr.union(extras[name] ?? [], attributes)
  }
  return {
    window: window.id,
    root: options.root,
    sought: roles?.flatMap(nativeNames),
    attributes: Arr.dedupe([...ofStates, ...fields.flatMap((field) => ofField[field])]),
    extras,
    // Their parts are arrows and tab stops, which would cost a call each.
    skipBelow: ["AXScrollBar", "AXRuler"],
    rootOnly: options.rootOnly === true,
    closedMenus: options.closedMenus === true,
    enableWeb: options.enableWeb === true,
    limits: readLimits,
  }
}

/** Which AX attributes a query needs. They all travel in one call an element. */
import { type Field, type Role, readLimits, type TreeQuery, type WindowFacts } from "deskwait/port"
import * as Arr from "effect/Array"
import type * as Protocol from "./Protocol.js"
import { headerLists, nativeNames } from "./Roles.js"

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

type Extra = readonly [roles: ReadonlyArray<Role.Role>, attributes: ReadonlyArray<string>]

/** These say where a tree has gaps, so they are read whatever is sought. */
const always: ReadonlyArray<Extra> = [
  [["window"], ["AXTitleUIElement", "AXProxy"]],
  [["document"], ["AXLoaded", "AXElementBusy"]],
  [["scroll_bar"], ["AXEnabled"]],
  [["image"], ["AXTitle", "AXDescription", ...ofField.bounds]],
  [["menu"], ["AXTitle", ...ofField.bounds]],
  [["dialog"], ["AXModal"]],
  [
    ["table", "tree"],
    ["AXARIARowCount", ...Object.values(headerLists)],
  ],
]

const whenSought = (fields: ReadonlyArray<Field>): ReadonlyArray<Extra> => [
  [["window", "dialog"], fields.includes("value") ? ["AXIdentifier", "AXDefaultButton"] : []],
  [[...checkable, "tab"], ["AXValue"]],
  [["menu_item"], ["AXMenuItemMarkChar"]],
  [["tree_item", "row"], ["AXDisclosing"]],
  [["spinner"], ["AXValue"]],
  [["static_text"], fields.includes("title") || fields.includes("value") ? ["AXValue"] : []],
  [valued, fields.includes("value") ? ["AXValue"] : []],
  [["progress_bar"], fields.includes("value") ? ["AXMinValue", "AXMaxValue"] : []],
]

const ofMenus: ReadonlyArray<Role.Role> = ["menu_bar", "menu"]

export const query = (
  window: WindowFacts,
  { fields, roles, ...options }: TreeQuery,
  listed: ReadonlyArray<number> = [window.id],
): Protocol.TreeQuery => {
  const extras: Record<string, ReadonlyArray<string>> = { AXDisclosureTriangle: ["AXValue"] }
  // A page's options are texts, and the root is described whatever its role.
  const needed = roles?.includes("list_item") ? [...roles, "static_text"] : roles
  const isSought = (role: Role.Role) => needed === undefined || options.rootOnly || needed.includes(role)
  const sought = whenSought(fields).map(([owners, attributes]): Extra => [owners.filter(isSought), attributes])
  for (const [owners, attributes] of [...always, ...sought]) {
    for (const name of owners.flatMap(nativeNames)) extras[name] = Arr.union(extras[name] ?? [], attributes)
  }
  return {
    window: window.id,
    root: options.root,
    // An element of an unknown role can have any native one.
    sought: roles?.includes("unknown") ? undefined : roles?.flatMap(nativeNames),
    attributes: Arr.dedupe([...ofStates, ...fields.flatMap((field) => ofField[field])]),
    // The audit goes by boxes.
    outsidePages: options.rootOnly ? [] : ofField.bounds,
    extras,
    // Their parts are arrows and tab stops, which would cost a call each.
    skipBelow: ["AXScrollBar", "AXRuler"],
    rootOnly: options.rootOnly === true,
    closedMenus: options.closedMenus === true,
    menuBar: roles?.some((role) => ofMenus.includes(role)) === true,
    listed,
    enableWeb: options.enableWeb === true,
    limits: readLimits,
  }
}

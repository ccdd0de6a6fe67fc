/** Chooses the AX attributes that a query needs. The helper fetches an element's attributes together, in one call. */
import { type Field, type Role, readLimits, type TreeQuery, type WindowFacts } from "deskwait/port"
import * as Arr from "effect/Array"
import type * as Protocol from "./Protocol.js"
import { headerLists, nativeNames } from "./Roles.js"

export const isFilePanel = (identifier: unknown) => identifier === "open-panel" || identifier === "save-panel"

/** The roles whose AXValue is a state: 0 for off, 1 for on, or 2 for mixed. */
export const checkable: ReadonlyArray<Role.Role> = ["check_box", "switch", "toggle_button", "radio_button"]
export const editable: ReadonlyArray<Role.Role> = ["text_field", "text_area"]
/**
 * The roles whose AXValue is the value that a person reads. Other roles may use it for something else: a heading's
 * AXValue is its level.
 */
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
  // AXValue is requested only for certain roles, in `whenSought`.
  value: [],
  identifier: ["AXIdentifier", "AXDOMIdentifier"],
  bounds: ["AXPosition", "AXSize"],
}

/** More attributes to read from the elements that have one of these roles. */
type Extra = readonly [roles: ReadonlyArray<Role.Role>, attributes: ReadonlyArray<string>]

/** These attributes show where a tree has gaps, so every query reads them. */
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

/** These attributes only fill in an element's value and states, so they are read only for the roles that are sought. */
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

/** Translates core's query into the helper's. `listed` has the ids of all the windows of the app. */
export const query = (
  window: WindowFacts,
  { fields, roles, ...options }: TreeQuery,
  listed: ReadonlyArray<number> = [window.id],
): Protocol.TreeQuery => {
  const extras: Record<string, ReadonlyArray<string>> = { AXDisclosureTriangle: ["AXValue"] }
  // The options of a web page's list are AXStaticText, so a search for list items needs the attributes of texts too. A
  // query for the root alone describes the root whatever its role.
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
    // The audit needs the bounds of every native element, to find areas that are drawn but not published.
    outsidePages: options.rootOnly ? [] : ofField.bounds,
    extras,
    // The children of a scroll bar or a ruler are only arrows and tab stops, which would cost a call each.
    skipBelow: ["AXScrollBar", "AXRuler"],
    rootOnly: options.rootOnly === true,
    closedMenus: options.closedMenus === true,
    menuBar: roles?.some((role) => ofMenus.includes(role)) === true,
    listed,
    enableWeb: options.enableWeb === true,
    limits: readLimits,
  }
}

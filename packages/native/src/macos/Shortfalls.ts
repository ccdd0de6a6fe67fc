/** Adds a gap wherever a tree does not account for its window, by core's audit and by rules that only a Mac needs. */
import { Audit, type ElementGap, type Gap, type Role, type TreeQuery } from "deskwait/port"
import { above, type Branch, below } from "./Branch.js"
import * as Elements from "./Elements.js"
import { menuLayer } from "./Inventory.js"
import { boundsOf, type Surface } from "./Protocol.js"
import { lazyGroup } from "./Roles.js"

const inChildren = (reason: Gap["reason"], detail: string): ElementGap => ({ reason, detail, hides: "children" })

const nameOf = (branch: Branch) => {
  const lineage = [branch, ...above(branch).slice(0, -1).slice(0, 3)]
  const names = lineage.map(({ node }) => Elements.titleOf(node) ?? "")
  return Audit.nameArea(branch.role, names, branch.box)
}

const wasReadWhole = ({ node }: Branch) => node.cut === undefined && node.errors?.AXChildren === undefined

/** A ruler has no portable role, but its native role says what it draws, so it does not count as a blank area. */
const { hasContent, isLayer, mayBePainted } = Audit.blankAreas<Branch>(({ node }) => node.role === "AXRuler")

/** Adds a gap to an element that may draw something that it does not publish: a large image, or an empty area. */
const checkBlank = async (branch: Branch) => {
  const { box, node, parent, role, shownChildren } = branch
  if (box === undefined || parent === undefined) return
  // Accessibility reports a web page's canvas as an image, and a canvas seldom has a name.
  const mayBeCanvas = node.isInWeb && !Elements.titleOf(node)
  if (role === "image" && Audit.isPicture(box) && (mayBeCanvas || !node.isInWeb)) {
    branch.shortfalls.push({ ...Audit.painted(nameOf(branch)), ...(!mayBeCanvas && { only: [] }) })
  }
  const isEmpty = shownChildren.every((child) => child.role === "scroll_bar") && wasReadWhole(branch)
  const isBlank = isEmpty && !node.isInWeb && parent.role !== "toolbar" && mayBePainted(branch)
  if (isBlank && Audit.hasRoomForText(box) && !(await isLayer(branch, box, (other) => other.box))) {
    branch.shortfalls.push(Audit.painted(nameOf(branch)))
  }
}

const lazySubroles = ["AXCollectionList", "AXSectionList"]
const isLazy = ({ node }: Branch) => node.role === lazyGroup || lazySubroles.includes(node.subrole ?? "")
const itemsOf = (list: Branch): ReadonlyArray<Branch> =>
  list.shownChildren.flatMap((child) => (isLazy(child) ? itemsOf(child) : child.role === "column" ? [] : [child]))

const listRoles: ReadonlyArray<Role.Role> = ["list", "table", "tree"]

/**
 * Whether a native list may have rows that it does not publish. AppKit's tables publish every row, but its collections
 * and SwiftUI's lazy stacks publish only those near the view. A scroll bar does not give the content's length, so a
 * lazy list counts as complete only if it fits without scrolling. Any other list that is taller than its view must have
 * rows over its whole height.
 */
const lacksRows = (list: Branch) => {
  const scroller = above(list).find(({ role }) => role === "scroll_area")
  if (list.node.isInWeb || scroller?.box === undefined || !wasReadWhole(list)) return false
  const view = scroller.box
  const boxes = itemsOf(list).flatMap(({ box }) => box ?? [])
  if (isLazy(list)) {
    const canScroll = scroller.shownChildren.some(
      ({ node, role }) => role === "scroll_bar" && node.values.AXEnabled === 1,
    )
    const overflows = [list.box ?? view, ...boxes].some(
      (box) => Audit.area(box) > 0 && Audit.shareCovered(box, view) < 0.98,
    )
    return !above(list).some(isLazy) && (canScroll || overflows)
  }
  if (!listRoles.includes(list.role) || list.box === undefined || list.box.height <= view.height) return false
  const top = Math.min(...boxes.map(({ y }) => y))
  return !Audit.isAllThatScrolls(Math.max(...boxes.map(({ height, y }) => y + height)) - top, list.box.height)
}

const holdsOnlyDialogs = ({ role, shownChildren }: Branch): boolean =>
  role === "dialog" || (shownChildren.length > 0 && shownChildren.every(holdsOnlyDialogs))

/**
 * A browser may not mark a dialog as modal. It then publishes nothing else on the page, so that counts as modal too.
 */
const showsModal = (page: Branch) => holdsOnlyDialogs(page) || below(page).some(({ node }) => node.values.AXModal === 1)

const isWebArea = ({ node }: Branch) => node.role === "AXWebArea"

const ofPage = (page: Branch) => {
  const { AXElementBusy, AXLoaded } = page.node.values
  if (AXLoaded === 0 || AXElementBusy === 1) return inChildren("incomplete_read", "the page is still loading")
  if (showsModal(page)) return inChildren("obscured", "a modal dialog hides the page behind it")
  // WebKit serves an empty page until it has built the real one. An empty frame inside a page is routine.
  const isBlank = page.shownChildren.length === 0 && !page.node.isInWeb && wasReadWhole(page)
  const detail = "the page publishes nothing: it is empty, or its tree is not built yet"
  return isBlank ? Audit.unpublished("no_accessibility", detail) : undefined
}

const ofRowCount = (table: Branch) => {
  const count = table.node.values.AXARIARowCount
  if (typeof count !== "number" || count === 0) return undefined
  const rows = below(table).filter(({ node }) => node.role === "AXRow").length
  // A page gives a count of -1 when it has more rows and does not know how many.
  return count < 0 || count > rows ? inChildren("virtualized", `a table exposes only ${rows} of its rows`) : undefined
}

export const ofParts = (root: Branch) =>
  Promise.all(
    [root, ...below(root)].map((branch) => {
      const gap = isWebArea(branch) ? ofPage(branch) : ofRowCount(branch)
      if (gap !== undefined) branch.shortfalls.push(gap)
      if ((isLazy(branch) || listRoles.includes(branch.role)) && lacksRows(branch)) {
        branch.shortfalls.push(Audit.undrawnRows(nameOf(branch)))
      }
      return checkBlank(branch)
    }),
  )

const titleBarHeight = 32
/** Besides its buttons, a title bar has the title, a document's icon, the word "Edited", and the menu beside it. */
const titleBarRoles = ["AXStaticText", "AXImage", "AXMenuButton"]

const isDecoration = ({ box, node }: Branch, window: Branch) => {
  const { AXProxy, AXTitleUIElement } = window.node.values
  const isAtTop = box && window.box && box.y + box.height <= window.box.y + titleBarHeight
  return (
    Elements.isTitleBarButton(node) ||
    [AXProxy, AXTitleUIElement].includes(node.ref) ||
    node.role === "AXMenuBar" ||
    (isAtTop === true && titleBarRoles.includes(node.role))
  )
}

/**
 * Whether a window publishes nothing but its title bar. A window that had more children in an earlier read does publish
 * its content, and has only been emptied, so it does not count.
 */
const isBare = (window: Branch) => {
  const wasEmptied = window.node.wasFuller === true && window.shownChildren.length > 0
  const showsSomething = window.shownChildren.some((part) => !isDecoration(part, window) && hasContent(part))
  return !showsSomething && !wasEmptied && [window, ...below(window)].every(({ node }) => node.cut === undefined)
}

/**
 * Adds the gaps that concern a whole window. `mayHaveLazyWeb` says that the app has a web engine that builds no tree
 * until it is told to.
 */
export const ofWindow = (root: Branch, query: TreeQuery, mayHaveLazyWeb: boolean) => {
  if (mayHaveLazyWeb && !below(root).some((page) => isWebArea(page) && page.shownChildren.length > 0)) {
    const advice = query.enableWeb ? "it takes about 2 s" : "pass web_accessibility: true (CLI: --web-accessibility)"
    root.shortfalls.push(inChildren("no_accessibility", `the window's web content is not built yet; ${advice}`))
  } else if (isBare(root)) root.shortfalls.push(Audit.noContent)
}

const popupRoles = ["AXMenu", "AXHelpTag", "AXPopover", "AXWindow", "AXList", "AXScrollArea"]

/** Makes a stand-in element, which holds a gap, for each open popup that no element of the tree accounts for. */
export const uncoveredPopups = (root: Branch, popups: ReadonlyArray<Surface>, { fields }: TreeQuery) => {
  const boxes =
    popups.length === 0
      ? []
      : below(root).flatMap(({ box, node }) => (box && popupRoles.includes(node.role) ? box : []))
  return popups
    .filter(({ frame }) => !boxes.some((box) => Audit.area(box) > 0 && Audit.fillsPopup(boundsOf(frame), box)))
    .map(({ frame, id, layer, pid }) =>
      Audit.popupStandIn(
        { bounds: boundsOf(frame), isTooltip: layer > menuLayer && frame[3] < 64 },
        { ref: `${pid}.popup.${id}`, nativeRole: "AXUnknown", hasBounds: fields.includes("bounds") },
      ),
    )
}

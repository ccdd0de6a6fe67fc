/** A modal dialog blocks the user from what is behind it. The accessibility API often does not, so actions check. */
import * as Effect from "effect/Effect"
import type { Reader } from "../desktop/Reader.js"
import * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import type { Element, ElementRef, Role, WindowFacts } from "../port/index.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import type { Look } from "../wait/Probe.js"

/** A popup that a dialog opens may lie outside the dialog in the tree, and yet be in front of it. */
const popups: ReadonlyArray<Role.Role> = ["menu", "menu_item", "list", "list_item", "tooltip"]

const isModal = (element: Element) => element.role === "dialog" && Elements.is(element, "modal")

const modalsIn = (root: Element | undefined) => Elements.flatten(root).slice(1).filter(isModal)

const named = (title: string | undefined) =>
  title ? `the modal dialog ${Quote.quote(Compare.tidy(title), 60)}` : "a modal dialog"

/** Names the modal window that is over this one. One with no known owner is over each of its app's ordinary windows. */
export const overWindow = (window: WindowFacts, all: ReadonlyArray<WindowFacts>) => {
  const modal = all.find(({ dialog, id, isOnScreen, pid }) => {
    if (!dialog?.isModal || !isOnScreen || id === window.id) return false
    return dialog.owner === undefined ? pid === window.pid && !window.dialog : dialog.owner === window.id
  })
  return modal && named(modal.title)
}

/**
 * The modal dialog in this tree that covers the element, if any. A dialog in a web page covers only that page. Of two
 * stacked dialogs, the later one in the tree is on top.
 */
const overElement = (root: Element | undefined, ref: ElementRef) => {
  const modals = modalsIn(root)
  const lines = Elements.linesTo(root, [ref, ...modals.map((modal) => modal.ref)])
  const line = lines.get(ref) ?? []
  const top = modals.findLast((modal) => {
    const page = lines.get(modal.ref)?.findLast(Elements.isDocument)
    return page === undefined || line.includes(page)
  })
  if (top === undefined || line.length === 0 || line.includes(top)) return undefined
  const order = Elements.flatten(root)
  const isPopupInFront = line.some((each) => popups.includes(each.role) && order.indexOf(each) > order.indexOf(top))
  return isPopupInFront ? undefined : top
}

/** Names the modal dialog that an element is behind, if it is behind one. `all` are its app's windows. */
export const inFrontOf = (reader: Reader, look: Look, all: ReadonlyArray<WindowFacts>, located: Search.Located) =>
  Effect.gen(function* () {
    const { element, window } = located
    const native = overWindow(window, all)
    if (native !== undefined) return native

    const searched = yield* Search.read(
      reader,
      look,
      { window },
      { roles: ["dialog"], fields: ["title"], mayMiss: true },
    )
    const modals = modalsIn(searched.root)
    if (modals.length === 0) return undefined
    const { tree } = yield* Search.readWhole(
      reader,
      look,
      { window },
      { closedMenus: Elements.is(element, "in_closed_menu") },
    )
    const top = overElement(tree.root, element.ref)
    return top && named(modals.find(({ ref }) => ref === top.ref)?.title)
  })

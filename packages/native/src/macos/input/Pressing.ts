/** The actions that Accessibility itself offers: presses, selections, menus, and a window's close button. */
import type { Action, DesktopError, Element, ElementRef, Outcome, Role } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Protocol from "../Protocol.js"
import * as Trees from "../Trees.js"
import * as Failures from "./Failures.js"
import { comesTrue, firstOf, type Hand } from "./Hand.js"
import * as Pointing from "./Pointing.js"

type Done = Effect.Effect<Outcome, DesktopError>

const pressedInstead: ReadonlyArray<Role.Role> = ["button", "check_box", "combo_box"]
const holdsControl = ({ children }: Element): boolean =>
  children.some((child) => pressedInstead.includes(child.role) || holdsControl(child))

/** Asked to press a page's tab, button or menu item, WebKit presses the first control inside it, if it has one. */
const wouldPressAnother = (hand: Hand, { ref, role }: Element) =>
  Effect.gen(function* () {
    if (!["tab", "button", "menu_item"].includes(role) || !(yield* hand.describe(ref)).isInWeb) return false
    const { root } = yield* Trees.read(hand.helper, hand.window, { root: ref, fields: [], withinMs: yield* hand.left })
    return root !== undefined && holdsControl(root)
  })

/**
 * An app in the background disables the menu items for its documents, and enables them a moment after it has come
 * forward.
 */
const pressInClosedMenu = (hand: Hand, ref: ElementRef): Done =>
  Effect.gen(function* () {
    const isEnabled = Effect.map(hand.describe(ref, "AXEnabled"), ({ values }) => values.AXEnabled !== 0)
    if (!(yield* isEnabled)) yield* Effect.zipRight(hand.forward, comesTrue(isEnabled))
    return yield* firstOf([hand.perform(ref, "AXPress")], Failures.notSent("the menu item can't be pressed"))
  })

export const click = (hand: Hand, { button, clicks, element }: Action<"Click">): Done =>
  Effect.gen(function* () {
    const { isSelectable, ref, states } = element
    const byPointer = Pointing.at(hand, ref, { button, clicks })
    if (clicks === 2 || button === "middle") return yield* byPointer
    if (button === "right") return yield* firstOf([hand.perform(ref, "AXShowMenu")], byPointer)
    if (states.includes("in_closed_menu")) return yield* pressInClosedMenu(hand, ref)
    if (yield* wouldPressAnother(hand, element)) return yield* byPointer
    // Core has already selected a row, so it remains to activate it. On a Mac that takes a double click, if no action
    // does it.
    return yield* isSelectable
      ? firstOf([hand.perform(ref, "AXPress"), hand.perform(ref, "AXOpen")], Pointing.at(hand, ref, { clicks: 2 }))
      : firstOf([hand.perform(ref, "AXPress")], byPointer)
  })

const selectIn = (hand: Hand, ref: ElementRef): Done =>
  Effect.gen(function* () {
    const { AXParent: parent, AXRole: role } = (yield* hand.describe(ref, "AXParent")).values
    const holder = typeof parent === "string" ? parent : undefined
    if (holder !== undefined && (role === "AXCell" || role === "AXStaticText")) {
      const { AXRole: holderRole } = (yield* hand.describe(holder)).values
      if (holderRole === "AXRow" || holderRole === "AXCell") return yield* selectHolder(hand, holder)
    }
    // Writing the parent's list of selected children comes first, because it replaces the selection. Setting the
    // element's own flag may add to the selection.
    const list = role === "AXRow" ? "AXSelectedRows" : "AXSelectedChildren"
    const ways = [
      ...(holder ? [hand.write(holder, list, { refs: [ref] })] : []),
      hand.write(ref, "AXSelected", { flag: true }),
    ]
    return yield* firstOf(ways, Failures.notSent("the app does not let the element be selected; click it instead"))
  })

/**
 * Selects the row or cell that holds an element, and verifies that here. Core could not do so by reading the element,
 * because the texts and cells of a selected row may not show as selected.
 */
const selectHolder = (hand: Hand, holder: ElementRef): Done =>
  Effect.gen(function* () {
    const outcome = yield* selectIn(hand, holder)
    if (outcome.isVerified) return outcome
    const isSelected = Effect.map(hand.describe(holder, "AXSelected"), ({ values }) => values.AXSelected === 1)
    // The selection has been sent by now, so a failed read must not say that nothing was.
    return (yield* Effect.orElseSucceed(comesTrue(isSelected), () => false)) ? { isVerified: true } : outcome
  })

/** A tab or a drop-down's option can be selected only by pressing it. */
export const select = (hand: Hand, action: Action<"Select">): Done =>
  ["AXRadioButton", "AXMenuItem"].includes(action.element.nativeRole)
    ? click(hand, { ...action, _tag: "Click", button: "left", clicks: 1 })
    : selectIn(hand, action.element.ref)

export const showMenu = (hand: Hand, { element: { nativeRole, ref }, isShown }: Action<"ShowMenu">): Done =>
  Effect.gen(function* () {
    if (isShown) {
      if (nativeRole === "AXMenuBarItem") yield* hand.forward
      const ways = ["AXPress", "AXShowMenu"].map((name) => hand.perform(ref, name))
      return yield* firstOf(ways, Failures.notSent("the menu can't be opened"))
    }
    const children = Protocol.refsIn((yield* hand.describe(ref, "AXChildren")).values.AXChildren) ?? []
    const ways = [...children.slice(0, 1), ref].map((menu) => hand.perform(menu, "AXCancel"))
    return yield* firstOf(ways, Failures.notSent("the menu can't be closed"))
  })

export const close = (hand: Hand): Done =>
  Effect.gen(function* () {
    const { values } = yield* hand.describe(undefined, "AXCloseButton", "AXCancelButton")
    const button = values.AXCloseButton ?? values.AXCancelButton
    const refusal = Failures.notSent("the window has no close button; press one of its own")
    if (typeof button !== "string") return yield* refusal
    // A disabled button does nothing, and reports that its press succeeded.
    if ((yield* hand.describe(button, "AXEnabled")).values.AXEnabled === 0) {
      return yield* Failures.notSent("the window's close button is disabled; if it shows a dialog, answer that first")
    }
    return yield* firstOf([hand.perform(button, "AXPress")], refusal)
  })

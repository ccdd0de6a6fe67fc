/** How things are done to what a browser engine draws. */
import { Accessible, isReal, Relation, Selection } from "../../../atspi/Protocol.js"
import * as Aim from "../../../input/Aim.js"
import { type Attempt, refusal } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as DropDowns from "../../../input/DropDowns.js"
import * as Nearby from "../../../input/Nearby.js"
import * as Reveal from "../../../input/Reveal.js"
import type { InputRules } from "../../../input/Rules.js"
import * as Type from "../../../input/Type.js"
import { isSame, type Node } from "../../../node/Node.js"
import * as Ancestors from "../../../tree/Ancestors.js"
import * as Clicks from "./Clicks.js"
import * as Dates from "./Dates.js"
import * as Hits from "./Hits.js"
import * as HostFocus from "./HostFocus.js"
import * as Numbers from "./Numbers.js"
import * as Scrolling from "./Scrolling.js"

/** `toEnd` is the key that takes an empty part of a date to its highest number. */
const type =
  (toEnd: string): InputRules["type"] =>
  async (node, attempt, text) => {
    const dated = await Dates.fieldOf(node, attempt)
    if (dated !== undefined) return Dates.fill(dated, attempt, text, toEnd)
    const tag = await Clicks.tagOf(node, attempt)
    // A field always gets real keys: Chromium's can't be set, and Firefox's report success and stay as they were. Enter
    // may send a form or a message, so line breaks are allowed only in a <textarea>.
    if (Type.isEditable(node)) return Type.byKeys(node, attempt, text, tag === "textarea")
    const number = node.isInPage ? await Type.numberFor(node, attempt, text) : undefined
    return number === undefined ? Type.type(node, attempt, text) : Numbers.stepTo(node, attempt, number)
  }

/** A drop-down that a page has made itself may have its list anywhere, and names it with `aria-controls`. */
const listOf: InputRules["listOf"] = async (dropDown, attempt) => {
  const inside = await DropDowns.listOf(dropDown, attempt)
  if (inside !== undefined) return inside
  const relations = await attempt.calls.ask(dropDown.at, Accessible.relations)
  const [named] = relations?.find((relation) => relation.type === Relation.controls)?.targets ?? []
  const list = isReal(named) ? await Ancestors.trace(attempt, named, attempt.frame) : undefined
  return list?.presence === "shown" ? list : undefined
}

export const page: Partial<InputRules> & Pick<InputRules, "press"> = {
  press: Clicks.press,
  click: Clicks.click,
  hover: Clicks.hover,
  select: Clicks.select,
  type: type("down"),
  scroll: Scrolling.scroll,
  reveal: (node, attempt) => (node.isInPage ? Hits.reveal : Reveal.reveal)(node, attempt),
  hasFocus: async (node, attempt) =>
    (await Nearby.is(node, attempt, "focused")) && !(await HostFocus.isElsewhere(attempt.calls, node.at)),
  // A menu that a page has made is drawn in the page, and only a <select> has a surface of its own.
  popupOf: async (node, attempt) => {
    const popup = await Aim.popupOf(node, attempt)
    return popup?.isInPage && (await Clicks.tagOf(node, attempt)) !== "option" ? undefined : popup
  },
  listOf,
  aim: Hits.aim,
}

/** How long one of Chromium's own dialogs must have been open before it takes a click. */
const dialogGuardMs = 600

export const chromium: Partial<InputRules> = {
  ...page,
  press: async (node, attempt) => {
    if (!node.isInPage && (node.isBelow("dialog") || node.isBelow("alert"))) {
      await attempt.calls.deadline.pause(dialogGuardMs)
      await attempt.recheck()
    }
    return page.press(node, attempt)
  },
}

/** Chooses an option by its index. Firefox counts only the options that can be chosen, and counts on across groups. */
const chooseByIndex = async (option: Node, list: Node, attempt: Attempt) => {
  const options = (await DropDowns.optionsOf(list, attempt)).filter(({ states }) => states.has("selectable"))
  const index = options.findIndex(({ at }) => isSame(at, option.at))
  if (index < 0) throw refusal(attempt, "the option can't be chosen")
  return Deliver.call(attempt, list.at, Selection.select(index))
}

export const firefox: Partial<InputRules> = {
  ...page,
  type: type("end"),
  // The action of a drop-down's option reports success and does nothing, so the option is chosen through its list.
  press: async (node, attempt) => {
    const list = node.above(({ parent }) => parent?.native === "combo box")
    const isOption = list !== undefined && (await Clicks.tagOf(node, attempt)) === "option"
    return isOption ? chooseByIndex(node, list, attempt) : page.press(node, attempt)
  },
}

import * as Aim from "./Aim.js"
import * as DropDowns from "./DropDowns.js"
import * as Focus from "./Focus.js"
import * as Menus from "./Menus.js"
import * as Pointer from "./Pointer.js"
import * as Press from "./Press.js"
import * as Reveal from "./Reveal.js"
import * as Rows from "./Rows.js"
import type { InputRules } from "./Rules.js"
import * as Scroll from "./Scroll.js"
import * as ScrollBars from "./ScrollBars.js"
import * as Type from "./Type.js"

/** For a toolkit that does as AT-SPI says. */
export const plain: InputRules = {
  press: Press.press,
  click: Pointer.click,
  type: Type.type,
  select: Rows.select,
  scroll: Scroll.scroll,
  reveal: Reveal.reveal,
  hover: Pointer.hover,
  focus: Focus.focus,
  showMenu: Menus.show,
  hasFocus: Focus.hasFocus,
  boxOf: Aim.boxOf,
  viewportOf: (container, attempt) => attempt.rules.boxOf(container, attempt),
  popupOf: Aim.popupOf,
  scrollerOf: ScrollBars.scrollerOf,
  listOf: DropDowns.listOf,
  aim: Aim.aim,
}

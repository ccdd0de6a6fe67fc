/** Qt's widgets and Qt Quick can share a window, so each rule first asks which of them it is given. */
import type { Attempt } from "../../../input/Attempt.js"
import * as DropDowns from "../../../input/DropDowns.js"
import * as Focus from "../../../input/Focus.js"
import * as Pointer from "../../../input/Pointer.js"
import type { InputRules } from "../../../input/Rules.js"
import * as Type from "../../../input/Type.js"
import type { Node } from "../../../node/Node.js"
import { isQuick } from "../QuickControls.js"
import * as Items from "./Items.js"
import * as Quick from "./Quick.js"
import * as QuickScrolling from "./QuickScrolling.js"
import * as Viewport from "./Viewport.js"
import * as Widgets from "./Widgets.js"

type Rule<Rest extends Array<unknown>, A> = (node: Node, attempt: Attempt, ...rest: Rest) => Promise<A>

const either =
  <Rest extends Array<unknown>, A>(widgets: Rule<Rest, A>, quick: Rule<Rest, A>): Rule<Rest, A> =>
  async (node, attempt, ...rest) =>
    ((await isQuick(node, attempt.calls)) ? quick : widgets)(node, attempt, ...rest)

export const rules: Partial<InputRules> = {
  press: either(Widgets.press, Quick.press),
  click: either(Items.click, Pointer.click),
  type: either(Type.type, Quick.type),
  select: either(Widgets.select, Quick.select),
  focus: either(Widgets.focus, Focus.focus),
  scrollerOf: either(Widgets.scrollerOf, QuickScrolling.scrollerOf),
  listOf: either(DropDowns.listOf, Quick.listOf),
  boxOf: Viewport.boxOf,
  viewportOf: Viewport.viewportOf,
  aim: either(Widgets.aim, QuickScrolling.aim),
}

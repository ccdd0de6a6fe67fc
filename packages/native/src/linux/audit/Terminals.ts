/** A terminal gives only the lines in view, so its text is whole only while none has scrolled away. */

import * as Boxes from "../node/Boxes.js"
import type { Node } from "../node/Node.js"
import type { Visit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"
import * as ScrollBars from "./ScrollBars.js"

const hasScrolled = async (terminal: Node, { calls }: Visit) => {
  const [bar] = [terminal, terminal.parent].flatMap((node) => (node ? ScrollBars.split(node).bars : []))
  const [range, box] = await Promise.all([bar && ScrollBars.rangeOf(bar, calls), Boxes.of(terminal, calls)])
  // GTK 4.18 counts the view itself in the range, so a range of about the view's height does not show that lines have
  // scrolled away.
  const mayBeOneView = range !== undefined && box !== undefined && range <= box.height && range > box.height - 64
  if (range !== undefined && !mayBeOneView) return range > 0
  // VTE pads its text with empty lines, so a screen that has yet to fill ends in several.
  return !/\n\s*\n\s*\n\s*$/.test(terminal.details.value?.slice(-1_000) ?? "")
}

const check = async (terminal: Node, visit: Visit) => {
  if (await hasScrolled(terminal, visit)) {
    terminal.shortfalls.push({ ...(await Unpublished.undrawnRows(terminal, visit)), hides: "value", only: undefined })
  }
}

export const audit = (nodes: ReadonlyArray<Node>, visit: Visit) =>
  Promise.all(
    nodes
      .filter(({ details, native }) => native === "terminal" && details.value !== undefined)
      .map((terminal) => check(terminal, visit)),
  )

/**
 * Before an absence counts, core reads a small window twice, in case a label moved between elements meanwhile. After a
 * browser's search, it costs half as much to read again only the elements that the search found.
 */
import { Accessible } from "../atspi/Protocol.js"
import { mapLimited } from "../io/MapLimited.js"
import * as Details from "../node/Details.js"
import type { Node } from "../node/Node.js"
import type { Visit } from "../node/Toolkit.js"

/** Core does not read a window with more texts than this twice, unless its app has announced a change. */
const mostFinds = 400

const isUnchanged = async (node: Node, visit: Visit) => {
  const { title } = node.details
  const [states, isAlive] = await Promise.all([
    visit.calls.ask(node.at, Accessible.states),
    Details.read("title", node, visit),
  ])
  return isAlive && node.states.equals(states) && node.details.title === title
}

/** Whether each element that a search found still has the label and the states that it was read with. */
export const finds = async (root: Node, visit: Visit) => {
  const { fields, mayMiss, roles } = visit.query
  // A page's text is put together from its pieces, and a value may be long, so those are left to a second read.
  if (mayMiss || roles === undefined || roles.includes("static_text") || fields.join() !== "title") return false
  const found = root.shownTree().filter((node) => node.answersTo(roles))
  return found.length <= mostFinds && !(await mapLimited(found, (node) => isUnchanged(node, visit))).includes(false)
}

/** A page that draws only the rows in view says how many there are with aria-rowcount or aria-setsize. */
import { type ElementGap, readLimits } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import * as NativeRole from "../../atspi/NativeRole.js"
import { Accessible, Collection } from "../../atspi/Protocol.js"
import type { Node } from "../../node/Node.js"

/** Not plain lists, of which a page can have thousands. */
export const mayHoldMore = (native: string) => /^(table|tree table|tree|list box)$/.test(native)

const rows = Collection.withRoles(
  NativeRole.numbersOf((name) => /^(table row|tree item|list item)$/.test(name)),
  readLimits.elements,
)
const unknownCount = -1

export const undrawnRows = async ({ at, native }: Node, calls: CallBatch): Promise<ElementGap | undefined> => {
  const isTable = native.endsWith("table")
  const ofTable = isTable ? (await calls.ask(at, Accessible.attributes))?.get("rowcount") : undefined
  if (isTable && ofTable === undefined) return undefined
  const drawn = (await calls.ask(at, rows)) ?? []
  const claimed = Number(ofTable ?? (drawn[0] && (await calls.ask(drawn[0], Accessible.attributes))?.get("setsize")))
  if (claimed !== unknownCount && !(claimed > drawn.length)) return undefined
  const detail = `the page has drawn only ${drawn.length} rows of a longer list; scroll to the others`
  return { reason: "virtualized", detail, hides: "children" }
}

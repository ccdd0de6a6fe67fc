/** A page that draws only the rows in view says how many there are with aria-rowcount or aria-setsize. */
import { readLimits } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Reference } from "../../atspi/Protocol.js"
import type { Node } from "../../node/Node.js"
import * as Unpublished from "../../node/Unpublished.js"
import * as Lookups from "./Lookups.js"
import { descendants } from "./Protocol.js"

export const mayHoldMore = (native: string) => /^(table|tree table|tree|list box|list)$/.test(native)

const rowRoles = /^(table row|tree item|list item)$/
const [firstRow, allRows] = [descendants(rowRoles, 1), descendants(rowRoles, readLimits.elements)]
const innerLists = descendants(/^list$/, 1_000)
const unknownCount = -1

const undrawn = (drawn: number) =>
  Unpublished.gap("virtualized", `the page has drawn only ${drawn} rows of a longer list; scroll to the others`)

const declared = async (calls: CallBatch, at: Reference | undefined, attribute: string) =>
  Number(at && (await Lookups.attributes(calls, at)).get(attribute))

/**
 * Gives a gap if a table or a list declares more rows than it has in the tree, or declares that their number is
 * unknown.
 */
export const undrawnRows = async ({ at, native }: Node, calls: CallBatch) => {
  const isTable = native.endsWith("table")
  const [claimed, children] = await Promise.all([
    isTable
      ? declared(calls, at, "rowcount")
      : calls.ask(at, firstRow).then((rows) => declared(calls, rows?.[0], "setsize")),
    Lookups.count(calls, at),
  ])
  // Browsers work out a set size for every list themselves. In an ordinary list it is no more than the number of
  // children, which settles the matter cheaply.
  if (claimed !== unknownCount && !(claimed > (isTable ? 0 : children))) return undefined
  const rows = (await calls.ask(at, allRows)) ?? []
  if (claimed === unknownCount || claimed > rows.length) return undrawn(rows.length)
  if (isTable) return undefined
  // The rows of nested lists must not make up for those that are missing.
  const inner = await Promise.all(((await calls.ask(at, innerLists)) ?? []).map((list) => calls.ask(list, allRows)))
  const nested = new Set(inner.flatMap((each) => each?.map(Lookups.keyOf) ?? []))
  const own = rows.filter((row) => !nested.has(Lookups.keyOf(row)))
  const sizes = await Promise.all(own.map((row) => declared(calls, row, "setsize")))
  const peers = sizes.filter((size) => size === claimed).length
  return claimed > peers ? undrawn(peers) : undefined
}

/** A feed has no native role of its own. Its articles declare how many there are, as a list's items do. */
export const undrawnArticles = async (article: Reference, calls: CallBatch) => {
  const claimed = await declared(calls, article, "setsize")
  if (Number.isNaN(claimed)) return undefined
  const line = await Lookups.ancestorsInPage(calls, article)
  const roles = await Promise.all(line.map(async (at) => (await Lookups.attributes(calls, at)).get("xml-roles")))
  const feed = line[roles.indexOf("feed")]
  const drawn = feed && (await calls.ask(feed, descendants(/^article$/, readLimits.elements)))?.length
  return feed && drawn && (claimed === unknownCount || claimed > drawn) ? { at: feed, gap: undrawn(drawn) } : undefined
}

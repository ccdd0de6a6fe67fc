/** A comparison as lines: `-` for what was removed, `~` for what changed, and `+` for what was added. */
import * as Arr from "effect/Array"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import type { Compared } from "../watch/Comparison.js"
import type { Remembered } from "../watch/Difference.js"
import type { Baseline } from "./Baseline.js"
import * as Listing from "./Listing.js"

export interface Line {
  readonly kind: "added" | "changed" | "removed"
  readonly text: string
  /** The elements that the line is about. */
  readonly ids: ReadonlyArray<number>
  /** The ids of others that it names. */
  readonly mentions: ReadonlyArray<number>
}

type IdOf = (each: Remembered) => number

/** A removed element that held more elements than this gets one line with their number, in place of a line each. */
const mostRemovedInside = 10
const mostInOrder = 50
const beforeDifference = 100

const holderOf = ({ parent }: Remembered): Remembered | undefined =>
  parent === undefined || parent.isListed ? parent : holderOf(parent)

const refOf = (each: Remembered | undefined) => each?.element.ref

/** Splits elements into subtrees, and gives each element its depth in its own. */
const subtrees = (elements: ReadonlyArray<Remembered>) => {
  type Member = { readonly each: Remembered; readonly depth: number }
  const trees: Array<Arr.NonEmptyArray<Member>> = []
  const known = new Map<string | undefined, Member & { readonly tree: Array<Member> }>()
  for (const each of elements) {
    const holder = known.get(refOf(holderOf(each)))
    const member = { each, depth: holder === undefined ? 0 : holder.depth + 1 }
    const own: Arr.NonEmptyArray<Member> = [member]
    if (holder === undefined) trees.push(own)
    else holder.tree.push(member)
    known.set(refOf(each), { ...member, tree: holder?.tree ?? own })
  }
  return trees
}

const removedLines = (removed: ReadonlyArray<Remembered>, idOf: IdOf) =>
  subtrees(removed).flatMap((tree): ReadonlyArray<Line> => {
    const lines = tree.map(({ depth, each }) => ({
      kind: "removed" as const,
      text: `- ${Listing.line({ element: each.element, id: idOf(each), depth })}`,
      ids: [idOf(each)],
      mentions: [],
    }))
    const [top, ...inside] = lines
    if (top === undefined || inside.length <= mostRemovedInside) return lines
    return [{ ...top, text: `${top.text}, with the ${inside.length} elements in it` }]
  })

const addedLines = (added: ReadonlyArray<Remembered>, idOf: IdOf) =>
  subtrees(added).flatMap((tree) =>
    tree.map(({ depth, each }): Line => {
      const holder = depth === 0 ? holderOf(each) : undefined
      const place = holder === undefined ? "" : `, in [${idOf(holder)}] ${Fingerprint.name(holder.element)}`
      const text = `+ ${Listing.line({ element: each.element, id: idOf(each), depth })}${place}`
      return { kind: "added", text, ids: [idOf(each)], mentions: holder === undefined ? [] : [idOf(holder)] }
    }),
  )

/** Cuts two long texts so that they start shortly before their first difference, which a line would otherwise omit. */
const nearDifference = (before: string | undefined, after: string | undefined) => {
  const at = Compare.firstDifference(before ?? "", after ?? "")
  const isLate = before !== after && at > Listing.longestInLine - beforeDifference
  const from = (text: string | undefined) =>
    text !== undefined && isLate ? `…${Quote.slice(text, at - beforeDifference, text.length)}` : text
  return [from(before), from(after)] as const
}

const changedLine = ({ after, before }: Compared["changed"][number], idOf: IdOf): Line => {
  const titles = nearDifference(before.element.title, after.element.title)
  const values = nearDifference(Elements.readableValue(before.element), Elements.readableValue(after.element))
  const [old, element] = [
    { ...before.element, title: titles[0], value: values[0] },
    { ...after.element, title: titles[1], value: values[1] },
  ]
  const [was, is] = [Listing.parts(old), Listing.parts(element)]
  const lacking = { role: "", title: "untitled", value: "without a value", identifier: "without an identifier" }
  const former = (["role", "title", "value", "identifier"] as const).flatMap((part) =>
    was[part] === is[part] ? [] : was[part] || lacking[part],
  )
  const [lost, gained] = [Arr.difference(was.states, is.states), Arr.difference(is.states, was.states)]
  const states = [...lost, ...gained.map((state) => (state === "disabled" ? "enabled" : `not ${state}`))]
  const details = [...former, ...states].join(", ")
  const text = `~ ${Listing.line({ element, id: idOf(after), depth: 0 })}${details && `, was ${details}`}`
  return { kind: "changed", text, ids: [idOf(after)], mentions: [] }
}

/** Lines for containers whose elements have a new order. Sorting a table adds, removes and changes no element. */
const reorderedLines = (before: ReadonlyArray<Remembered>, after: ReadonlyArray<Remembered>, idOf: IdOf) => {
  const earlier = new Map(before.map((each, index) => [refOf(each), { index, holder: refOf(holderOf(each)) }]))
  const listedBefore = new Set(before.filter(({ isListed }) => isListed).map(refOf))
  const listed = after.filter((each) => each.isListed && holderOf(each) !== undefined)
  return Object.values(Arr.groupBy(listed, (each) => `${refOf(holderOf(each))}`)).flatMap((held): Array<Line> => {
    const holder = holderOf(held[0])
    const stayed = held.flatMap((each) => (listedBefore.has(refOf(each)) ? (earlier.get(refOf(each)) ?? []) : []))
    const hasNewcomer = listedBefore.has(refOf(holder)) && stayed.some((each) => each.holder !== refOf(holder))
    const isShuffled = stayed.some(({ index }, position) => index < (stayed[position - 1]?.index ?? 0))
    if (holder === undefined || !(hasNewcomer || isShuffled)) return []
    const mentions = held.slice(0, mostInOrder).map(idOf)
    const order = mentions.map((id) => `[${id}]`).join(" ") + (held.length > mostInOrder ? " …" : "")
    const text = `~ [${idOf(holder)}] ${Fingerprint.name(holder.element)} now holds, in this order: ${order}`
    return [{ kind: "changed", text, ids: [idOf(holder)], mentions }]
  })
}

export const of = (before: Baseline, after: Baseline, { added, changed, removed }: Compared): ReadonlyArray<Line> => {
  const idOf: IdOf = ({ element: { ref } }) => after.ids.get(ref) ?? before.ids.get(ref) ?? 0
  return [
    ...removedLines(removed, idOf),
    ...changed.map((each) => changedLine(each, idOf)),
    ...reorderedLines(before.inSight, after.inSight, idOf),
    ...addedLines(added, idOf),
  ]
}

/** A search gives its finds as one flat list. This puts each back below the document that holds it. */
import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Peer } from "../../atspi/Peer.js"
import { rootPath } from "../../atspi/Protocol.js"
import { isSame, type Node } from "../../node/Node.js"
import * as Lookups from "./Lookups.js"

/** Undefined if the object no longer leads to its app. */
const climbsTo = async (page: Node, { at }: Node, calls: CallBatch) => {
  let top = at
  for await (top of Lookups.ancestors(calls, at)) if (isSame(top, page.at)) return true
  return top.path === rootPath ? false : undefined
}

/** An object stays in one document for life, and each step of a climb to find out which is a round trip. */
const known = new WeakMap<Peer, Map<string, boolean>>()
const mostKnown = 1_024

const holds = async (page: Node, node: Node, calls: CallBatch) => {
  const answers = known.get(calls.peer) ?? new Map<string, boolean>()
  if (answers.size >= mostKnown) answers.clear()
  const key = `${Lookups.keyOf(page.at)} ${Lookups.keyOf(node.at)}`
  const answer = answers.get(key) ?? (await climbsTo(page, node, calls))
  if (answer !== undefined) known.set(calls.peer, answers.set(key, answer))
  // One that has just died was most likely in the page, which is all that changes so fast.
  return answer ?? true
}

/** The finds are in reading order, so a page holds an unbroken run of those that follow it. This gives its length. */
const countHeld = async (page: Node, following: ReadonlyArray<Node>, calls: CallBatch) => {
  let [least, most] = [0, following.length]
  // As a rule the page holds all of them, so the last is tried first.
  for (let tried = most; least < most; tried = Math.ceil((least + most) / 2)) {
    if (await holds(page, following[tried - 1] as Node, calls)) least = tried
    else most = tried - 1
  }
  return least
}

const nested = async (found: ReadonlyArray<Node>, calls: CallBatch): Promise<Array<Node>> => {
  const index = found.findIndex(({ isPage }) => isPage)
  const page = found[index]
  if (page === undefined) return [...found]
  const following = found.slice(index + 1)
  const held = await countHeld(page, following, calls)
  const [inside, after] = await Promise.all([
    nested(following.slice(0, held), calls),
    nested(following.slice(held), calls),
  ])
  page.children = inside
  page.isSearched = true
  return [...found.slice(0, index + 1), ...after]
}

export const restore = async (searched: Node, calls: CallBatch) => {
  searched.children = await nested(
    searched.children.filter((node) => node !== undefined),
    calls,
  )
}

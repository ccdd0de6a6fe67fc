/** A search gives its results as one flat list. This puts each back below the document that holds it. */
import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Peer } from "../../atspi/Peer.js"
import { rootPath } from "../../atspi/Protocol.js"
import { isSame, type Node } from "../../node/Node.js"
import * as Lookups from "./Lookups.js"

/** Whether `page` is among an object's ancestors. Undefined if its ancestors no longer lead to its app. */
const climbsTo = async (page: Node, { at }: Node, calls: CallBatch) => {
  let top = at
  for await (top of Lookups.ancestors(calls, at)) if (isSame(top, page.at)) return true
  return top.path === rootPath ? false : undefined
}

/**
 * Remembers whether a page holds an object. An object never moves to another document, and finding out takes a round
 * trip for each ancestor.
 */
const known = new WeakMap<Peer, Map<string, boolean>>()
const mostKnown = 1_024

const holds = async (page: Node, node: Node, calls: CallBatch) => {
  const answers = known.get(calls.peer) ?? new Map<string, boolean>()
  if (answers.size >= mostKnown) answers.clear()
  const key = `${Lookups.keyOf(page.at)} ${Lookups.keyOf(node.at)}`
  const answer = answers.get(key) ?? (await climbsTo(page, node, calls))
  if (answer !== undefined) known.set(calls.peer, answers.set(key, answer))
  // An object that has just died was most likely in the page, since the rest of a window does not change so fast.
  return answer ?? true
}

/**
 * How many of the results that follow a page lie in it. Results are in reading order, so those form an unbroken run,
 * whose end is found by bisection.
 */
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

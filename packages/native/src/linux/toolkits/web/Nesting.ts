/** A search gives its finds as one flat list. This puts each back below the document that holds it. */
import type { CallBatch } from "../../atspi/CallBatch.js"
import { rootPath } from "../../atspi/Protocol.js"
import { isSame, type Node } from "../../node/Node.js"
import * as Lookups from "./Lookups.js"

const holds = async (page: Node, { at }: Node, calls: CallBatch) => {
  let top = at
  for await (top of Lookups.ancestors(calls, at)) if (isSame(top, page.at)) return true
  // One that no longer leads to its app has just died, most likely in the page, which is all that changes so fast.
  return top.path !== rootPath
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

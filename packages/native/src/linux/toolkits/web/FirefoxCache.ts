/**
 * Firefox fetches each kind of attribute from its pages only after a client has asked for one, and answers with "" or
 * NaN until it has arrived. So before a page is read, each kind is asked for and seen to arrive.
 */
import type { CallBatch } from "../../atspi/CallBatch.js"
import * as NativeRole from "../../atspi/NativeRole.js"
import type { Peer } from "../../atspi/Peer.js"
import { Accessible, Action, Collection, Component, Text, Value } from "../../atspi/Protocol.js"
import type { Node } from "../../node/Node.js"

const arrivesWithinMs = 1_000
/** How long to wait for text. It is short, because a page with no text at all waits this long on every look. */
const textWithinMs = 400
const mostPages = 256

const primed = new WeakMap<Peer, { readonly pages: Set<string>; hasNumbers: boolean }>()

const textHolders = Collection.withRoles(
  NativeRole.numbersOf((name) =>
    /^(paragraph|heading|section|link|label|list item|table cell|push button)$/.test(name),
  ),
  64,
)

/**
 * Makes Firefox fetch text. That happens only when an object with text of its own is asked, so several likely ones are.
 */
const fetchText = async ({ at }: Node, calls: CallBatch) => {
  const holders = [at, ...((await calls.ask(at, textHolders)) ?? [])]
  const hasText = async () =>
    (await Promise.all(holders.map((each) => calls.ask(each, Text.all)))).some((text) =>
      /[\p{L}\p{N}]{2}/u.test(text ?? ""),
    )
  return calls.until(hasText, textWithinMs)
}

/** The other kinds arrive in the order asked, so the last shows that all have. */
const fetchTheRest = async ({ at }: Node, calls: CallBatch) => {
  const kinds = [Accessible.name, Accessible.relations, Component.onScreen, Action.count]
  await Promise.all(kinds.map((method) => calls.ask<unknown>(at, method)))
  return calls.until(async () => !!(await calls.ask(at, Accessible.attributes))?.has("tag"), arrivesWithinMs)
}

const fetchNumbers = ({ at }: Node, calls: CallBatch) =>
  calls.until(async () => {
    const [least = 0, most = 0] = await Promise.all([calls.ask(at, Value.minimum), calls.ask(at, Value.maximum)])
    return most > least
  }, arrivesWithinMs)

export const prime = (node: Node, calls: CallBatch) => {
  const isNumber = node.role === "progress_bar" || node.role === "slider"
  if (node.isInPage ? !isNumber : !node.isPage) return undefined
  const done = primed.get(calls.peer) ?? { pages: new Set(), hasNumbers: false }
  primed.set(calls.peer, done)
  if (isNumber ? done.hasNumbers : done.pages.has(node.at.path)) return undefined

  const numbers = async () => {
    await fetchNumbers(node, calls)
    done.hasNumbers = calls.gap === undefined
    return true
  }
  // This is done for each page, because Firefox's built-in pages need no fetching, so one page being ready shows
  // nothing about another.
  const page = async () => {
    const [hasText, hasTheRest] = await Promise.all([fetchText(node, calls), fetchTheRest(node, calls)])
    if (done.pages.size === mostPages) done.pages.clear()
    if (hasText && hasTheRest) done.pages.add(node.at.path)
    return hasTheRest
  }
  return isNumber ? numbers() : page()
}

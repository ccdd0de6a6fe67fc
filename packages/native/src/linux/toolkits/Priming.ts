/**
 * Firefox fetches each kind of attribute from its pages only after a client has asked for one, and until it has come
 * answers with "" or NaN. So each kind is asked for, and seen to arrive, before a page is read.
 */
import type { Errand } from "../atspi/Errand.js"
import * as NativeRole from "../atspi/NativeRole.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, Action, Collection, Component, Text, Value } from "../atspi/Protocol.js"
import type { Node } from "../tree/Node.js"

const arrivesWithinMs = 1_000
/** A page with no text at all costs this on every look. */
const textWithinMs = 400
const mostPages = 256

const primed = new WeakMap<Peer, { readonly pages: Set<string>; hasNumbers: boolean }>()

const textHolders = Collection.withRoles(
  NativeRole.numbersOf((name) =>
    /^(paragraph|heading|section|link|label|list item|table cell|push button)$/.test(name),
  ),
  64,
)

/** Only an object with text of its own can ask for text. */
const fetchText = async ({ at }: Node, errand: Errand) => {
  const holders = [at, ...((await errand.ask(at, textHolders)) ?? [])]
  const hasText = async () =>
    (await Promise.all(holders.map((each) => errand.ask(each, Text.all)))).some((text) =>
      /[\p{L}\p{N}]{2}/u.test(text ?? ""),
    )
  return errand.until(hasText, textWithinMs)
}

/** The other kinds arrive in the order asked, so the last shows that all have. */
const fetchTheRest = async ({ at }: Node, errand: Errand) => {
  const kinds = [Accessible.name, Accessible.relations, Component.onScreen, Action.count]
  await Promise.all(kinds.map((method) => errand.ask<unknown>(at, method)))
  return errand.until(async () => !!(await errand.ask(at, Accessible.attributes))?.has("tag"), arrivesWithinMs)
}

const fetchNumbers = ({ at }: Node, errand: Errand) =>
  errand.until(async () => {
    const [least = 0, most = 0] = await Promise.all([errand.ask(at, Value.minimum), errand.ask(at, Value.maximum)])
    return most > least
  }, arrivesWithinMs)

export const prime = (node: Node, errand: Errand) => {
  const isNumber = node.role === "progress_bar" || node.role === "slider"
  if (node.isInPage ? !isNumber : !node.isPage) return undefined
  const done = primed.get(errand.peer) ?? { pages: new Set(), hasNumbers: false }
  primed.set(errand.peer, done)
  if (isNumber ? done.hasNumbers : done.pages.has(node.at.path)) return undefined

  const numbers = async () => {
    await fetchNumbers(node, errand)
    done.hasNumbers = errand.gap === undefined
    return true
  }
  // Page by page, because Firefox's own pages need no fetching, and so show nothing about the others.
  const page = async () => {
    const [hasText, hasTheRest] = await Promise.all([fetchText(node, errand), fetchTheRest(node, errand)])
    if (done.pages.size === mostPages) done.pages.clear()
    if (hasText && hasTheRest) done.pages.add(node.at.path)
    return hasTheRest
  }
  return isNumber ? numbers() : page()
}

/**
 * A panel that is folded to no height or width, with its overflow hidden, keeps its content in the tree. That content
 * has the same states as what is scrolled out of view, so the two can be told apart only where the panel's place is in
 * view: there its content ought to be showing, and none of it is.
 */
import type { Bounds } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import { Accessible, type Reference, Text } from "../../atspi/Protocol.js"
import type { Node } from "../../node/Node.js"
import * as Boxes from "./Boxes.js"
import * as Lookups from "./Lookups.js"

/** How an engine describes a container that has no size. */
export interface Sizeless {
  readonly isShowing: boolean
  /** Whether this is the box that the engine gives to such a container. */
  readonly matchesBox: (box: Bounds | undefined) => boolean
}

const containers =
  /^(section|panel|paragraph|landmark|form|article|dialog|alert|notification|status bar|log|menu|tree|tool bar|scroll pane|list( box| item)?|description \w+|page tab list|block quote)$/
/**
 * The native roles that are drawn whenever they have room. A check box is left out, since pages shrink it to nothing
 * and draw their own.
 */
const drawn = /^(static|push button|toggle button|link|entry|image|progress bar|paragraph|heading|menu item|list item)$/
/** A panel with more objects than this is not checked, and counts as open. */
const mostInside = 2_000

const isShowing = async (calls: CallBatch, at: Reference) => (await Lookups.states(calls, at))?.has("showing") === true

/** All that is below an object, in reading order. Undefined as soon as any of it is found to be showing. */
const unseenContent = async (calls: CallBatch, at: Reference, room = { left: mostInside }) => {
  // In an ordinary container the first child is showing, and checking it first spares listing a thousand rows.
  const first = await Lookups.childAt(calls, at, 0)
  if (first === undefined) return []
  if (await isShowing(calls, first)) return undefined
  room.left -= await Lookups.count(calls, at)
  if (room.left < 0) return undefined
  const children = await Lookups.children(calls, at)
  if ((await Promise.all(children.map((child) => isShowing(calls, child)))).includes(true)) return undefined
  const below: Array<Array<Reference> | undefined> = await Promise.all(
    children.map((child) => unseenContent(calls, child, room)),
  )
  return below.includes(undefined) ? undefined : children.flatMap((child, index) => [child, ...(below[index] ?? [])])
}

/** The first thing in a container that would be drawn, found without listing the rest. */
const firstDrawn = async (calls: CallBatch, container: Reference) => {
  let found: Reference | undefined
  let at = await Lookups.childAt(calls, container, 0)
  for (let depth = 0; at !== undefined && depth < 16; depth++) {
    if (await isShowing(calls, at)) return undefined
    found = at
    if (drawn.test(await Lookups.native(calls, at))) break
    at = await Lookups.childAt(calls, at, 0)
  }
  return found
}

/**
 * Whether a container has text and no children. One that is simply empty has no size either, but is not collapsed: it
 * must stay in the tree, since it may get text later.
 */
const holdsOnlyText = async (calls: CallBatch, at: Reference) =>
  (await Lookups.count(calls, at)) === 0 && Boolean(await calls.ask(at, Text.length))

/** Whether a box is inside everything that could clip it: each container around it, and the view of each document. */
const isInView = async (calls: CallBatch, box: Bounds, at: Reference, sizeless: Sizeless): Promise<boolean> => {
  const line = await Lookups.ancestorsInPage(calls, at)
  const page = line.at(-1)
  // Nothing is showing in a minimized window, or in a frame that is out of view.
  if (page === undefined || !(await isShowing(calls, page))) return false
  // WebKit gives a document the box of the whole page, and its parent the box of the view.
  const around = [...line, (await Lookups.parent(calls, page)) ?? page]
  const boxes = await Promise.all(around.map((each) => Lookups.box(calls, each)))
  const clips = boxes.filter((each) => sizeless.isShowing || !sizeless.matchesBox(each))
  return (
    clips.reduce<Bounds | undefined>((left, clip) => (left && clip ? Boxes.common(left, clip) : left), box) !==
    undefined
  )
}

/**
 * Makes the checks for an engine. A container is collapsed if the first thing in it (the witness) has a box that is in
 * view, and yet nothing in the container is showing.
 */
export const make = (sizeless: Sizeless) => {
  const isCollapsed = Lookups.oncePerRead(async (calls, at) => {
    if (!sizeless.isShowing && !sizeless.matchesBox(await Lookups.box(calls, at))) return false
    const first = await firstDrawn(calls, at)
    const witness = first ?? (!sizeless.isShowing && (await holdsOnlyText(calls, at)) ? at : undefined)
    if (witness === undefined) return false
    const box = await Lookups.box(calls, witness)
    // Firefox gives no box to a container whose own text is clipped away, wherever it is.
    if (box === undefined) return witness === at && isPageShowing(calls, at)
    if (!(await isInView(calls, box, witness, sizeless))) return false
    const content = await unseenContent(calls, at)
    const natives = await Promise.all((content ?? []).map((each) => Lookups.native(calls, each)))
    if (content === undefined || (sizeless.isShowing && !natives.some((native) => drawn.test(native)))) return false
    // The page may have scrolled between the answers, so the witness's state is asked once more.
    return (await calls.ask(witness, Accessible.states))?.has("showing") === false
  })

  const isPageShowing = async (calls: CallBatch, at: Reference) => {
    const page = (await Lookups.ancestorsInPage(calls, at)).at(-1)
    return page !== undefined && isShowing(calls, page)
  }

  const mayBe = (native: string, isShowing: boolean) => isShowing === sizeless.isShowing && containers.test(native)

  /** Whether an object, whose ancestors have not been read, is in a collapsed panel or is one. */
  const hides = async (calls: CallBatch, at: Reference) => {
    for (const each of [at, ...(await Lookups.ancestorsInPage(calls, at))]) {
      const [native, showing] = await Promise.all([Lookups.native(calls, each), isShowing(calls, each)])
      if (mayBe(native, showing) && (await isCollapsed(calls, each))) return true
      if (showing) return false
    }
    return false
  }

  /**
   * Whether a node that a walk has reached is a collapsed panel. Undefined if its states and its parent's already rule
   * that out, so that no call is needed.
   */
  const test = ({ at, count, native, states }: Node, parent: Node, calls: CallBatch) => {
    const isCandidate = sizeless.isShowing ? count > 0 : parent.states.has("showing")
    return isCandidate && mayBe(native, states.has("showing")) ? isCollapsed(calls, at) : undefined
  }

  /**
   * Hides those of a search's results that lie in a collapsed panel. They must all be in the document `page`. Only the
   * ones whose boxes are in view are checked.
   */
  const sift = async (found: ReadonlyArray<Node>, page: Reference, calls: CallBatch) => {
    const unseen = found.filter(({ states }) => !states.has("showing"))
    const view = unseen.length > 0 ? await Lookups.box(calls, page) : undefined
    const sideOf = (box: Bounds | undefined) =>
      !box || !view || Boxes.verticalOverlap(box, view) > 0 ? 0 : Math.sign(box.y - view.y)
    const nearShowing = new Set(found.filter((_, index) => found[index - 1]?.states.has("showing")))
    const { measured } = await Boxes.sample(
      view ? unseen : [],
      ({ at }) => Lookups.box(calls, at),
      ({ between, from, to }) => sideOf(from) * sideOf(to) !== 1 || between.some((node) => nearShowing.has(node)),
    )
    const suspects = [
      ...measured.filter(({ box }) => sideOf(box) === 0).map(({ item }) => item),
      ...found.filter(({ native, states }) => states.has("showing") && mayBe(native, true)),
    ]
    await Promise.all(
      suspects.map(async (node) => {
        if (await hides(calls, node.at)) node.presence = "hidden"
      }),
    )
  }

  return { hides, sift, test }
}

export type Collapsed = ReturnType<typeof make>

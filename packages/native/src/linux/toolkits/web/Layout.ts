/**
 * Finds what a page draws and does not publish, from the boxes of its large elements. It asks the engine afresh, and
 * uses nothing that the walk found, so that a search by role gets the same gaps as a whole read.
 */
import type { Bounds, ElementGap } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import { type Reference, Text } from "../../atspi/Protocol.js"
import * as Unpublished from "../../node/Unpublished.js"
import * as Boxes from "./Boxes.js"
import type { Engine } from "./Engine.js"
import * as Lookups from "./Lookups.js"

export interface Finding {
  readonly at: Reference
  readonly gap: ElementGap
}

const sizeOf = ({ height, width }: Bounds) => `${width}×${height}`

const painted = (box: Bounds) =>
  Unpublished.gap("no_accessibility", `the page publishes nothing of what its canvas or plugin (${sizeOf(box)}) shows`)
const wrapsPainted = (box: Bounds) =>
  Unpublished.gap("no_accessibility", `the page publishes nothing of an area (${sizeOf(box)}) that may be a canvas`)
const undrawn = (box: Bounds) =>
  Unpublished.gap(
    "virtualized",
    `a list in the page (${sizeOf(box)}) is far taller than the rows that it has drawn; scroll to the others`,
  )

/** The engines' bridge to AT-SPI searches no further than this among the children of one element. */
const mostSearched = 65_536
const beyondSearch: ElementGap = {
  reason: "truncated_children",
  detail: `an element has over ${mostSearched} children, and a search sees no more than that`,
  hides: "children",
}

/** The least size of an element that is surveyed. Smaller ones are icons, avatars and single rows. */
const large = { width: 120, height: 80 }
/** The survey of a page ends after this many large elements, nearest the top of the tree first. */
const mostSurveyed = 600

/** A virtual list draws fewer rows than this. */
const mostRows = 200

const isLarge = ({ height, width }: Bounds) => width >= large.width && height >= large.height

type Span = readonly [top: number, bottom: number]

const spanOf = (box: Bounds): Span => [box.y, Boxes.bottom(box)]

/** The average distance from one item's top to the next one's, within a stretch. */
const pitchOf = ({ between, from, to }: Boxes.Stretch<Reference>) =>
  from && to && to.y >= from.y ? (to.y - from.y) / (between.length + 1) : Number.POSITIVE_INFINITY

/**
 * Whether a stretch's rows are spaced unlike those of the other stretches, and so must each be measured. Evenly spaced
 * rows are taken to be like the ones that were sampled.
 */
const isUneven = (stretch: Boxes.Stretch<Reference>, all: ReadonlyArray<Boxes.Stretch<Reference>>) => {
  const usual = all.map(pitchOf).sort((a, b) => a - b)[all.length >> 1] ?? 0
  return !(Math.abs(pitchOf(stretch) - usual) * (stretch.between.length + 1) < large.height / 2)
}

/**
 * A virtual list is far taller than the view that scrolls it, and holds one block of rows around the part in view.
 * A page that merely leaves room has its content in several blocks, or beside the tall element, or short of the view.
 */
const isMostlyUndrawn = (tall: Bounds, view: Bounds, filled: ReadonlyArray<Span>, mustFillView: boolean) => {
  const rows = filled.filter(([top, end]) => end > tall.y && top < Boxes.bottom(tall)).sort(([a], [b]) => a - b)
  const top = rows[0]?.[0] ?? 0
  let end = top
  for (const row of rows) {
    if (row[0] - end > view.height / 2) return false
    end = Math.max(end, row[1])
  }
  const least = mustFillView ? view.height * 0.8 : 0
  return rows.length >= 2 && end - top >= least && end - top <= tall.height / 2
}

/** A box that clips what it holds, and the elements in it that are several times as tall. */
interface View {
  readonly at: Reference
  readonly box: Bounds
  readonly tall: Array<{ readonly at: Reference; readonly box: Bounds }>
}

export class Survey {
  readonly findings: Array<Finding> = []
  private readonly surveyed = new Map<string, Promise<ReadonlyArray<Span>>>()

  constructor(
    private readonly calls: CallBatch,
    private readonly engine: Engine,
  ) {}

  /**
   * Surveys an element and what is below it. `box` is the view that it is seen through, and `isPage` says that this is
   * a document's view.
   */
  async from(at: Reference, box: Bounds, isPage: boolean) {
    if (this.surveyed.has(Lookups.keyOf(at))) return
    const view: View = { at, box, tall: [] }
    const filled = await this.filledBy(at, await Lookups.box(this.calls, at), view)
    this.judge(view, filled, isPage)
  }

  private judge({ at, box, tall }: View, filled: ReadonlyArray<Span>, isPage: boolean) {
    const list = tall.find((each) => isMostlyUndrawn(each.box, box, filled, isPage))
    // The gap has to lie around the rows, which may be beside the tall element and not in it.
    if (list !== undefined) this.findings.push({ at: isPage ? list.at : at, gap: undrawn(list.box) })
  }

  /** The vertical stretches in which an element shows something. */
  private filledBy(at: Reference, box: Bounds | undefined, view: View) {
    const known = this.surveyed.get(Lookups.keyOf(at))
    if (known !== undefined) return known
    if ((box !== undefined && !isLarge(box)) || this.surveyed.size >= mostSurveyed) {
      return Promise.resolve(box ? [spanOf(box)] : [])
    }
    const filled = this.open(at, box, view)
    this.surveyed.set(Lookups.keyOf(at), filled)
    return filled
  }

  /**
   * Surveys one large element and its children, and gives the stretches that they fill. An element with a child more
   * than twice its own height is taken to scroll, and becomes the view for what is below it.
   */
  private async open(at: Reference, box: Bounds | undefined, view: View): Promise<ReadonlyArray<Span>> {
    const { calls } = this
    const [native, count] = await Promise.all([Lookups.native(calls, at), Lookups.count(calls, at)])
    const whole = box ? [spanOf(box)] : []
    const isPage = native === "document web"
    // A frame's document has a survey of its own.
    if (native === "combo box" || (isPage && at !== view.at)) return whole
    const gap = count > mostSearched ? beyondSearch : box && (await this.paintingIn(at, box, native, count))
    if (gap) this.findings.push({ at, gap })
    if (gap || count === 0) return gap || (await this.hasOwnContent(at, native, [])) ? whole : []

    const children = await Lookups.children(calls, at)
    const isTall = box !== undefined && !isPage && box.height >= view.box.height * 3
    if (isTall) view.tall.push({ at, box })
    const { measured, skipped } = await Boxes.sample(children, (child) => Lookups.box(calls, child), isUneven)
    const clips = box && at !== view.at && measured.some((child) => (child.box?.height ?? 0) > box.height * 2)
    const inner: View = clips ? { at, box, tall: [] } : view
    const below = await Promise.all(measured.map((child) => this.filledBy(child.item, child.box, inner)))
    const evenRows = skipped.flatMap(({ from, to }) => (from && to ? [[from.y, to.y] as const] : []))
    const filled = [...below.flat(), ...evenRows]
    if (clips) this.judge(inner, filled, false)
    if (box && this.engine.dropsScrollers) {
      for (const [index, child] of measured.entries()) this.judgeAlone(child.item, child.box, box, view, below[index])
    }
    return clips || (isTall && (await this.hasOwnContent(at, native, children))) ? whole : filled
  }

  /**
   * Looks for a virtual list in an engine that leaves scrolling elements out of the tree. The sign of such a scroller
   * is a tall element that sticks far out of its parent.
   */
  private judgeAlone(
    at: Reference,
    box: Bounds | undefined,
    parent: Bounds,
    view: View,
    filled: ReadonlyArray<Span> = [],
  ) {
    const sticksOut = box !== undefined && box.height - Boxes.verticalOverlap(box, parent) >= view.box.height * 2
    if (sticksOut && isMostlyUndrawn(box, view.box, filled, false)) this.findings.push({ at, gap: undrawn(box) })
  }

  /** Whether an element shows more than its children do. In Firefox and WebKit a run of text is no child. */
  private async hasOwnContent(at: Reference, native: string, children: ReadonlyArray<Reference>) {
    if (children.length > mostRows || (children.length === 0 && native !== "section" && native !== "panel")) return true
    const [own = 0, ...theirs] = await Promise.all([at, ...children].map((each) => this.calls.ask(each, Text.length)))
    // An element's text has a marker or a line break for each child, and may repeat the child's text.
    return own > theirs.reduce<number>((sum, length = 0) => sum + length + 3, 0)
  }

  private async paintingIn(at: Reference, box: Bounds, native: string, count: number) {
    const { calls } = this
    if (native === "canvas") return (await this.hasControls(at, count)) ? undefined : painted(box)
    if (count > 0 || (await calls.ask(at, Text.length))) return undefined
    const attributes = await Lookups.attributes(calls, at)
    if (native === "embedded" || /^(canvas|embed|object)$/.test(attributes.get("tag") ?? "")) return painted(box)
    // An engine keeps an empty element that has one of these attributes, so such an element need not be wrapping a
    // canvas.
    const isKept = ["id", "explicit-name", "xml-roles", "live"].some((each) => attributes.has(each))
    const isWrapper = native === "section" && !isKept && !(await Lookups.states(calls, at))?.has("focusable")
    return this.engine.dropsEmptyElements && isWrapper ? wrapsPainted(box) : undefined
  }

  /** A canvas may hold elements that stand for what it draws. Mere text in it is a message for very old browsers. */
  private async hasControls(at: Reference, count: number) {
    const children = count > 0 ? await Lookups.children(this.calls, at) : []
    const natives = await Promise.all(children.map((child) => Lookups.native(this.calls, child)))
    return natives.some((native) => !/^(static|paragraph|section|link|image)$/.test(native))
  }
}

import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Reader } from "../desktop/Reader.js"
import * as Elements from "../match/Elements.js"
import type * as Matcher from "../match/Matcher.js"
import { remembering } from "../match/Remembering.js"
import * as Transcript from "../match/Transcript.js"
import type { DesktopError, Element, ElementRef, Field, Gap, Reading, Tree } from "../port/index.js"
import * as Aim from "../wait/Aim.js"
import type { Look } from "../wait/Probe.js"
import * as Places from "./Places.js"
import * as Search from "./Search.js"

export interface ContainerText {
  readonly container: Search.Container
  readonly transcript: Transcript.Transcript
  /** The element that the transcript was made from. */
  readonly root: Element | undefined
}

/** The reading's own gaps could hide a whole text. The gaps of a transcript could hide a part of that one text. */
export interface TextsFound extends Reading<ReadonlyArray<ContainerText>> {
  readonly reads: ReadonlyArray<Search.Read>
  /**
   * Set when one element's text was read. These are the gaps of the search for it, which were judged to hide no other
   * match.
   */
  readonly gapsBeside?: ReadonlyArray<Gap> | undefined
}

export type ReadTexts = (
  look: Look,
  containers: ReadonlyArray<Search.Container>,
) => Effect.Effect<TextsFound, DesktopError>

const fields: ReadonlyArray<Field> = ["title", "value"]

const textIn = remembering((tree: Tree) => {
  const { gaps, root } = Elements.trusted(tree)
  return { root, transcript: Transcript.of(root, gaps) }
})

const textOf = ({ container, tree }: Search.Read): ContainerText => ({ container, ...textIn(tree) })

export const ofContainers =
  (reader: Reader): ReadTexts =>
  (look, containers) =>
    Effect.map(Search.readAll(reader, look, containers, { fields }), (trees) => {
      const reads = Arr.zipWith(containers, trees, (container, tree) => ({ container, tree, isNested: true }))
      return { value: reads.map(textOf), gaps: [], reads }
    })

/**
 * Reads the text of the one element that matches. Once it is certain that no other does, the wait follows that element
 * for as long as it is shown, even if it stops matching.
 */
export const ofElement = (reader: Reader, matcher: Matcher.Matcher): ReadTexts => {
  const query = { fields: Arr.union(fields, matcher.needs.fields) }
  const search = Search.make(reader, matcher, query)
  const searchRole = Search.make(reader, { ...matcher, request: { role: matcher.request.role } }, query)
  const rivalGaps = Places.rivalGaps(reader, matcher)
  let kept: ElementRef | undefined

  // A shortcut would not notice the element dying while its text is read, so each search is exhaustive.
  const find = (look: Look, containers: ReadonlyArray<Search.Container>) =>
    Effect.gen(function* () {
      if (kept !== undefined) {
        const { gaps, reads, value } = yield* searchRole(look, containers)
        const same = value.filter(({ element }) => element.ref === kept)
        if (same.length > 0) return { value: same, gaps: [], reads, gapsBeside: gaps }
      }
      const found = yield* search(look, containers)
      const [only, ...rivals] = found.value
      kept = undefined
      if (only === undefined) return found
      if (rivals.length > 0) {
        const detail = `${found.value.length} elements match ${matcher.description}; describe it more closely, or add a scope`
        return { ...found, value: [], gaps: [{ reason: "ambiguous", detail } satisfies Gap] }
      }
      const gaps = yield* rivalGaps(look, found, only.element)
      // With `nth`, the match is whichever element has that position now, so it is not kept.
      if (gaps.length === 0 && matcher.request.nth === undefined) kept = only.element.ref
      return { ...found, gaps, gapsBeside: found.gaps }
    })

  return (look, containers) =>
    Effect.gen(function* () {
      const found = yield* find(Aim.exhaustive(look), containers)
      const [only] = found.value
      if (only === undefined) return { ...found, value: [] }
      const container = { window: only.window, root: only.element.ref }
      // A row or a group that the caller found earlier stands for all the text inside it, and not just for its name.
      const isWhole = matcher.request.pin !== undefined && only.element.value === undefined
      const transcript = isWhole ? undefined : Transcript.ofOwn(only.element)
      if (transcript !== undefined) return { ...found, value: [{ container, transcript, root: only.element }] }
      const read = yield* Search.readWhole(reader, look, container, { fields })
      return { ...found, value: [textOf(read)], reads: [...found.reads, read] }
    })
}

/** Only elements with a gap, documents and dialogs bear on whether a text that has left is gone. */
const landmarksIn = ({ children }: Element): ReadonlyArray<Element> =>
  children.flatMap((child) =>
    child.gaps?.length || child.role === "document" || child.role === "dialog" ? [child] : landmarksIn(child),
  )

/**
 * Finds the innermost landmarks that hold a text, within an element that contains it. If none does, it gives the
 * element itself.
 */
export const holdersOf = (
  holds: (transcript: Transcript.Transcript) => boolean,
  element: Element,
): ReadonlyArray<ElementRef> => {
  const inner = landmarksIn(element).filter((each) => holds(Transcript.of(each)))
  return inner.length === 0 ? [element.ref] : inner.flatMap((each) => holdersOf(holds, each))
}

import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as ModalStacks from "../desktop/ModalStacks.js"
import * as Reader from "../desktop/Reader.js"
import * as Elements from "../match/Elements.js"
import * as Matcher from "../match/Matcher.js"
import * as NearMisses from "../match/NearMisses.js"
import type { DesktopError, Element, ElementRef, Reading, Tree, WindowFacts } from "../port/index.js"
import * as Pattern from "../text/Pattern.js"
import * as Aim from "../wait/Aim.js"
import * as Limits from "../wait/Limits.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"

/** A window, or one container in it. */
export interface Container {
  readonly window: WindowFacts
  readonly root?: ElementRef | undefined
  readonly enableWeb?: boolean | undefined
  /** The documents that hold `root`, which a read that starts there does not show. */
  readonly documents?: ReadonlyArray<ElementRef> | undefined
}

/** A container's tree, as one read gave it. */
export interface Read {
  readonly container: Container
  readonly tree: Tree
  /** Whether every element in the tree lies below all of its ancestors. A search by role may leave those out. */
  readonly isNested: boolean
  readonly closedMenus?: boolean | undefined
}

export interface Located {
  readonly window: WindowFacts
  readonly element: Element
}

export interface Found extends Reading<ReadonlyArray<Located>> {
  readonly reads: ReadonlyArray<Read>
  /** Set when only the hinted elements were searched. It is the time at which to search the rest. */
  readonly lookAgainAt?: number | undefined
  /**
   * Whether every field was read. A search near a hint reads so few elements that this is quicker than a second read of
   * the matches.
   */
  readonly hasAllFields?: boolean | undefined
}

/** A read, with the matches in it and the gaps that could hide another. */
type Searched = Read & Reading<ReadonlyArray<Element>>

/** Reads to try in turn, until one finds something or can be trusted to have missed nothing. */
type Attempts = Arr.NonEmptyReadonlyArray<Partial<Reader.Query>>

/** What a search remembers of its last look. */
interface Previous {
  /** How long the last search of everything took. */
  readonly wholeMs: number
  readonly wasEmpty?: boolean
  readonly parents?: ReadonlySet<ElementRef> | undefined
}

const followUpMs = 100
const detailMs = 500
const diagnosisMs = 300

const noteModal = (reader: Reader.Reader, look: Look, window: WindowFacts, { candidates, gaps, root }: Tree) => {
  if (root === undefined || gaps.length > 0 || candidates !== undefined) return Effect.void
  const modal = ModalStacks.soleModalIn(root)
  if (modal === undefined) reader.modals.metNone(window)
  if (modal === undefined || reader.modals.knows(window, modal.ref)) return Effect.void
  return Effect.map(reader.tree(look, window, { root: modal.ref, rootOnly: true, fields: ["title"] }), (titled) =>
    reader.modals.met(window, modal.ref, titled.root?.title ?? ""),
  )
}

export const read = (
  reader: Reader.Reader,
  look: Look,
  { enableWeb, root, window }: Container,
  query: Reader.Query,
) => {
  reader.watch({ kind: "elements", pid: window.pid })
  const tree = reader.tree(look, window, { root, enableWeb, ...query })
  const isOfWindow = root === undefined && query.near === undefined
  return isOfWindow ? Effect.tap(tree, (read) => noteModal(reader, look, window, read)) : tree
}

/** Up to this many containers are each read and shared by themselves, so that a slow one holds up no other. */
const few = 16

/** The trees of these containers, in their order. */
export const readAll = (
  reader: Reader.Reader,
  look: Look,
  containers: ReadonlyArray<Container>,
  query: Reader.Query,
) => {
  if (containers.length <= few || containers.some(({ root }) => root !== undefined))
    return inEach(containers, (container) => read(reader, look, container, query))
  const windows = containers.map(({ window }) => window)
  for (const pid of new Set(windows.map((window) => window.pid))) reader.watch({ kind: "elements", pid })
  return Effect.tap(reader.trees(look, windows, { enableWeb: containers[0]?.enableWeb, ...query }), (trees) => {
    const notes = query.near ? [] : Arr.zipWith(windows, trees, (window, tree) => noteModal(reader, look, window, tree))
    return Effect.all(notes.filter((note) => note !== Effect.void))
  })
}

/** Every element of a container, by default with no fields: enough to tell what lies in what. */
export const readWhole = (reader: Reader.Reader, look: Look, container: Container, query: Partial<Reader.Query> = {}) =>
  Effect.map(
    read(reader, look, container, { fields: [], ...query }),
    (tree): Read => ({ container, tree, isNested: true }),
  )

/** The parents of the elements that were found, where the reads show them. */
const parentsOf = ({ reads, value }: Found) => {
  const refs = value.map(({ element }) => element.ref)
  const lines = reads.flatMap(({ isNested, tree }) => (isNested ? [...Elements.linesTo(tree.root, refs).values()] : []))
  return new Set(lines.flatMap((line) => line.at(-2)?.ref ?? []))
}

/**
 * One wait's search for a matcher's elements. It tries the cheap reads first, and pays for proof only when needed.
 * `titlesFirst` suits a caller that wants the matches alone, since the reads may then show nothing around them.
 */
export const make = (
  reader: Reader.Reader,
  matcher: Matcher.Matcher,
  { titlesFirst, ...extra }: Partial<Reader.Query> = {},
) => {
  const query = { ...matcher.needs, ...extra }
  const isTitleSought = titlesFirst ? Matcher.titleTest(matcher) : undefined
  let previous: Previous = { wholeMs: 0 }
  let followUpAt: number | undefined
  const isPositional = Matcher.isPositional(matcher)

  const mayHaveMissed = ({ tree, value }: Searched) => value.length === 0 && tree.mayHaveMissed === true

  /** Where a read gave only candidates, this goes on to read those whose titles could match. */
  const readFor = (look: Look, containers: ReadonlyArray<Container>, attempt: Partial<Reader.Query>) =>
    Effect.flatMap(readAll(reader, look, containers, { ...query, ...attempt }), (trees) =>
      trees.every(({ candidates }) => candidates === undefined)
        ? Effect.succeed(trees)
        : inEach(Arr.zip(containers, trees), ([container, tree]) => {
            const near = tree.candidates?.flatMap(({ ref, title }) => (isTitleSought?.(title) ? [ref] : []))
            return near?.length
              ? read(reader, look, container, { ...query, mayMiss: true, near })
              : Effect.succeed(tree)
          }),
    )

  const searchIn = (
    look: Look,
    containers: ReadonlyArray<Container>,
    [attempt, ...others]: Attempts,
  ): Effect.Effect<ReadonlyArray<Searched>, DesktopError> =>
    Effect.flatMap(readFor(look, containers, attempt), (trees) => {
      const search = Matcher.searcher(matcher)
      const each = Arr.zipWith(containers, trees, (container, tree): Searched => {
        const { gaps, value } = search(tree, container.root !== undefined)
        const isNested = query.roles === undefined || tree.isNested === true
        return { container, tree, isNested, closedMenus: query.closedMenus, gaps, value }
      })
      const unsure = each.filter(mayHaveMissed)
      if (unsure.length === 0 || !Arr.isNonEmptyArray(others)) return Effect.succeed(each)
      const again = unsure.map(({ container }) => container)
      return Effect.map(searchIn(look, again, others), (proved) =>
        each.map((found) => proved[unsure.indexOf(found)] ?? found),
      )
    })

  const attemptsFor = (look: Look): Attempts => {
    const { endsOnMiss, isExhaustive, provesMiss } = Aim.needs(look)
    // A shortcut may leave gaps out, and a wait for something to go must know which gaps stood beside it from the
    // start.
    const isFirstSighting = endsOnMiss && previous.wasEmpty !== false
    if (query.roles === undefined || isExhaustive || isPositional || isFirstSighting) return [{}]
    if (!provesMiss) return [{ mayMiss: true, titlesFirst: isTitleSought !== undefined }]
    // If the last look found nothing, a shortcut would most likely miss too, and the full read would follow anyway. The
    // same goes after a hint about the parent of a match, since that is how an app announces a removal.
    return previous.wasEmpty || look.near.some((ref) => previous.parents?.has(ref)) ? [{}] : [{ mayMiss: true }, {}]
  }

  /**
   * After a look that found nothing, a new match is most likely near the elements that hints have named. Those may lie
   * outside a scope, so a scoped search does not take this shortcut.
   */
  const mayLookNear = (look: Look, containers: ReadonlyArray<Container>) =>
    previous.wasEmpty &&
    !isPositional &&
    look.near.length > 0 &&
    Aim.needs(look).isAnyMatchEnough &&
    query.roles &&
    containers.every(({ root }) => !root)

  return (look: Look, containers: ReadonlyArray<Container>): Effect.Effect<Found, DesktopError> =>
    Effect.gen(function* () {
      yield* Pattern.checkRequest({ element: matcher.request })
      const isNear = mayLookNear(look, containers)
      const attempts: Attempts = isNear
        ? [{ mayMiss: true, near: look.near, fields: Elements.allFields }]
        : attemptsFor(look)
      const began = yield* Moment.millis
      const reads = yield* searchIn(look, containers, attempts)
      const value = reads.flatMap(({ container: { window }, value }) => value.map((element) => ({ window, element })))
      const found = { value, gaps: reads.flatMap(({ gaps }) => gaps), reads }
      const wasEmpty = found.value.length === 0
      const parents = Aim.needs(look).endsOnMiss && !wasEmpty ? parentsOf(found) : undefined
      previous = { wholeMs: isNear ? previous.wholeMs : (yield* Moment.millis) - began, wasEmpty, parents }
      // The whole search follows a few times its own cost later. Rounding that up to a step, counted from the hint,
      // makes every wait on this window pick the same moment, so that they share one read.
      const steps = Math.max(1, Math.ceil((4 * previous.wholeMs) / followUpMs))
      followUpAt = isNear && wasEmpty ? (followUpAt ?? look.since.ms + steps * followUpMs) : undefined
      return { ...found, lookAgainAt: followUpAt, hasAllFields: Boolean(isNear) }
    })
}

/** Runs `f` on the items concurrently. In the usual case of one item, it avoids the cost of starting a fiber. */
export const inEach = <A, B, E>(items: ReadonlyArray<A>, f: (item: A) => Effect.Effect<B, E>) =>
  Effect.forEach(items, f, { concurrency: items.length > 1 ? 16 : 1 })

export const merge = <A>(readings: ReadonlyArray<Reading<ReadonlyArray<A>>>): Reading<ReadonlyArray<A>> => ({
  value: readings.flatMap(({ value }) => value),
  gaps: readings.flatMap(({ gaps }) => gaps),
})

/** Reads one element with every field, and without its children. */
export const reread = (reader: Reader.Reader, look: Look, window: WindowFacts, ref: ElementRef) =>
  reader.tree(look, window, { root: ref, rootOnly: true, closedMenus: true, fields: Elements.allFields })

/** Adds the fields that the search did not need. The fields that it did read are kept, since they are what matched. */
export const inFull = (reader: Reader.Reader, look: Look, found: ReadonlyArray<Located>) =>
  Effect.flatMap(Reader.briefly(look, detailMs), (brief) =>
    inEach(found, ({ element, window }) =>
      Effect.map(reread(reader, brief, window, element.ref), ({ root }): Located => {
        const seen = Object.entries(element).filter(([, value]) => value !== undefined)
        return { window, element: { ...element, ...root, ...Object.fromEntries(seen) } }
      }),
    ),
  )

/** Looks for what might have been meant, among elements of every role. It is done once, when a wait has failed. */
export const nearMisses = (
  reader: Reader.Reader,
  look: Look,
  containers: ReadonlyArray<Container>,
  matcher: Matcher.Matcher,
) =>
  Effect.gen(function* () {
    const brief = yield* Reader.briefly(look, diagnosisMs)
    const fields = [...new Set(["title" as const, ...matcher.needs.fields])]
    const queries = [{ fields }, ...(Matcher.mayBeInMenu(matcher) ? [{ ...matcher.needs, closedMenus: true }] : [])]
    // A read that is shared with a more patient wait can outlast this one's time, and must not cost it its verdict.
    const trees = yield* inEach(queries, (query) => readAll(reader, brief, containers, query)).pipe(
      Limits.cutOffAt(Reader.endOfReads(brief) + 100, Effect.succeed([])),
    )
    return NearMisses.ofElements(
      matcher,
      trees.flat().map(({ root }) => root),
    )
  })

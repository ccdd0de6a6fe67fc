/** Reads some windows, and says how they differ from what is remembered of them. Each removal is confirmed. */
import * as Effect from "effect/Effect"
import type { Resolver } from "../locate/Resolver.js"
import * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import type { WindowFacts } from "../port/index.js"
import * as Listing from "../read/Listing.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import * as Difference from "./Difference.js"
import * as LostPages from "./LostPages.js"

/** Every element, in those of the target's containers that are followed. */
export const read = (
  resolver: Resolver,
  look: Look,
  style: Listing.Style,
  isFollowed: (window: WindowFacts) => boolean,
) =>
  Effect.gen(function* () {
    const containers = yield* resolver.containers(look, "every")
    const followed = containers.value.filter(({ window }) => isFollowed(window))
    const windows = yield* Search.inEach(followed, (container) =>
      Effect.map(Search.readWhole(resolver.reader, look, container, { fields: Listing.fieldsFor(style) }), (read) => ({
        ...read,
        ...Elements.trusted(read.tree),
      })),
    )
    return { windows, gaps: containers.gaps, seen: containers.seen }
  })

export type Compared = Effect.Effect.Success<ReturnType<ReturnType<typeof make>>>

const mostReplaced = 16

/** The parent of a text in a page. Undefined for any other element. */
const placeOfText = ({ documents, element, parent }: Difference.Remembered) =>
  element.role === "static_text" && documents.length > 0 ? parent?.element.ref : undefined

export const make = (resolver: Resolver, style: Listing.Style, isFollowed: (window: WindowFacts) => boolean) => {
  const judgePages = LostPages.make(resolver.reader)

  const compareOnce = (look: Look, memory: Difference.Memory) =>
    Effect.gen(function* () {
      const reading = yield* read(resolver, look, style, isFollowed)
      const difference = Difference.between(memory, reading, style)
      return { reading, difference, ...(yield* judgePages(look, reading.windows, difference.missing)) }
    })

  /** A browser changes a text by putting a new one in its place. Asking for the old shows that it has not just moved. */
  const wereReplaced = (look: Look, gone: ReadonlyArray<Difference.Remembered>, added: typeof gone) =>
    Effect.gen(function* () {
      const places = new Set(added.flatMap((each) => placeOfText(each) ?? []))
      if (gone.length > mostReplaced || !gone.every((old) => places.has(placeOfText(old) ?? ""))) return false
      const trees = yield* Search.inEach(gone, ({ element, window }) =>
        Search.reread(resolver.reader, look, window, element.ref),
      )
      return trees.every(
        ({ gaps, root }) => root === undefined && gaps.every(({ reason }) => reason === "incomplete_read"),
      )
    })

  return (look: Look, memory: Difference.Memory) =>
    Effect.gen(function* () {
      const began = yield* Moment.millis
      const first = yield* compareOnce(look, memory)
      // An element that moves while its window is being read can be missed, so only two reads prove a removal.
      const isProved = yield* wereReplaced(look, first.gone, first.difference.added)
      const last = isProved ? first : yield* compareOnce(yield* Moment.afresh(look), memory)
      const { difference, doubts, gone, reading } = last
      const suspected = new Set(first.gone)
      const removed = gone.filter((old) => suspected.has(old))

      // An element that only the second read missed is looked for again, after a rest as long as this look took.
      const recheckAt = removed.length < gone.length ? 2 * (yield* Moment.millis) - began : undefined
      const inside = reading.windows.flatMap(({ gaps, root }) => [...gaps, ...Elements.gapsOf(Elements.flatten(root))])
      return {
        ...difference,
        reading,
        memory: Difference.forget(difference.memory, removed),
        removed: removed.filter(({ isListed }) => isListed),
        gaps: [...reading.gaps, ...inside, ...doubts.map(({ gap }) => gap)],
        /** Set when a later look could tell whether something that is missing has gone. */
        lookAgainAt: Moment.earliest([recheckAt, ...doubts.map((doubt) => doubt.lookAgainAt)]),
      }
    })
}

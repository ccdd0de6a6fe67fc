/** Reads some windows, and says how they differ from what is remembered of them. Each removal is confirmed. */
import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import type { Resolver } from "../locate/Resolver.js"
import * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import type { WindowFacts } from "../port/index.js"
import type * as Listing from "../read/Listing.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import * as Difference from "./Difference.js"
import * as LostPages from "./LostPages.js"

/** Every field of every element, in those of the target's containers that are followed. */
export const read = (resolver: Resolver, look: Look, isFollowed: (window: WindowFacts) => boolean) =>
  Effect.gen(function* () {
    const containers = yield* resolver.containers(look, "every")
    const followed = containers.value.filter(({ window }) => isFollowed(window))
    const windows = yield* Search.inEach(followed, (container) =>
      Effect.map(Search.readWhole(resolver.reader, look, container, { fields: Elements.allFields }), (read) => ({
        ...read,
        ...Elements.trusted(read.tree),
      })),
    )
    return { windows, gaps: containers.gaps, seen: containers.seen }
  })

export type Compared = Effect.Effect.Success<ReturnType<ReturnType<typeof make>>>

export const make = (resolver: Resolver, style: Listing.Style, isFollowed: (window: WindowFacts) => boolean) => {
  const judgePages = LostPages.make(resolver.reader)

  const compareOnce = (look: Look, memory: Difference.Memory) =>
    Effect.gen(function* () {
      const reading = yield* read(resolver, look, isFollowed)
      const difference = Difference.between(memory, reading, style)
      return { reading, difference, ...(yield* judgePages(look, reading.windows, difference.missing)) }
    })

  return (look: Look, memory: Difference.Memory) =>
    Effect.gen(function* () {
      const began = yield* Moment.millis
      const first = yield* compareOnce(look, memory)
      // An element that moves while its window is being read can be missed, so only two reads prove a removal.
      const last = first.gone.length === 0 ? first : yield* compareOnce(yield* Reader.afresh(look), memory)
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

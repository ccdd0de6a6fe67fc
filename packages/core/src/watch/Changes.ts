import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import * as Resolver from "../locate/Resolver.js"
import * as Search from "../locate/Search.js"
import * as ToResult from "../locate/ToResult.js"
import * as Elements from "../match/Elements.js"
import type { Gap } from "../port/index.js"
import { caveats } from "../read/Once.js"
import type { Target } from "../request/Arguments.js"
import { noted } from "../request/Note.js"
import type { FoundElement } from "../request/Results.js"
import { define } from "../until/Define.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import * as Difference from "./Difference.js"
import * as LostPages from "./LostPages.js"

/** What is new since a watch's previous element. Each list is in reading order. */
export interface Changes {
  /** What has come into sight, whether it is new or a gap has stopped hiding it. */
  readonly added: ReadonlyArray<FoundElement>
  /** What is certainly no longer shown, as it was last seen. */
  readonly removed: ReadonlyArray<FoundElement>
  /** What has another role, title, value, identifier or state. */
  readonly changed: ReadonlyArray<{ readonly before: FoundElement; readonly after: FoundElement }>
  /** What can't be seen now. A kind of gap that opens or closes is news too, though nothing else may be. */
  readonly gaps: ReadonlyArray<Gap>
  /** Says why there is nothing to watch, or what may be missing. */
  readonly note?: string | undefined
}

const read = (resolver: Resolver.Resolver, look: Look) =>
  Effect.gen(function* () {
    const containers = yield* resolver.containers(look, "every")
    const windows = yield* Search.inEach(containers.value, (container) =>
      Effect.map(Search.readWhole(resolver.reader, look, container, { fields: Elements.allFields }), (read) => ({
        ...read,
        ...Elements.trusted(read.tree),
      })),
    )
    return { windows, gaps: containers.gaps, seen: containers.seen }
  })

const caveatsOf = (
  { gaps, seen, windows }: Effect.Effect.Success<ReturnType<typeof read>>,
  more: ReadonlyArray<Gap>,
) => {
  const inside = windows.flatMap(({ gaps, root }) => [...gaps, ...Elements.gapsOf(Elements.flatten(root))])
  const isEmpty = windows.length === 0 && gaps.length === 0
  return {
    ...caveats([...gaps, ...inside, ...more]),
    ...(isEmpty && noted(`Nothing to watch: ${seen.summary}.`, seen.advice)),
  }
}

/** Details are left out, because some count the seconds for which an app has been silent. */
const kindsOf = (gaps: ReadonlyArray<Gap>) => Arr.dedupe(gaps.map(({ reason }) => reason).sort()).join()

/** Holds at the first look, and at each later one that has something to tell. */
export const hasNews = (target: Target) =>
  define(`${Resolver.describe(target)} changes`, Resolver.open(target), (resolver) => {
    const judgePages = LostPages.make(resolver.reader)
    let memory: Difference.Memory = new Map()
    let toldGaps: string | undefined

    const compare = (look: Look) =>
      Effect.gen(function* () {
        const reading = yield* read(resolver, look)
        const difference = Difference.between(memory, reading)
        return { reading, difference, ...(yield* judgePages(look, reading.windows, difference.missing)) }
      })

    return (look) =>
      Effect.gen(function* () {
        const began = yield* Moment.millis
        const first = yield* compare(look)
        // An element that moves while its window is being read can be missed, so only two reads prove a removal.
        const last = first.gone.length === 0 ? first : yield* compare(yield* Reader.afresh(look))
        const { difference, doubts, gone, reading } = last
        const suspected = new Set(first.gone)
        const removed = gone.filter((old) => suspected.has(old))

        const changes: Changes = {
          added: difference.added.map((each) => ToResult.found(each)),
          removed: removed.filter(({ isListed }) => isListed).map((each) => ToResult.found(each)),
          changed: difference.changed.map(({ after, before }) => ({
            before: ToResult.found(before),
            after: ToResult.found(after),
          })),
          ...caveatsOf(
            reading,
            doubts.map(({ gap }) => gap),
          ),
        }
        const counts = [changes.added.length, changes.removed.length, changes.changed.length]
        const isNews = counts.some((count) => count > 0) || kindsOf(changes.gaps) !== toldGaps
        const seen = { summary: `${counts[0]} added, ${counts[1]} removed, ${counts[2]} changed`, observation: {} }
        // What only the second read missed is looked for again, after a rest as long as this look.
        const ended = yield* Moment.millis
        const recheck = removed.length < gone.length ? [2 * ended - began] : []
        const times = [...recheck, ...doubts.flatMap((doubt) => doubt.lookAgainAt ?? [])]
        const lookAgainAt = times.length === 0 ? undefined : Math.min(...times)

        memory = Difference.forget(difference.memory, removed)
        toldGaps = kindsOf(changes.gaps)
        return { ...(isNews ? Verdict.holds(changes, seen, []) : Verdict.missed(seen, changes.gaps)), lookAgainAt }
      })
  })

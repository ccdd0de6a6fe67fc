/** What a snapshot remembers of its windows, so that a later read can tell what has changed since. */
import * as Struct from "effect/Struct"
import type { ElementRef, WindowFacts } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import type { WindowTarget } from "../request/Results.js"
import * as Difference from "../watch/Difference.js"

/** The ids that the caller knows elements by. An id is never given to a second element. */
export interface Numbering {
  readonly ids: ReadonlyMap<ElementRef, number>
  readonly nextId: number
}

export interface Baseline extends Numbering, Pick<Difference.Difference, "inSight" | "memory"> {
  /** The window that was asked about, with the scope in it. */
  readonly home: WindowTarget & Pick<Target, "scope" | "web_accessibility">
  /**
   * The app's windows that were open but were not read. Every other window is compared, so a new one shows as added.
   */
  readonly ignored: ReadonlySet<number>
}

export const numbering = (known: Iterable<readonly [ElementRef, number]>): Numbering => {
  const ids = new Map(known)
  return { ids, nextId: 1 + [...ids.values()].reduce((most, id) => Math.max(most, id), 0) }
}

/** Elements keep their ids, and new ones get the next. */
export const renumbered = (earlier: Numbering, memory: Difference.Memory): Numbering => {
  let { nextId } = earlier
  const ids = new Map([...memory.keys()].map((ref) => [ref, earlier.ids.get(ref) ?? nextId++]))
  return { ids, nextId }
}

export const homeOf = (target: Target, { id, pid }: WindowFacts): Baseline["home"] => ({
  ...Struct.pick(target, "scope", "web_accessibility"),
  pid,
  window: id,
})

/** The baseline of a first reading. `open` are all the windows that the app had. */
export const of = (
  home: Baseline["home"],
  reading: Difference.Reading,
  open: ReadonlyArray<WindowFacts>,
  earlier: Numbering,
): Baseline => {
  const { inSight, memory } = Difference.between(new Map(), reading, "compact")
  const read = new Set(reading.windows.map(({ container }) => container.window.id))
  const ignored = new Set(open.map(({ id }) => id).filter((id) => !read.has(id)))
  return { home, ignored, inSight, memory, ...renumbered(earlier, memory) }
}

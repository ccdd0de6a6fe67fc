import * as Effect from "effect/Effect"
import * as Elements from "../match/Elements.js"
import type { Element, Gap, WindowFacts } from "../port/index.js"
import type { Look } from "../wait/Probe.js"
import * as Search from "./Search.js"
import type { AreasFound, Sight } from "./Sight.js"
import type { Locator } from "./Snapshots.js"

/** One window or scope with every field of every element, as far as it could be read. */
export interface View {
  readonly window: WindowFacts | undefined
  readonly root: Element | undefined
  readonly locator: Locator | undefined
  readonly gaps: ReadonlyArray<Gap>
}

export const read = ({ locator, reader }: Sight, look: Look, areas: AreasFound) =>
  Effect.gen(function* () {
    const [area] = areas.value
    const tree = area && Elements.trusted(yield* Search.read(reader, look, area, { fields: Elements.allFields }))
    const gaps = [...areas.gaps, ...(tree?.gaps ?? []), ...Elements.gapsOf(Elements.flatten(tree?.root))]
    return { window: area?.window, root: tree?.root, locator, gaps } satisfies View
  })

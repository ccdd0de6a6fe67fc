import * as Effect from "effect/Effect"
import * as Elements from "../match/Elements.js"
import type { Element, Gap, WindowFacts } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import type { Look } from "../wait/Probe.js"
import type { Reading } from "../watch/Difference.js"
import type { ContainersFound, Resolver } from "./Resolver.js"
import * as Search from "./Search.js"
import type { ScopeSource } from "./Snapshots.js"

/** One window or scope with every element, as far as it could be read. */
export interface View {
  readonly target: Target
  readonly window: WindowFacts | undefined
  readonly root: Element | undefined
  readonly scopeSource: ScopeSource | undefined
  readonly gaps: ReadonlyArray<Gap>
  /** The same read, in the form that a later one is compared with. */
  readonly reading: Reading
  /** All the app's windows. */
  readonly open: ReadonlyArray<WindowFacts>
}

export const read = (
  { reader, scopeSource, target }: Resolver,
  look: Look,
  containers: ContainersFound,
  fields = Elements.allFields,
) =>
  Effect.gen(function* () {
    const [container] = containers.value
    const tree = container && Elements.trusted(yield* Search.read(reader, look, container, { fields }))
    const gaps = [...containers.gaps, ...(tree?.gaps ?? []), ...Elements.gapsOf(Elements.flatten(tree?.root))]
    const reading = { windows: container && tree ? [{ container, ...tree }] : [], gaps: containers.gaps }
    const open = containers.windows.all
    return { target, window: container?.window, root: tree?.root, scopeSource, gaps, reading, open } satisfies View
  })

import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Reader } from "../desktop/Reader.js"
import * as Elements from "../match/Elements.js"
import type * as Matcher from "../match/Matcher.js"
import * as Transcript from "../match/Transcript.js"
import type { DesktopError, ElementRef, Field, Gap, Reading } from "../port/index.js"
import type { Look } from "../wait/Probe.js"
import * as Search from "./Search.js"

export interface ContainerText {
  readonly container: Search.Container
  readonly transcript: Transcript.Transcript
}

/** The gaps of the reading could hide another text; those of a transcript, a part of it. */
export type ReadTexts = (
  look: Look,
  containers: ReadonlyArray<Search.Container>,
) => Effect.Effect<Reading<ReadonlyArray<ContainerText>>, DesktopError>

const fields: ReadonlyArray<Field> = ["title", "value"]

export const ofContainer = (reader: Reader, look: Look, container: Search.Container) =>
  Effect.map(Search.read(reader, look, container, { fields }), (tree): ContainerText => {
    const { gaps, root } = Elements.trusted(tree)
    return { container, transcript: Transcript.of(root, gaps) }
  })

export const ofContainers =
  (reader: Reader): ReadTexts =>
  (look, containers) =>
    Effect.map(
      Search.inEach(containers, (container) => ofContainer(reader, look, container)),
      (value) => ({ value, gaps: [] }),
    )

/** The text of the one element that matches. Once that is certain, it stays this wait's element while it is shown. */
export const ofElement = (reader: Reader, matcher: Matcher.Matcher): ReadTexts => {
  const query = { fields: Arr.union(fields, matcher.needs.fields) }
  const search = Search.make(reader, matcher, query)
  const searchRole = Search.make(reader, { ...matcher, criteria: [] }, query)
  let kept: ElementRef | undefined

  const find = (look: Look, containers: ReadonlyArray<Search.Container>): Effect.Effect<Search.Found, DesktopError> =>
    Effect.gen(function* () {
      if (kept !== undefined) {
        // A shortcut would not notice the element dying while its text is read, which a change must not rest on.
        const { value } = yield* searchRole({ ...look, wants: "both" }, containers)
        const same = value.filter(({ element }) => element.ref === kept)
        if (same.length > 0) return { value: same, gaps: [] }
      }
      const found = yield* search({ ...look, wants: "both" }, containers)
      kept = found.value.length === 1 && found.gaps.length === 0 ? found.value[0]?.element.ref : undefined
      if (found.value.length <= 1) return found
      const detail = `${found.value.length} elements match ${matcher.description}; describe it more closely, or add a scope`
      return { value: [], gaps: [{ reason: "ambiguous", detail } satisfies Gap] }
    })

  return (look, containers) =>
    Effect.flatMap(find(look, containers), ({ gaps, value }) =>
      Effect.map(
        Search.inEach(value, ({ element, window }) => {
          const container = { window, root: element.ref }
          const transcript = Transcript.ofOwn(element)
          return transcript === undefined
            ? ofContainer(reader, look, container)
            : Effect.succeed({ container, transcript })
        }),
        (texts) => ({ value: texts, gaps }),
      ),
    )
}

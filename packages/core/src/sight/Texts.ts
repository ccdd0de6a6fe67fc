import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Elements from "../match/Elements.js"
import type * as Matcher from "../match/Matcher.js"
import * as Transcript from "../match/Transcript.js"
import type { DesktopError, ElementRef, Field, Gap, Reading } from "../port/index.js"
import type { Look } from "../wait/Probe.js"
import type { Reader } from "./Reader.js"
import * as Search from "./Search.js"

export interface AreaText {
  readonly area: Search.Area
  readonly transcript: Transcript.Transcript
}

/** The gaps of the reading could hide another text; those of a transcript, a part of it. */
export type ReadTexts = (
  look: Look,
  areas: ReadonlyArray<Search.Area>,
) => Effect.Effect<Reading<ReadonlyArray<AreaText>>, DesktopError>

const fields: ReadonlyArray<Field> = ["title", "value"]

export const ofArea = (reader: Reader, look: Look, area: Search.Area) =>
  Effect.map(Search.read(reader, look, area, { fields }), (tree): AreaText => {
    const { gaps, root } = Elements.trusted(tree)
    return { area, transcript: Transcript.of(root, gaps) }
  })

export const ofAreas =
  (reader: Reader): ReadTexts =>
  (look, areas) =>
    Effect.map(
      Search.inEach(areas, (area) => ofArea(reader, look, area)),
      (value) => ({ value, gaps: [] }),
    )

/** The text of the one element that matches. Once that is certain, it stays this wait's element while it is shown. */
export const ofElement = (reader: Reader, matcher: Matcher.Matcher): ReadTexts => {
  const query = { fields: Arr.union(fields, matcher.needs.fields) }
  const search = Search.make(reader, matcher, query)
  const searchRole = Search.make(reader, { ...matcher, criteria: [] }, query)
  let kept: ElementRef | undefined

  const find = (look: Look, areas: ReadonlyArray<Search.Area>): Effect.Effect<Search.Found, DesktopError> =>
    Effect.gen(function* () {
      if (kept !== undefined) {
        // A shortcut would not notice the element dying while its text is read, which a change must not rest on.
        const { value } = yield* searchRole({ ...look, wants: "both" }, areas)
        const same = value.filter(({ element }) => element.ref === kept)
        if (same.length > 0) return { value: same, gaps: [] }
      }
      const found = yield* search({ ...look, wants: "both" }, areas)
      kept = found.value.length === 1 && found.gaps.length === 0 ? found.value[0]?.element.ref : undefined
      if (found.value.length <= 1) return found
      const detail = `${found.value.length} elements match ${matcher.description}; describe it more closely, or add a scope`
      return { value: [], gaps: [{ reason: "ambiguous", detail } satisfies Gap] }
    })

  return (look, areas) =>
    Effect.flatMap(find(look, areas), ({ gaps, value }) =>
      Effect.map(
        Search.inEach(value, ({ element, window }) => {
          const area = { window, root: element.ref }
          const transcript = Transcript.ofOwn(element)
          return transcript === undefined ? ofArea(reader, look, area) : Effect.succeed({ area, transcript })
        }),
        (texts) => ({ value: texts, gaps }),
      ),
    )
}

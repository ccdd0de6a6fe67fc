/** Adds the text that is recognized in a picture to the text that an app publishes. */
import * as Effect from "effect/Effect"
import * as Resolver from "../locate/Resolver.js"
import type { Container } from "../locate/Search.js"
import * as Texts from "../locate/Texts.js"
import * as ToResult from "../locate/ToResult.js"
import * as Matcher from "../match/Matcher.js"
import * as NearMisses from "../match/NearMisses.js"
import type { Sought } from "../match/Sought.js"
import type { Transcript } from "../match/Transcript.js"
import type { DesktopError, Gap } from "../port/index.js"
import { bounded, caveats, once } from "../read/Once.js"
import type { Target } from "../request/Arguments.js"
import type { TextResult } from "../request/Results.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import type { DesktopCondition } from "../until/Define.js"
import type { Source } from "../until/Texts.js"
import * as Aim from "../wait/Aim.js"
import * as Moment from "../wait/Moment.js"
import * as Probe from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { misreading } from "./Drawn.js"
import * as Eye from "./Eye.js"
import * as Recognition from "./Recognition.js"

/** The target's windows or scope, or the one element in them. */
const containersOf = (resolver: Resolver.Resolver, element: Matcher.Request | undefined, need: Resolver.Need) => {
  const findElement = element && Texts.ofElement(resolver.reader, Matcher.compile(element))
  return (look: Probe.Look): Effect.Effect<ReadonlyArray<Container>, DesktopError> =>
    Effect.flatMap(resolver.containers(look, need), ({ value }) =>
      findElement
        ? Effect.map(findElement(look, value), (found) => found.value.map(({ container }) => container))
        : Effect.succeed(value),
    )
}

/** The lines of `drawn` that `published` does not have already. */
const added = (published: string, drawn: string) => {
  const known = Compare.label(published)
  return drawn.split("\n").filter((line) => !known.includes(Compare.label(line)))
}

const joined = (published: string, drawn: string) => [published, ...added(published, drawn)].filter(Boolean).join("\n")

/**
 * Recognition does not keep spacing, so its text is compared as a label is. It may also have skipped a line. The gap
 * says so, and keeps a pattern from matching an empty text or across lines.
 */
const transcriptOf = (text: string): Transcript => ({
  text,
  labels: [text],
  isAllLabels: true,
  gaps: [{ ...misreading, reason: "incomplete_read" }],
})

const missedIn = (published: Verdict.Seen, drawn: string, sought: string | undefined): Verdict.Seen => {
  if (drawn === "") return published
  const text = joined(published.observation.text ?? "", drawn)
  const near_misses = sought === undefined ? [] : NearMisses.among(sought, text.split("\n"))
  const reads = `picture reads ${Quote.quote(drawn, 160)}`
  return {
    ...published,
    summary: `its ${reads}`,
    gist: "it was not recognized in the picture",
    observation: { ...published.observation, ...ToResult.text(text), near_misses },
    advice: NearMisses.advise(near_misses) ?? `The ${reads}.`,
  }
}

/** Holds when the condition on the published text does, or else when the picture has what is sought. */
export const probe = <A>(published: DesktopCondition<A>, source: Source, sought: Sought<A>) =>
  Effect.gen(function* () {
    const tree = yield* Probe.joined(published)
    const resolver = yield* Resolver.open(source)
    const containers = containersOf(resolver, source.element, "every")
    const eye = yield* Eye.open(resolver.reader)
    const recognize = yield* Recognition.open

    const look = (look: Probe.Look) =>
      Effect.gen(function* () {
        const verdict = yield* tree.look(look)
        if (Verdict.isHolds(verdict) || look.stage === "arming") return verdict
        const thorough = Aim.exhaustive(look)
        const sights = yield* eye.see(thorough, yield* containers(thorough))
        // With no window or element there is no picture to misread, so the tree's verdict stands.
        if (sights.length === 0) return verdict

        const lookAgainAt = Moment.earliest([verdict, ...sights].map((each) => each.lookAgainAt))
        const [texts, gaps]: [Array<string>, Array<Gap>] = [[], []]
        for (const sight of sights) {
          const { value: text, ...read } = yield* recognize(look, sight)
          gaps.push(...read.gaps)
          if (text === undefined) continue
          texts.push(text)
          const { value: find, ...search } = sought.findIn(transcriptOf(text))
          gaps.push(...search.gaps)
          if (find === undefined) continue
          const window = ToResult.target(sight.container.window)
          const seen = {
            summary: "it was recognized in the picture",
            observation: ToResult.text(text, find.at()),
            window,
          }
          return { ...Verdict.holds(find.value, seen, [misreading]), lookAgainAt }
        }
        const seen = missedIn(verdict.seen, texts.join("\n").trim(), sought.literal)
        return { ...Verdict.missed(seen, [...gaps, misreading, ...verdict.gaps]), lookAgainAt }
      })

    return { look, listen: eye.listenWith(tree.listen) }
  })

/** A read's result, with the lines that only the picture has after the published ones. */
export const read = (published: TextResult, target: Target, element: Matcher.Request | undefined) =>
  once(target, (resolver, look) =>
    Effect.gen(function* () {
      const containers = yield* containersOf(resolver, element, "one")(look)
      const own = containers.filter(({ window }) => window.id === published.target?.window)
      const [sight] = yield* (yield* Eye.open(resolver.reader)).see(look, own)
      if (sight === undefined) return { ...published, ...caveats([...published.gaps, misreading]) }
      const drawn = yield* (yield* Recognition.open)(look, sight)
      const cut = bounded(joined(published.text, drawn.value ?? ""))
      return { ...published, text: cut.value, ...caveats([...drawn.gaps, ...cut.gaps, misreading, ...published.gaps]) }
    }).pipe(Effect.scoped),
  )

import * as Effect from "effect/Effect"
import * as Condition from "../Condition.js"
import * as Matcher from "../match/Matcher.js"
import * as NearMisses from "../match/NearMisses.js"
import * as Text from "../match/Text.js"
import * as Transcript from "../match/Transcript.js"
import type { Gap } from "../port/index.js"
import type { ElementMatcher, Place } from "../request/Arguments.js"
import * as Shapes from "../sight/Shapes.js"
import * as Sight from "../sight/Sight.js"
import * as Texts from "../sight/Texts.js"
import type * as Probe from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { define } from "./Define.js"
import { noneSeen } from "./Elements.js"
import { gone } from "./Gone.js"

/** Whose text: the place's, or that of one element in it. */
export type Source = Place & { readonly element?: ElementMatcher | undefined }

// The text that is sought is never quoted: it may be a password.
const describe = ({ element, ...place }: Source) =>
  `the text of ${element === undefined ? "" : `${Matcher.compile(element).description} in `}${Sight.describe(place)}`

type Judge<A> = (texts: ReadonlyArray<Texts.AreaText>, gaps: ReadonlyArray<Gap>, look: Probe.Look) => Verdict.Verdict<A>

/** `judge` is asked only when there is some text; `gaps` are all that could hide any. */
const onText = <A>(clause: string, source: Source, need: Sight.Need, judge: Judge<A>) =>
  define(`${describe(source)} ${clause}`.trim(), Sight.open(source), (sight) => {
    const matcher = source.element && Matcher.compile(source.element)
    const read = matcher ? Texts.ofElement(sight.reader, matcher) : Texts.ofAreas(sight.reader)
    return (look) =>
      Effect.gen(function* () {
        const areas = yield* sight.areas(look, need)
        const { gaps, value } = yield* read(look, areas.value)
        const all = [...areas.gaps, ...gaps, ...value.flatMap(({ transcript }) => transcript.gaps)]
        const verdict =
          value.length > 0
            ? judge(value, all, look)
            : Verdict.missed(matcher ? yield* noneSeen(sight, look, areas, matcher) : areas.seen, all)
        return yield* sight.confirm(look, areas, verdict)
      })
  })

const seenText = (texts: ReadonlyArray<Texts.AreaText>, at = 0): Verdict.Seen => {
  const text = texts.map(({ transcript }) => transcript.text).join("\n")
  const window = texts[0] && Shapes.target(texts[0].area.window)
  return { summary: `it reads ${Text.quote(text, 80)}`, observation: Shapes.text(text, at), window }
}

const withNearMisses = (look: Probe.Look, sought: string, texts: ReadonlyArray<Texts.AreaText>): Verdict.Seen => {
  const seen = seenText(texts)
  if (look.stage !== "last" || look.wants === "absence") return seen
  const lines = texts.flatMap(({ transcript }) => transcript.text.split("\n"))
  const near_misses = NearMisses.among(sought, lines)
  return { ...seen, observation: { ...seen.observation, near_misses }, advice: NearMisses.advise(near_misses) }
}

/** Holds whenever the text can be read whole. */
const whole = (source: Source, need: Sight.Need) =>
  onText("", source, need, (texts, gaps) =>
    gaps.length === 0 && texts[0]
      ? Verdict.holds(texts[0].transcript, seenText(texts))
      : Verdict.missed(seenText(texts), gaps),
  )

export const text = (source: Source) => whole(source, "one").pipe(Condition.map(({ text }) => text))

export const equals = (source: Source, sought: string) =>
  onText("equals the given text", source, "one", (texts, gaps, look) =>
    gaps.length === 0 && texts[0] && Transcript.equals(texts[0].transcript, sought)
      ? Verdict.holds(texts[0].transcript.text, seenText(texts))
      : Verdict.missed(withNearMisses(look, sought, texts), gaps),
  )

export const contains = (source: Source, sought: string) =>
  onText("contains the given text", source, "every", (texts, gaps, look) => {
    const holder = texts.find(({ transcript }) => Transcript.contains(transcript, sought))
    if (holder === undefined) return Verdict.missed(withNearMisses(look, sought, texts), gaps)
    const { text } = holder.transcript
    return Verdict.holds(text, { ...seenText([holder], Text.indexOf(text, sought)), summary: "it contains it" }, gaps)
  })

export const changes = (source: Source, from?: string) =>
  whole(source, from === undefined ? "same" : "one").pipe(
    Condition.changed<Transcript.Transcript>({
      from: from === undefined ? undefined : Transcript.ofValue(from),
      equivalence: (before, after) => Transcript.equals(after, before.text),
    }),
    Condition.map(({ after, before }) => ({ before: before.text, text: after.text })),
  )

export const isGone = (source: Source, sought: string, appearMs?: number) =>
  gone(`${describe(source)} no longer contains the given text`, contains(source, sought), {
    reason: "text_gone",
    appearMs,
  })

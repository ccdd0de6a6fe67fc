import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Order from "effect/Order"
import * as Condition from "../Condition.js"
import * as Resolver from "../locate/Resolver.js"
import * as Texts from "../locate/Texts.js"
import * as ToResult from "../locate/ToResult.js"
import * as Gaps from "../match/Gaps.js"
import * as Matcher from "../match/Matcher.js"
import * as NearMisses from "../match/NearMisses.js"
import * as Transcript from "../match/Transcript.js"
import type { Gap, Role } from "../port/index.js"
import type { ElementMatcher, Target } from "../request/Arguments.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Aim from "../wait/Aim.js"
import type * as Probe from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { inTarget } from "./Define.js"
import { noneSeen } from "./Elements.js"
import { gone } from "./Gone.js"

/** Whose text: the target's, or that of one element in it. */
export type Source = Target & { readonly element?: ElementMatcher | undefined }

// The text that is sought is never quoted: it may be a password.
const describe = ({ element, ...target }: Source) =>
  `the text of ${element === undefined ? "" : `${Matcher.compile(element).description} in `}${Resolver.describe(target)}`

type Judge<A> = (
  texts: ReadonlyArray<Texts.ContainerText>,
  gaps: ReadonlyArray<Gap>,
  look: Probe.Look,
) => Verdict.Verdict<A>

/** `judge` is asked only when there is some text; `gaps` are all that could hide any. */
const onText = <A>(clause: string, source: Source, need: Resolver.Need, judge: Judge<A>, sought?: string) =>
  inTarget(`${describe(source)} ${clause}`.trim(), source, need, (resolver) => {
    const matcher = source.element && Matcher.compile(source.element)
    const read = matcher ? Texts.ofElement(resolver.reader, matcher) : Texts.ofContainers(resolver.reader)
    return (look, containers) =>
      Effect.gen(function* () {
        const { gaps, gapsBeside, reads, value } = yield* read(look, containers.value)
        const all = [...containers.gaps, ...gaps, ...value.flatMap(({ transcript }) => transcript.gaps)]
        const verdict =
          value.length > 0
            ? judge(value, all, look)
            : Verdict.missed(matcher ? yield* noneSeen(resolver, look, containers, matcher) : containers.seen, all)
        const found = () =>
          value.flatMap(({ root, transcript }) => {
            if (root === undefined) return []
            if (sought === undefined) return [root.ref]
            return Transcript.contains(transcript, sought) ? Texts.holdersOf(sought, root) : []
          })
        return { verdict, reads, found, gapsBeside }
      })
  })

const meters: ReadonlyArray<Role.Role | undefined> = ["progress_bar", "slider"]

/** What is in a field was typed there, so only labels and the readings of meters are quoted. */
const gistOf = (texts: ReadonlyArray<Texts.ContainerText>) => {
  const isSafe = ({ root, transcript }: Texts.ContainerText) => transcript.isAllLabels || meters.includes(root?.role)
  const quoted = texts.flatMap((each) => (isSafe(each) ? each.transcript.text : each.transcript.labels)).join("\n")
  if (texts.every(isSafe)) return `it reads ${Quote.quote(quoted, 80)}`
  return quoted === "" ? "it holds a value" : `it reads ${Quote.quote(quoted, 80)}, beside the values of its fields`
}

const seenText = (texts: ReadonlyArray<Texts.ContainerText>, at = 0): Verdict.Seen => {
  const text = texts.map(({ transcript }) => transcript.text).join("\n")
  const window = texts[0] && ToResult.target(texts[0].container.window)
  return {
    summary: `it reads ${Quote.quote(text, 80)}`,
    gist: gistOf(texts),
    observation: ToResult.text(text, at),
    window,
  }
}

const withNearMisses = (look: Probe.Look, sought: string, texts: ReadonlyArray<Texts.ContainerText>): Verdict.Seen => {
  const seen = seenText(texts)
  if (!Aim.needs(look).explainsMiss) return seen
  const lines = texts.flatMap(({ transcript }) => transcript.text.split("\n"))
  const near_misses = NearMisses.among(sought, lines)
  return { ...seen, observation: { ...seen.observation, near_misses }, advice: NearMisses.advise(near_misses) }
}

/** Holds whenever the text can be read with no gaps but those that are allowed. */
const readable = (source: Source, need: Resolver.Need, isAllowed: (gap: Gap) => boolean) =>
  onText("", source, need, (texts, gaps) =>
    gaps.every(isAllowed) && texts[0]
      ? Verdict.holds(texts[0].transcript, seenText(texts), gaps)
      : Verdict.missed(seenText(texts), Arr.sortWith(gaps, isAllowed, Order.boolean)),
  )

export const text = (source: Source) => readable(source, "one", () => false).pipe(Condition.map(({ text }) => text))

export const equals = (source: Source, sought: string) =>
  onText("equals the given text", source, "one", (texts, gaps, look) =>
    gaps.length === 0 && texts[0] && Transcript.equals(texts[0].transcript, sought)
      ? Verdict.holds(texts[0].transcript.text, seenText(texts), gaps)
      : Verdict.missed(withNearMisses(look, sought, texts), gaps),
  )

export const contains = (source: Source, sought: string) => {
  const judge: Judge<string> = (texts, gaps, look) => {
    const holder = texts.find(({ transcript }) => Transcript.contains(transcript, sought))
    if (holder === undefined) return Verdict.missed(withNearMisses(look, sought, texts), gaps)
    const { text } = holder.transcript
    return Verdict.holds(
      text,
      { ...seenText([holder], Compare.indexOf(text, sought)), summary: "it contains it", gist: undefined },
      gaps,
    )
  }
  return onText("contains the given text", source, "every", judge, sought)
}

/** A change in what is published is a change, whatever else the window draws. */
export const changes = (source: Source, from?: string) =>
  readable(source, from === undefined ? "same" : "one", Gaps.isLasting).pipe(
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

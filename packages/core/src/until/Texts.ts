import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Order from "effect/Order"
import * as Condition from "../Condition.js"
import * as Resolver from "../locate/Resolver.js"
import * as Texts from "../locate/Texts.js"
import * as ToResult from "../locate/ToResult.js"
import * as Elements from "../match/Elements.js"
import * as Gaps from "../match/Gaps.js"
import * as Matcher from "../match/Matcher.js"
import * as NearMisses from "../match/NearMisses.js"
import * as Sought from "../match/Sought.js"
import * as Transcript from "../match/Transcript.js"
import type { Gap, Role } from "../port/index.js"
import type { ElementSelector, Target } from "../request/Arguments.js"
import * as Quote from "../text/Quote.js"
import * as Aim from "../wait/Aim.js"
import * as Probe from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { inTarget } from "./Define.js"
import { noneSeen } from "./Elements.js"
import { gone } from "./Gone.js"

/** Whose text: the target's, or that of one element in it. */
export type Source = Target & { readonly element?: ElementSelector | undefined }

// The text that is sought is never quoted: it may be a password.
const describe = ({ element, ...target }: Source) =>
  `the text of ${element === undefined ? "" : `${Matcher.compile(element).description} in `}${Resolver.describe(target)}`

type Judge<A> = (
  texts: ReadonlyArray<Texts.ContainerText>,
  gaps: ReadonlyArray<Gap>,
  look: Probe.Look,
) => Verdict.Verdict<A>

/** A condition on a text. `judge` is called only if a text was read, and gets every gap that could hide some text. */
const onText = <A>(
  clause: string,
  source: Source,
  need: Resolver.Need,
  judge: Judge<A>,
  sought?: Sought.Sought<unknown>,
) =>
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
            const holds = (each: Transcript.Transcript) => sought.findIn(each).value !== undefined
            return holds(transcript) ? Texts.holdersOf(holds, root) : []
          })
        return { verdict, reads, found, gapsBeside }
      })
  })

const meters: ReadonlyArray<Role.Role | undefined> = ["progress_bar", "slider"]

const quotedLength = 80

/** Every window of a browser begins with the same toolbar, so what is worth quoting is its page. */
const worthQuoting = ({ root, transcript }: Texts.ContainerText) => {
  const pages = root === undefined || Elements.isDocument(root) ? [] : Elements.outermostDocuments(root)
  const [fullest] = pages.map((page) => Transcript.of(page)).sort((a, b) => b.text.length - a.text.length)
  return fullest?.text ? fullest : transcript
}

const reads = (pieces: ReadonlyArray<string>) =>
  `it reads ${Quote.quote(pieces.slice(0, quotedLength).join("\n"), quotedLength)}`

/** Describes texts for the log. A field may hold typed text, so only labels and the values of meters are quoted. */
const gistOf = (texts: ReadonlyArray<Texts.ContainerText>) => {
  const isSafe = ({ root, transcript }: Texts.ContainerText) => transcript.isAllLabels || meters.includes(root?.role)
  const pieces = texts.flatMap((each) => (isSafe(each) ? each.transcript.text : each.transcript.labels))
  if (texts.every(isSafe)) return reads(pieces)
  return pieces.length === 0 ? "it holds a value" : `${reads(pieces)}, beside the values of its fields`
}

/** What a look saw of some texts. The excerpt is taken around `at`, or else around the part that the summary quotes. */
const seenText = (texts: ReadonlyArray<Texts.ContainerText>, at?: number): Verdict.Seen => {
  const text = texts.map(({ transcript }) => transcript.text).join("\n")
  const quoted = texts.map((each) => ({ ...each, transcript: worthQuoting(each) }))
  const opening = quoted[0]?.transcript.text.slice(0, quotedLength) ?? ""
  return {
    summary: reads(quoted.map(({ transcript }) => transcript.text)),
    gist: gistOf(quoted),
    observation: ToResult.text(text, at ?? Math.max(0, text.indexOf(opening))),
    window: texts[0] && ToResult.target(texts[0].container.window),
  }
}

const withNearMisses = (look: Probe.Look, sought: string | undefined, texts: ReadonlyArray<Texts.ContainerText>) => {
  const seen = seenText(texts)
  if (sought === undefined || !Aim.needs(look).explainsMiss) return seen
  const near_misses = NearMisses.amongLines(
    sought,
    texts.map(({ transcript }) => transcript),
  )
  // The summary has quoted a short text whole, so naming it again as the closest would add nothing.
  const advice = NearMisses.advise(near_misses.filter(({ title }) => reads([title]) !== seen.summary))
  return { ...seen, observation: { ...seen.observation, near_misses }, advice }
}

/** Holds whenever the text can be read with no gaps but those that are allowed. */
const readable = (clause: string, source: Source, need: Resolver.Need, isAllowed: (gap: Gap) => boolean) =>
  onText(clause, source, need, (texts, gaps) =>
    gaps.every(isAllowed) && texts[0]
      ? Verdict.holds(texts[0].transcript, seenText(texts), gaps)
      : Verdict.missed(seenText(texts), Arr.sortWith(gaps, isAllowed, Order.boolean)),
  )

export const text = (source: Source) =>
  readable("can be read", source, "one", () => false).pipe(Condition.map(({ text }) => text))

export const equals = (source: Source, sought: string) =>
  onText("equals the given text", source, "one", (texts, gaps, look) =>
    gaps.length === 0 && texts[0] && Transcript.equals(texts[0].transcript, sought)
      ? Verdict.holds(texts[0].transcript.text, seenText(texts), gaps)
      : Verdict.missed(withNearMisses(look, sought, texts), gaps),
  )

const has = <A>(source: Source, sought: Sought.Sought<A>) => {
  const judge: Judge<A> = (texts, gaps, look) => {
    const doubts: Array<Gap> = []
    for (const holder of texts) {
      const { value: find, ...search } = sought.findIn(holder.transcript)
      doubts.push(...search.gaps)
      if (find === undefined) continue
      const seen = { ...seenText([holder], find.at()), summary: `it ${sought.verb} it`, gist: undefined }
      return Verdict.holds(find.value, seen, gaps)
    }
    return Verdict.missed(withNearMisses(look, sought.literal, texts), [...doubts, ...gaps])
  }
  const self = onText(`${sought.verb} ${sought.noun}`, source, "every", judge, sought)
  return Probe.condition(self.description, Effect.zipRight(sought.prepare, self[Probe.start]))
}

/** Yields the whole text. */
export const contains = (source: Source, text: string) => has(source, Sought.part(text))

/** Yields the first match. */
export const matches = (source: Source, pattern: string) => has(source, Sought.pattern(pattern))

/** Lasting gaps are allowed: a change in the published text counts, whatever else the window draws. */
export const changes = (source: Source, from?: string) =>
  readable("", source, from === undefined ? "same" : "one", Gaps.isLasting).pipe(
    Condition.changed<Transcript.Transcript>({
      from: from === undefined ? undefined : Transcript.ofValue(from),
      equivalence: (before, after) => Transcript.equals(after, before.text),
    }),
    Condition.map(({ after, before }) => ({ before: before.text, text: after.text })),
  )

export const isGone = (source: Source, what: string | { readonly pattern: string }, appearMs?: number) => {
  const sought: Sought.Sought<unknown> = typeof what === "string" ? Sought.part(what) : Sought.pattern(what.pattern)
  const description = `${describe(source)} no longer ${sought.verb} ${sought.noun}`
  return gone(description, has(source, sought), { reason: "text_gone", appearMs })
}

/** Users' regular expressions, in RE2's syntax. The engine is loaded when the first one is checked. */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import type * as Re2 from "re2js"
import { DesktopError, type Gap } from "../port/index.js"
import * as Compare from "./Compare.js"
import * as Metered from "./Metered.js"
import * as Quote from "./Quote.js"

/** What a pattern matched. */
export interface Captured {
  /** The part of the text that matched. */
  readonly text: string
  /** Each group by its number, from 1, and by its name if it has one. A group that took no part is null. */
  readonly groups: Readonly<Record<string, string | null>>
}

export interface Hit extends Captured {
  readonly start: number
  readonly end: number
}

/** What `^` and `$` stand for: the ends of each line, or those of the whole text. */
export type Anchors = "lines" | "whole"

const mostInstructions = 10_000
const mostCompiled = 64

export const tooSlow: Gap = {
  reason: "truncated_deadline",
  detail: "the pattern takes too long on this much text; simplify it, or add a scope",
}

let engine: typeof Re2 | undefined

export const load = Effect.gen(function* () {
  engine ??= yield* Effect.promise(() => import("re2js"))
})

/** A pattern that matches just this text. */
export const literal = (text: string) => text.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&")

/**
 * Turns a RegExp into a pattern. Only the flags `i` and `s` are kept: the rest change how it is run, or apply anyway.
 */
export const fromRegExp = ({ flags, source }: RegExp) => flags.replace(/[^is]/g, "").replace(/.+/, "(?$&)") + source

const quotedEscapeOrEllipsis = /\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|[…⋯]/gs

/**
 * A text is normalized by `Compare.plain` before it is searched, so the tabs, quotation marks and ellipses in a pattern
 * must be normalized in the same way.
 */
const madePlain = (source: string) =>
  Compare.plain(
    source
      .replace(/\\[…⋯]|\\./gs, (escaped) => (escaped === "\\t" ? " " : escaped.replace(/^\\(?=[…⋯])/, "")))
      .replace(quotedEscapeOrEllipsis, (token) => (token.length === 1 ? "(?:\\.\\.\\.)" : token)),
  )

const compile = ({ RE2JS, RE2JSSyntaxException }: typeof Re2, source: string, anchors: Anchors) => {
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(madePlain(source)), anchors === "lines" ? RE2JS.MULTILINE : 0)
    return compiled.programSize() <= mostInstructions
      ? Either.right(compiled)
      : Either.left("repeats too much. Use * or + in place of large counts")
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error
    // The engine's whole message would repeat a part of the pattern, which may be a password.
    const advice = /\(\?<?[=!]|\\[1-9k]/.test(source)
      ? "Patterns have RE2's syntax, with no lookaround and no backreference"
      : "To match one of \\ ^ $ . | ? * + ( ) [ ] { } itself, put a backslash before it"
    return Either.left(`is not a regular expression: ${error.getDescription()}. ${advice}`)
  }
}

const recent = new Map<string, ReturnType<typeof compile>>()

const compiled = (source: string, anchors: Anchors) => {
  if (engine === undefined) throw new Error("A pattern was used before it was checked")
  const key = `${anchors} ${source}`
  if (recent.size >= mostCompiled && !recent.has(key)) recent.clear()
  const result = recent.get(key) ?? compile(engine, source, anchors)
  recent.set(key, result)
  return result
}

const checked = ([name, source]: readonly [name: string, source: string]) =>
  Either.mapLeft(
    compiled(source, name.endsWith("pattern") ? "lines" : "whole"),
    (problem) =>
      new DesktopError({ reason: "invalid_request", message: `\`${name}\` ${problem}.`, path: name.split(".") }),
  )

const patternsIn = (request: unknown, prefix = ""): ReadonlyArray<readonly [name: string, source: string]> =>
  Object.entries(Predicate.isRecord(request) ? request : {}).flatMap(([key, value]) => {
    if (["element", "scope", "expect"].includes(key)) return patternsIn(value, `${prefix}${key}.`)
    const isPattern = key === "pattern" || key === "title_matches" || key === "value_matches"
    return isPattern && typeof value === "string" ? [[prefix + key, value] as const] : []
  })

/** Refuses a request that has a bad pattern, as `checkRequest` does, but needs the engine to be loaded already. */
export const problemIn = (request: object): Either.Either<void, DesktopError> =>
  Either.map(Either.all(patternsIn(request).map(checked)), () => undefined)

/** Refuses a request that has a bad pattern. Once this has passed, its patterns can be searched for. */
export const checkRequest = (request: object): Effect.Effect<void, DesktopError> =>
  Effect.suspend(() =>
    patternsIn(request).length === 0 ? Effect.void : Effect.flatMap(load, () => problemIn(request)),
  )

/** The keys that `groups` has in a match of this wait, whose patterns have been checked. */
export const groupsOf = (request: { readonly until?: string | undefined }): ReadonlyArray<string> => {
  const sources = new Map(patternsIn(request))
  const ofElement = sources.get("element.value_matches") ?? sources.get("element.title_matches")
  const source = { text_matches: sources.get("pattern"), element_appears: ofElement }[request.until ?? ""]
  const pattern = source === undefined ? undefined : Either.getOrUndefined(compiled(source, "whole"))
  const numbers = Array.from({ length: pattern?.groupCount() ?? 0 }, (_, index) => `${index + 1}`)
  return [...numbers, ...Object.keys(pattern?.namedGroups() ?? {})]
}

/** The start of a match is first sought within this many characters before the place where it is known to end. */
const lookBack = 16_000

const hitIn = (pattern: Re2.RE2JS, text: string, lastRead: () => number): Hit | undefined => {
  // `test` is many times quicker than `find`, and stops reading at the end of the first match. So it runs first, and
  // the last character that it read tells `find` roughly where to start.
  if (!pattern.test(text)) return undefined
  const from = Math.max(0, lastRead() - lookBack)
  const found = pattern.matcher(text)
  const isNear = from > 0 && found.find(from) && found.start() > from
  if (!isNear && !found.find(0)) return undefined
  const numbered = Array.from({ length: pattern.groupCount() }, (_, index) => [index + 1, found.group(index + 1)])
  const groups = { ...Object.fromEntries(numbered), ...found.getNamedGroups() }
  return { text: found.group() ?? "", groups, start: found.start(), end: found.end() }
}

/** Finds the first match in each plain text that it is given, or gives `tooSlow`. Make one for each look. */
export const searcher = (source: string, anchors: Anchors) => {
  const pattern = Either.getOrThrow(compiled(source, anchors))
  const run = Metered.make(pattern.programSize() * (1 + pattern.groupCount()))
  return (text: string): Hit | Gap | undefined =>
    run(text, (metered, lastRead) => hitIn(pattern, metered, lastRead), tooSlow)
}

export const isHit = (found: Hit | Gap | undefined): found is Hit => found !== undefined && "groups" in found

/** A match as results give it. */
export const cutShort = ({ groups, text }: Captured) => ({
  text: Quote.excerpt(text),
  groups: Object.fromEntries(Object.entries(groups).map(([key, group]) => [key, group && Quote.excerpt(group)])),
  ...(text.length > Quote.excerptLength && { is_cut: true }),
})

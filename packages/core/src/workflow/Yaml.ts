/** Reads YAML or JSON as people write it. Any value may be a password, so no message repeats a value from the file. */
import * as Either from "effect/Either"
import {
  Composer,
  CST,
  Document,
  type ErrorCode,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type Pair,
  Parser,
  visit,
  type YAMLMap,
} from "yaml"
import type { Path } from "../request/Decode.js"
import * as Quote from "../text/Quote.js"

/** A mistake, and where in the text it is. */
export interface Slip {
  readonly offset: number
  readonly problem: string
}

const deepest = 64

/** The largest valid workflow, with a dozen arguments in each step and branch, has fewer tokens than this. */
const mostTokens = 150_000

const nestedTooDeeply = "the file is nested far too deeply to be a workflow"

/**
 * The parser takes seconds, and hundreds of megabytes, over a megabyte of punctuation. Its lexer is quick, so that is
 * asked first whether the text could be a workflow at all.
 */
const firstExcess = (text: string): Slip | undefined => {
  const dashes = text.search(new RegExp(`(?:[-?] +){${deepest}}`))
  if (dashes >= 0) return { offset: dashes, problem: nestedTooDeeply }
  let [offset, depth, count, isScalarNext] = [0, 0, 0, false]
  for (const token of new Lexer().lex(text)) {
    const type: ReturnType<typeof CST.tokenType> = isScalarNext ? null : CST.tokenType(token)
    isScalarNext = type === "scalar"
    if (type === "scalar" || type === "doc-mode" || type === "flow-error-end") continue
    depth += Number(type === "flow-map-start" || type === "flow-seq-start")
    depth = Math.max(0, depth - Number(type === "flow-map-end" || type === "flow-seq-end"))
    if (depth > deepest) return { offset, problem: nestedTooDeeply }
    if (type !== "space" && type !== "newline" && type !== "comment" && ++count > mostTokens) {
      return { offset, problem: "the file has far more in it than a workflow can" }
    }
    offset += token.length
  }
  return undefined
}

const inQuotes = "If this is text, put it in quotes"

const causes: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: "Tabs can't indent a line. Use spaces",
  BAD_INDENT: "the indentation is off, or a bracket is not closed. Put text that starts with a bracket in quotes",
  BAD_DQ_ESCAPE: "a backslash in double quotes starts an escape. Use single quotes, or write the backslash twice",
  BAD_SCALAR_START: `a value starts with a character that YAML reserves. ${inQuotes}`,
  TAG_RESOLVE_FAILED: `a value starts with !. ${inQuotes}`,
  BLOCK_AS_IMPLICIT_KEY: "a value has a colon in it, or the indentation is off. Put text with punctuation in quotes",
  MISSING_CHAR: "a quote, bracket, comma or colon is missing. Put text with punctuation in quotes",
}

/** Slips that the parser describes only by their effect. */
const commonSlips: ReadonlyArray<readonly [RegExp, string]> = [
  [/^ *```/m, "this is a Markdown fence. Remove it"],
  [/^[ \t]*\/[/*]/m, "neither YAML nor JSON has such comments. Start a comment with #"],
  [
    /^[ -]*(?:\w+:)?[\u00a0\u2000-\u200b]/m,
    "this line has a no-break or invisible space where a plain one belongs. Retype it",
  ],
]

const explain = (text: string, code: ErrorCode, offset: number): Slip => {
  const [pattern, slip] = commonSlips.find(([each]) => each.test(text)) ?? []
  if (pattern && slip) return { offset: text.search(pattern), problem: slip }
  if (text.startsWith("${", offset - 1)) {
    return { offset, problem: `inside { } or [ ], a value with \${…} in it needs quotes, as in text: "\${name}"` }
  }
  const cause = causes[code] ?? "check the indentation, and put text with punctuation in quotes"
  return { offset, problem: `this is not valid YAML or JSON: ${cause}` }
}

const startOf = (node: unknown) => (isNode(node) ? node.range?.[0] : undefined)

/** In `{ text: Hello, world }` the comma ends the text, and `world` is a key with no value. */
const isRestOfText = ({ key, value }: Pair, isKey: (name: string) => boolean) =>
  value === null || (isScalar(value) && value.source === "" && value.type === "PLAIN" && !isKey(String(key)))

/**
 * Finds a stray comma or a repeated key in a mapping. The parser's own check for repeated keys is switched off, because
 * it compares each key with every other, which takes minutes on a large mapping.
 */
const slipIn = ({ flow, items }: YAMLMap, isKey: (name: string) => boolean): Slip | undefined => {
  const rest = flow ? items.find((pair) => isRestOfText(pair, isKey)) : undefined
  if (rest !== undefined) {
    const problem =
      "inside { }, a comma ends a value, and what follows one here is not `key: value`. Put text that has a comma in quotes"
    return { offset: startOf(rest.key) ?? 0, problem }
  }
  const keys = new Set<unknown>()
  const again = items.map(({ key }) => key).find((key) => isScalar(key) && keys.size === keys.add(key.value).size)
  const problem = `${Quote.quote(String(again), 40)} is given twice. Is a "- " missing before it?`
  return again === undefined ? undefined : { offset: startOf(again) ?? 0, problem }
}

/** Finds the first thing that the parser accepts, but that its author can't have meant. */
const firstMisreading = (document: Document, isKey: (name: string) => boolean) => {
  const anchors = new Set<string | undefined>()
  let slip: Slip | undefined
  visit(document, {
    Node: (_, node) => {
      anchors.add(node.anchor)
      if (isMap(node)) slip = slipIn(node, isKey)
      return slip && visit.BREAK
    },
    Alias: (_, alias) => {
      if (anchors.has(alias.source)) return undefined
      slip = { offset: startOf(alias) ?? 0, problem: `a value starts with *, but no anchor has that name. ${inQuotes}` }
      return visit.BREAK
    },
  })
  return slip
}

/** The tokens up to the first that is an error, since each one after it would only cost time. */
function* untilError(tokens: Iterable<CST.Token>) {
  for (const token of tokens) {
    yield token
    if (token.type === "error") return
  }
}

const options = {
  schema: "failsafe",
  customTags: ["null" as const],
  merge: true,
  uniqueKeys: false,
  logLevel: "error" as const,
}

/**
 * Composes the documents, and gives up at the first error. By default the composer builds an Error for every stray
 * character, which is slow.
 */
const compose = (text: string): Either.Either<ReadonlyArray<Document | undefined>, Slip> => {
  let first: Slip | undefined
  const onError = (at: number | [number] | { offset: number }, code: ErrorCode, _: string, isWarning?: boolean) => {
    if (isWarning && code !== "TAG_RESOLVE_FAILED") return
    first ??= explain(text, code, typeof at === "number" ? at : Array.isArray(at) ? at[0] : at.offset)
    throw first
  }
  const composer: Composer = Object.defineProperty(new Composer(options), "onError", { value: onError })
  return Either.try({
    try: () => {
      const [document, second] = composer.compose(untilError(new Parser().parse(text)), true, text.length)
      return [document, second]
    },
    catch: () => first ?? { offset: 0, problem: nestedTooDeeply },
  })
}

/** Every scalar but null is read as text, so that `007` and `no` stay what was typed. `isKey` knows the format's keys. */
export const parse = (text: string, isKey: (name: string) => boolean): Either.Either<Document, Slip> =>
  Either.gen(function* () {
    const refusing = (slip: Slip | undefined) => (slip === undefined ? Either.void : Either.left(slip))
    yield* refusing(firstExcess(text))
    const [document = new Document(), second] = yield* compose(text)
    const [error] = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")]
    yield* refusing(error && explain(text, error.code, error.pos[0]))
    yield* refusing(second && { offset: second.range?.[0] ?? 0, problem: "a second document starts here" })
    yield* refusing(firstMisreading(document, isKey))
    return document
  })

/** In `text: Order #12`, YAML takes the number for a comment. Few comments start with a digit and no space. */
export const firstNumberInComment = (document: Document, text: string) => {
  let slip: Slip | undefined
  visit(document, {
    Scalar: (_, { range, source, type }) => {
      if (type !== "PLAIN" || source === "" || !range || !/^ #\d/.test(text.slice(range[1], range[1] + 3)))
        return undefined
      slip = {
        offset: range[1],
        problem: `" #" starts a comment. ${inQuotes}; if it is a comment, put a space after #`,
      }
      return visit.BREAK
    },
  })
  return slip
}

/** Where a path leads, or else the last part of it that is written down. */
export const offsetOf = (document: Document, path: Path) => {
  let node: unknown = document.contents
  let offset = startOf(node) ?? 0
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined
    node = isSeq(node) ? node.items[Number(step)] : pair?.value
    offset = startOf(pair?.key ?? node) ?? offset
  }
  return offset
}

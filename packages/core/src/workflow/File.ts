import * as Either from "effect/Either"
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml"
import type { DesktopError } from "../port/index.js"
import { invalid, largestRequestBytes } from "../request/Decode.js"
import * as Quote from "../text/Quote.js"
import * as Plan from "./Plan.js"

const encodingOf = ([first, second]: Uint8Array) => {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le"
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : "utf-8"
}

const textOf = (bytes: Uint8Array): Either.Either<string, DesktopError> => {
  if (bytes.length > largestRequestBytes)
    return Either.left(invalid("The file is over 1 MB, the most that a workflow may be"))
  const decode = (fatal: boolean) => new TextDecoder(encodingOf(bytes), { fatal }).decode(bytes).replace(/\r\n?/g, "\n")
  return Either.try({
    try: () => decode(true),
    catch: () => {
      const line = decode(false).split("\ufffd")[0]?.split("\n").length
      return invalid(`line ${line}: the file is neither UTF-8 nor UTF-16. Save it as UTF-8`)
    },
  })
}

/** The parser's own check compares every key with every other, which takes minutes on a large mapping. */
const firstRepeatedKey = (document: Document) => {
  let repeated: { readonly key: string; readonly offset: number } | undefined
  visit(document, {
    Map: (_, { items }) => {
      const keys = new Set<unknown>()
      const again = items.map(({ key }) => key).find((key) => isScalar(key) && keys.size === keys.add(key.value).size)
      if (isScalar(again)) repeated = { key: String(again.value), offset: again.range?.[0] ?? 0 }
      return repeated && visit.BREAK
    },
  })
  return repeated
}

/** Where a mistake is: at the field that its message names, if that is written there, else at its step. */
const offsetOf = (document: Document, { message, path }: Plan.Mistake) => {
  let node: unknown = path.length === 0 ? document.contents : document.getIn(path, true)
  let offset = isNode(node) ? node.range?.[0] : undefined
  const named = [...message.matchAll(/`([\w$.]+)`/g)].map(([, name = ""]) => name.split("."))
  const pairIn = (map: unknown, name: string | undefined) =>
    isMap(map) ? map.items.find(({ key }) => isScalar(key) && key.value === name) : undefined
  for (const name of named.find(([first]) => pairIn(node, first)) ?? []) {
    const pair = pairIn(node, name)
    if (isScalar(pair?.key)) offset = pair.key.range?.[0]
    node = pair?.value
  }
  return offset ?? 0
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

const deepest = 64

/** The parser recurses, and slows down badly long before it overflows. Brackets inside text only overcount. */
const isTooDeep = (text: string) => {
  let depth = 0
  for (const [token] of text.matchAll(/[[\]{}]|"(?:[^"\\\n]|\\.){0,8192}"/g)) {
    depth = Math.max(0, depth + Number("[{".includes(token)) - Number("]}".includes(token)))
    if (depth > deepest * 16) return true
  }
  return new RegExp(`(?:[-?] +){${deepest}}`).test(text)
}

/** Reads a YAML or JSON workflow. Every scalar but null is read as text, so that `007` and `no` stay what was typed. */
export const parse = (bytes: Uint8Array, capMs: number): Either.Either<Plan.Plan, DesktopError> =>
  Either.gen(function* () {
    const text = yield* textOf(bytes)
    if (isTooDeep(text)) return yield* Either.left(invalid("The file is nested far too deeply to be a workflow"))
    const lineCounter = new LineCounter()
    const mistakeAt = (offset: number, message: string) =>
      Either.left(invalid(`line ${Math.max(1, lineCounter.linePos(offset).line)}: ${message}`))

    const options = { schema: "failsafe", merge: true, uniqueKeys: false, prettyErrors: false, lineCounter }
    const document = parseDocument(text, { ...options, customTags: ["null"], logLevel: "error" })
    const [error] = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")]
    if (error !== undefined) {
      const [pattern, slip] = commonSlips.find(([each]) => each.test(text)) ?? []
      if (pattern && slip) return yield* mistakeAt(text.search(pattern), slip)
      const problem =
        error.code === "MULTIPLE_DOCS" ? "a second document starts here" : Quote.quote(error.message, 200).slice(1, -1)
      return yield* mistakeAt(
        error.pos[0],
        `this is not valid YAML or JSON: ${problem}. Check the indentation, and put text with punctuation in quotes`,
      )
    }
    const repeated = firstRepeatedKey(document)
    if (repeated)
      return yield* mistakeAt(
        repeated.offset,
        `${Quote.quote(repeated.key, 40)} is given twice. Is a "- " missing before it?`,
      )

    const input = yield* Either.try({
      try: (): unknown => document.toJS({ maxAliasCount: 200 }),
      catch: () =>
        invalid("The file's aliases (*name) are undefined, or repeat too much to be read. Write the steps out"),
    })
    if (input === null) return yield* Either.left(invalid("The file is empty. A workflow has `version` 1 and `steps`"))
    const plan = Plan.check(input, { capMs, allowActions: true, needsVersion: true })
    return yield* Either.orElse(plan, (mistake) => mistakeAt(offsetOf(document, mistake), mistake.message))
  })

/** What version 2 adds to a step's values: references such as `${name}`, and durations such as `2m`. */
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import type * as AST from "effect/SchemaAST"
import type { DesktopError } from "../port/index.js"
import * as Coerce from "../request/Coerce.js"
import * as Decode from "../request/Decode.js"
import { millisOf } from "../request/Durations.js"
import * as Pattern from "../text/Pattern.js"
import * as Quote from "../text/Quote.js"

interface Written {
  /** As it is written, for messages: `${total.groups.1}`. */
  readonly source: string
  readonly name: string
}

/** What the step of this name found: its text, or one group of its pattern. */
export interface OfStep extends Written {
  readonly kind: "step"
  readonly group: string | undefined
}

export type Reference = OfStep | (Written & { readonly kind: "var" }) | (Written & { readonly kind: "env" })

/** Gives a reference's value, or `undefined` while that is not known. Its refusal completes "`${name}` …". */
export type Lookup<R = Reference> = (reference: R, isText: boolean) => Either.Either<string | undefined, string>

type Filled<A> = Either.Either<A, DesktopError>

const referenceOf = (inner: string): Reference => {
  const written = inner.trim()
  const source = `\${${Quote.inert(written, 60)}}`
  if (written.startsWith("env.")) return { kind: "env", source, name: written.slice("env.".length) }
  const [, name, group] = /^(.+)\.(?:text|groups\.(\w+))$/.exec(written) ?? []
  return name === undefined ? { kind: "var", source, name: written } : { kind: "step", source, name, group }
}

export const howToEscape = `To write \${ itself, write \${$}{`

const isPattern = (key: unknown) => key === "pattern" || String(key).endsWith("_matches")

/** Fills in a text's references in one pass, so that nothing inside a value is ever taken for another reference. */
const fillText = (text: string, path: Decode.Path, isText: boolean, lookup: Lookup) =>
  Either.gen(function* () {
    const refuse = (problem: string) => Decode.invalid(`${Decode.nameOf(path)}: ${problem}`, path)
    const asWritten = isPattern(path.at(-1)) ? Pattern.literal : (value: string) => value
    const parts = text.split(/\$\{([^{}]*)\}/)
    let [filled, isKnown] = ["", true]
    for (const [index, part] of parts.entries()) {
      if (index % 2 === 0 && part.includes("${"))
        return yield* Either.left(refuse(`a \${ is not closed. ${howToEscape}`))
      if (index % 2 === 0 || part === "$") {
        filled += part
        continue
      }
      const reference = referenceOf(part)
      const value = yield* Either.mapLeft(lookup(reference, isText), (why) => refuse(`${reference.source} ${why}`))
      isKnown &&= value !== undefined
      filled += asWritten(value ?? reference.source)
    }
    return isKnown || isText ? filled : undefined
  })

const fillDuration = (text: string | undefined, path: Decode.Path): Filled<number | undefined> => {
  const problem = `${Decode.nameOf(path)} must be a duration such as 500ms, 2s or 1m, or whole milliseconds`
  return text === undefined
    ? Either.right(undefined)
    : Either.fromNullable(millisOf(text), () => Decode.invalid(problem, path))
}

const fillStruct = (ast: AST.AST, struct: Readonly<Record<string, unknown>>, path: Decode.Path, lookup: Lookup) =>
  Either.gen(function* () {
    const fields = Coerce.fieldsOf(ast)
    const entries: Array<readonly [string, unknown]> = []
    for (const [key, written] of Object.entries(struct)) {
      const [field, at] = [fields.get(key), [...path, key]]
      const value = field === undefined ? written : yield* fill(field, written, lookup, at)
      // A request takes most blanks for "not given", so an empty title would match every window.
      if (value === "" && written !== "" && !Coerce.meansEmpty(key, struct)) {
        return yield* Either.left(Decode.invalid(`${Decode.nameOf(at)} is empty once its value is filled in`, at))
      }
      if (value !== undefined) entries.push([key, value])
    }
    return Object.fromEntries(entries)
  })

/**
 * Fills in each reference and duration in a value that has been tidied. A reference stands only for text, a number or a
 * boolean, never for an object or a keyword. If its value is not known yet, it stays as written in a text, and any
 * other field is left out.
 */
export const fill = (ast: AST.AST, value: unknown, lookup: Lookup, path: Decode.Path = []): Filled<unknown> => {
  const base = Coerce.baseOf(ast)
  if (base._tag === "TypeLiteral" && Predicate.isRecord(value)) return fillStruct(base, value, path, lookup)
  if (base._tag === "TupleType" && Array.isArray(value)) {
    const item = base.rest[0]?.type ?? base
    return Either.all(value.map((each, index) => fill(item, each, lookup, [...path, index])))
  }
  if (typeof value !== "string") return Either.right(value)
  if (base._tag === "StringKeyword") return fillText(value, path, true, lookup)
  if (base._tag === "TypeLiteral" && value.includes("${")) {
    return Either.left(Decode.invalid(`${Decode.nameOf(path)} must be an object, and a variable holds only text`, path))
  }
  if (base._tag !== "NumberKeyword" && base._tag !== "BooleanKeyword") return Either.right(value)
  return Either.flatMap(
    fillText(value, path, false, lookup),
    (text): Filled<unknown> =>
      String(path.at(-1)).endsWith("_ms") ? fillDuration(text, path) : Either.right(Coerce.tidy(base, text)),
  )
}

import * as Arr from "effect/Array"
import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Predicate from "effect/Predicate"
import type * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"
import { DesktopError } from "../port/index.js"
import * as Quote from "../text/Quote.js"
import * as Spelling from "../text/Spelling.js"
import { list } from "./Arguments.js"
import * as Coerce from "./Coerce.js"

export const largestRequestBytes = 1_000_000

/** The keys and positions that lead to a part of a request. */
export type Path = ReadonlyArray<string | number>

export const invalid = (message: string, path?: Path) =>
  new DesktopError({ reason: "invalid_request", message: message.replace(/(?<![.?])$/, "."), ...(path && { path }) })

/** A decoder's result for a mistake at this path. */
export const refuse = (message: string, ...path: Path) => Either.left(invalid(message, path))

export const nameOf = (path: Path) => `\`${Quote.quote(path.map(String).join("."), 60).replaceAll('"', "")}\``

const unknownArgument = (path: Path, known: ReadonlyArray<string>) => {
  const typed = String(path.at(-1))
  const prefix = path
    .slice(0, -1)
    .map((key) => `${String(key)}.`)
    .join("")
  const [near = ""] = Spelling.nearest(typed, known, 1)
  const hint = Spelling.resemblance(typed, near)
    ? `Did you mean \`${prefix}${near}\`?`
    : `Use ${list(known, "or", prefix)}.`
  return `${nameOf(path)} is not an argument here. ${hint}`
}

/** The first thing wrong, in one sentence that names its field. Values are not echoed: one may be a password. */
const explain = (issue: ParseResult.ParseIssue, path: Path, parent: AST.AST): DesktopError => {
  const say = (problem: string) =>
    invalid(/^[A-Z`]/.test(problem) ? problem : `${path.length === 0 ? "The request" : nameOf(path)} ${problem}`, path)
  switch (issue._tag) {
    case "Composite": {
      const issues = Arr.ensure(issue.issues)
      // An unknown argument is reported first, since it is often a misspelling of the one that is missing.
      const unexpected = issues.find((each) => each._tag === "Pointer" && each.issue._tag === "Unexpected")
      const first = unexpected ?? issues[0]
      const isChoice = AST.isUnion(issue.ast) && AST.isLiteral(Coerce.baseOf(issue.ast))
      return first === undefined || isChoice ? say(expected(issue.ast)) : explain(first, path, issue.ast)
    }
    case "Pointer":
      return explain(issue.issue, [...path, ...(Arr.ensure(issue.path) as Path)], parent)
    case "Refinement":
    case "Transformation":
      return explain(issue.issue, path, parent)
    case "Missing":
      return say(path.at(-1) === "text" ? 'is missing. To type or to equal nothing, give ""' : "is missing")
    case "Unexpected":
      return say(unknownArgument(path, [...Coerce.fieldsOf(parent).keys()]))
    default:
      return say(issue.message ?? expected(issue.ast))
  }
}

const expected = (ast: AST.AST) => {
  const members: ReadonlyArray<AST.AST> = AST.isUnion(ast) ? ast.types : [ast]
  const words = members.filter(AST.isLiteral).map(({ literal }) => String(literal))
  if (words.length > 0) return `must be ${words.length === 1 ? "" : "one of "}${words.join(", ")}`
  const kinds: Partial<Record<AST.AST["_tag"], string>> = {
    StringKeyword: "text",
    NumberKeyword: "a whole number",
    BooleanKeyword: "true or false",
    TupleType: "a list",
  }
  return `must be ${kinds[Coerce.baseOf(ast)._tag] ?? "an object"}`
}

export const strictly = <A, I>(schema: Schema.Schema<A, I>, input: unknown): Either.Either<A, DesktopError> =>
  Either.mapLeft(
    ParseResult.decodeUnknownEither(schema)(input, { onExcessProperty: "error", errors: "all" }),
    (issue) => explain(issue, [], schema.ast),
  )

const isTooLarge = (input: unknown) => {
  try {
    return new TextEncoder().encode(JSON.stringify(input)).length > largestRequestBytes
  } catch {
    return true
  }
}

/** Checks that a request is an object of at most 1 MB, and coerces its values with `Coerce.tidy`. */
export const tidied = (
  shape: { readonly ast: AST.AST },
  input: unknown,
): Either.Either<Readonly<Record<string, unknown>>, DesktopError> => {
  if (isTooLarge(input)) return Either.left(invalid("The request is over 1 MB, or is not plain JSON"))
  const tidy = Coerce.tidy(shape.ast, input ?? {})
  return Predicate.isRecord(tidy) ? Either.right(tidy) : Either.left(invalid("The request must be an object"))
}

export const request = <A, I>(schema: Schema.Schema<A, I>, input: unknown): Either.Either<A, DesktopError> =>
  Either.flatMap(tidied(schema, input), (tidy) => strictly(schema, tidy))

/** Says which part of a larger request a mistake is in: in words, and by the keys that lead to that part. */
export const inside =
  (part: string, ...keys: Path) =>
  ({ message, path = [], reason }: DesktopError) =>
    new DesktopError({ reason, message: `${part}: ${message}`, path: [...keys, ...path] })

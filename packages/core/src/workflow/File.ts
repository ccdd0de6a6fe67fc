import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { isMap } from "yaml"
import type { DesktopError } from "../port/index.js"
import { Scope } from "../request/Arguments.js"
import * as Coerce from "../request/Coerce.js"
import { invalid, largestRequestBytes, type Path } from "../request/Decode.js"
import { check, type Rules } from "./Check.js"
import * as Format from "./Format.js"
import type { Checked, Plan } from "./Plan.js"
import * as Yaml from "./Yaml.js"

/**
 * Detects the encoding as YAML specifies. UTF-16 with no byte order mark is recognized by a zero in its first bytes.
 */
const encodingOf = ([first, second]: Uint8Array) => {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le"
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : "utf-8"
}

const lineAt = (text: string, offset: number) => text.slice(0, offset).split("\n").length

const textOf = (bytes: Uint8Array): Checked<string> => {
  if (bytes.length > largestRequestBytes)
    return Either.left(invalid("The file is over 1 MB, the most that a workflow may be"))
  const decode = (fatal: boolean) => new TextDecoder(encodingOf(bytes), { fatal }).decode(bytes).replace(/\r\n?/g, "\n")
  return Either.try({
    try: () => decode(true),
    catch: () => {
      const damaged = decode(false)
      return invalid(
        `line ${lineAt(damaged, damaged.indexOf("\ufffd"))}: the file is neither UTF-8 nor UTF-16. Save it as UTF-8`,
      )
    },
  })
}

const shapes = [Format.Workflow, Format.Step, Format.Branch, Format.Repeat, Scope]
const isKey = (name: string) => shapes.some(({ ast }) => Coerce.fieldsOf(ast).has(name))

/** A file's plan, and its text. */
export interface File extends Plan {
  readonly source: string
}

/** Reads a workflow in YAML or JSON. A mistake is reported with its line. */
export const read = (bytes: Uint8Array, rules: Omit<Rules, "lineOf">): Effect.Effect<File, DesktopError> =>
  Effect.gen(function* () {
    const source = yield* textOf(bytes)
    const refusal = ({ offset, problem }: Yaml.Slip) => invalid(`line ${lineAt(source, offset)}: ${problem}`)
    const document = yield* Either.mapLeft(Yaml.parse(source, isKey), refusal)
    const input = yield* Either.try({
      try: (): unknown => document.toJS({ maxAliasCount: 200 }),
      catch: () => invalid("The file's aliases (*name) repeat too much to be read. Write the steps out"),
    })
    if (input === null) return yield* invalid("The file is empty. A workflow has a `version`, such as 2, and `steps`")
    // Only version 2 refuses a comment like " #12", so that files of version 1 that have one keep working.
    const slip =
      isMap(document.contents) && document.get("version") === "2" && Yaml.firstNumberInComment(document, source)
    if (slip) return yield* refusal(slip)
    const lineOf = (path: Path) => lineAt(source, Yaml.offsetOf(document, path))
    const plan = yield* Effect.mapError(check(input, { ...rules, lineOf }), ({ message, path = [] }) =>
      invalid(`line ${lineOf(path)}: ${message}`, path),
    )
    return { ...plan, source }
  })

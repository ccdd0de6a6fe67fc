import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import type { DesktopError } from "../port/index.js"
import * as Quote from "../text/Quote.js"
import * as Spelling from "../text/Spelling.js"
import * as Arguments from "./Arguments.js"
import * as Chords from "./Chords.js"
import * as Decode from "./Decode.js"
import * as WaitRequest from "./WaitRequest.js"

const { AnyText, Flag, SomeText, list, optional, rule, whole } = Arguments

const mostPages = 100

const Pages = Schema.Number.pipe(
  Schema.filter((n) => (n > 0 && n <= mostPages) || `must be above 0, and at most ${mostPages}`, {
    jsonSchema: { type: "number" },
  }),
)

const Keys = SomeText.pipe(rule((keys) => Either.getOrUndefined(Either.flip(Chords.parse(keys)))))

const Command = Schema.Array(AnyText).pipe(
  rule((words) => !words[0] && "must start with the program"),
  rule((words) => words.some((word) => word.includes("\0")) && "holds a NUL character"),
)

const common = {
  timeout_ms: optional(Arguments.Millis, "How long to wait for exactly one enabled match. Default 10000."),
  expect: optional(WaitRequest.Flat, "A desktop_wait request, armed before the action; on the same app by default."),
  changes: optional(Flag, "true: also wait for the window to settle, and list what changed."),
}

const onWindow = { ...Arguments.app, ...Arguments.window, ...common }

const onElement = {
  snapshot: optional(Arguments.SnapshotId, "A snapshot_id, with element_id. Or name the app and give element."),
  element_id: optional(Arguments.ElementId, "An element's id in that snapshot."),
  ...Arguments.target,
  element: Arguments.element,
  ...common,
}

const pointing = {
  button: optional(Schema.Literal("left", "right", "middle"), "Default left."),
  clicks: optional(whole(1).pipe(rule((n) => n > 2 && "must be 1 or 2")), "2 is a double click."),
  x: optional(whole(0), "With y, in place of an element: pixels from the window's left."),
  y: optional(whole(0), "Pixels from its top."),
}

const keying = {
  text: optional(AnyText, "The text to type."),
  keys: optional(Keys, "Chords, separated by spaces: ctrl+s, alt+f4, shift+tab, enter, escape, down, page_down."),
}

const scrolling = {
  direction: optional(Schema.Literal("up", "down", "left", "right"), "Without it, the element is brought into view."),
  pages: optional(Pages, "How far to scroll. Default 1."),
}

const opening = {
  file: optional(SomeText, "The path of a file or folder to open."),
  command: optional(Command, "A program and its arguments, run with no shell. Never over MCP."),
}

/** Each verb with the arguments that it uses. */
const cases = {
  click: { ...onElement, ...pointing },
  type: { ...onElement, text: AnyText.annotations({ description: "Replaces the value." }) },
  open: { app: Arguments.app.app, ...opening, ...common },
  key: { ...onElement, ...keying },
  select: onElement,
  scroll: { ...onElement, ...scrolling },
  hover: onElement,
  focus: onElement,
  close: onWindow,
  quit: { ...Arguments.app, ...common },
}

/** The name of an action, as a request's `do` gives it. */
export type Verb = keyof typeof cases
const verbs = Object.keys(cases) as ReadonlyArray<Verb>

/** A request to act: a verb in `do`, with just the arguments that it uses. */
export type ActionRequest<V extends Verb = Verb> = {
  [Each in V]: { readonly do: Each } & Schema.Struct.Type<(typeof cases)[Each]> & { readonly text?: string | undefined }
}[V]

/** Every verb's arguments in one flat object. Clients are shown this, and loosely typed input is coerced to it. */
const fields = {
  do: Schema.Literal(...verbs).annotations({ description: "The action." }),
  ...onElement,
  ...pointing,
  ...keying,
  ...scrolling,
  ...opening,
}

export const Flat = Schema.Struct(fields)

type Flat = typeof Flat.Type
type Problem = string | false | undefined

const firstGiven = (request: Readonly<Record<string, unknown>>, names: ReadonlyArray<string>) =>
  names.find((name) => request[name] !== undefined)

const byId = ["snapshot", "element_id"]

const namesElement = (request: Flat) => firstGiven(request, ["element", ...byId]) !== undefined

const elementProblem = (request: Flat): Problem => {
  const { element, element_id, snapshot } = request
  if (snapshot === undefined && element_id === undefined) {
    return element === undefined
      ? "Say what to act on: `element` with the app, or `snapshot` with `element_id`"
      : Arguments.targetProblem(request)
  }
  if (snapshot === undefined || element_id === undefined) return "`snapshot` and `element_id` go together"
  const extra = firstGiven(request, [...Object.keys(Arguments.target), "element", "timeout_ms"])
  return extra !== undefined && `\`${extra}\` is not used with \`snapshot\` and \`element_id\`, which name the element`
}

const elementOrWindowProblem = (request: Flat): Problem => {
  if (namesElement(request)) return elementProblem(request)
  return request.scope === undefined ? Arguments.targetProblem(request) : "`scope` is used only with `element`"
}

const clickProblem = (request: Flat): Problem => {
  if (request.x === undefined && request.y === undefined) return elementProblem(request)
  if (request.x === undefined || request.y === undefined) return "`x` and `y` go together"
  return namesElement(request) ? "Give `x` and `y`, or an element, and not both" : elementOrWindowProblem(request)
}

const keyProblem = ({ keys, text }: Flat): Problem => {
  if (keys === undefined && !text) return "key needs `text` to type, `keys` to press, or both"
  const isUntypable = /[^\P{Cc}\t\n\r]|\p{Cs}/u.test(text ?? "")
  return isUntypable && "`text` holds a control character, or half of a surrogate pair. Press such a key with `keys`"
}

const openProblem = ({ app, command, file }: Flat): Problem => {
  if (command !== undefined)
    return (app ?? file) !== undefined && "`command` is the whole command line, and takes no `app` or `file`"
  if (file?.includes("\0") || app?.includes("\0")) return "`app` and `file` can't hold a NUL character"
  return (app ?? file) === undefined && "open needs `app`, `file`, or both"
}

/** Each verb's rules on how its arguments combine, which a struct's fields can't express. */
const problems: Readonly<Record<Verb, (request: Flat) => Problem>> = {
  click: clickProblem,
  type: elementProblem,
  open: openProblem,
  key: (request) => keyProblem(request) || elementOrWindowProblem(request),
  select: elementProblem,
  scroll: (request) =>
    request.pages !== undefined && request.direction === undefined
      ? "`pages` needs a `direction`"
      : elementProblem(request),
  hover: elementProblem,
  focus: elementOrWindowProblem,
  close: (request) => Arguments.targetProblem(request),
  quit: (request) => Arguments.targetProblem(request),
}

type Of<V extends Verb> = Schema.Struct.Type<(typeof cases)[V]>

const schemas: Partial<Record<Verb, Schema.Schema.Any>> = {}

/** One verb's arguments, without `do`. It is built on first use, since a CLI call needs only one. */
export const schemaOf = <V extends Verb>(verb: V) => {
  schemas[verb] ??= Schema.Struct<Schema.Struct.Fields>(cases[verb]).pipe(
    rule((request) => problems[verb]({ ...request, do: verb })),
  )
  return schemas[verb] as Schema.Schema<Of<V>>
}

const isVerb = (name: unknown): name is Verb => verbs.some((verb) => verb === name)

const unknownVerb = (name: unknown) =>
  typeof name === "string"
    ? `${Quote.quote(name, 40)} is not an action (\`do\`). The nearest are ${Spelling.nearest(name, verbs, 3).join(", ")}`
    : `\`do\` must name an action: ${verbs.join(", ")}`

/** Who is asking. A command line is taken only from a program or from a file, and never from an MCP client. */
export interface Trust {
  readonly allowCommands?: boolean | undefined
}

export const decode = (input: unknown, trust: Trust = {}): Either.Either<ActionRequest, DesktopError> =>
  Either.gen(function* () {
    const { do: verb, text, ...rest } = yield* Decode.tidied(Flat, input)
    if (!isVerb(verb)) return yield* Decode.refuse(unknownVerb(verb), "do")
    // Some clients fill every unused argument with a blank. So an empty `text` is dropped, except for `type`.
    const given: Readonly<Record<string, unknown>> =
      text === undefined || (text === "" && verb !== "type") ? rest : { ...rest, text }
    if (given.command !== undefined && !trust.allowCommands)
      return yield* Decode.refuse(
        "`command` is never taken over MCP. Name an installed app with `app`, or a `file` to open",
        "command",
      )

    const used = Object.keys(cases[verb]).filter((name) => name !== "command" || trust.allowCommands)
    const unused = Object.keys(given).find((name) => Object.hasOwn(fields, name) && !used.includes(name))
    if (unused !== undefined)
      return yield* Decode.refuse(`${verb} does not use \`${unused}\`. It takes ${list(used, "and")}`, unused)
    return { ...(yield* Decode.strictly(schemaOf(verb), given)), do: verb } as ActionRequest
  })

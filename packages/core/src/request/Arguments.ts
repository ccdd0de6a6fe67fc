/** The arguments that requests share. Messages put names in backticks, which the CLI turns into its flags. */
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import { Role } from "../port/index.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Spelling from "../text/Spelling.js"

export const longestString = 8_192
/** Compiling a pattern can't be stopped half-way, so it is kept short. */
const longestPattern = 1_000

/** A rule for a struct; it gives a message when it is broken. */
export const rule = <S extends Schema.Schema.Any>(
  check: (value: Schema.Schema.Type<S>) => string | false | undefined,
) => Schema.filter<S>((value) => check(value) || undefined)

export const AnyText = Schema.String.pipe(
  rule((text) => text.length > longestString && `is ${text.length} characters long; the most is ${longestString}`),
)

export const SomeText = AnyText.pipe(
  rule((text) => Compare.plain(text).trim() === "" && "has no visible character, so it would match anything"),
)

/** Its syntax is checked by `Pattern.checkRequest`, which has to load the engine first. */
export const PatternText = SomeText.pipe(
  rule((text) => text.length > longestPattern && `is ${text.length} characters long; the most is ${longestPattern}`),
)

export const Flag = Schema.Boolean

export const whole = (least: number, hint = "") =>
  Schema.Number.pipe(
    Schema.filter((n) => (Number.isSafeInteger(n) && n >= least) || `must be a whole number${hint}, ${least} or more`, {
      jsonSchema: { type: "integer", minimum: least },
    }),
  )

export const Millis = whole(0, " of milliseconds")

export const optional = <S extends Schema.Schema.Any>(schema: S, description: string) =>
  Schema.optional(schema).annotations({ description })

/** A portable role, which editors offer, or the name that a toolkit or ARIA has for one. */
export type RoleName = Role.Role | (string & {})

const RoleName: Schema.Schema<RoleName> = AnyText.pipe(
  rule(
    (name) =>
      Role.meantBy(name).length === 0 &&
      `is ${Quote.quote(name, 40)}, which is not a role. The nearest are ${Spelling.nearest(name, Role.all, 3).join(", ")}`,
  ),
)

const traits = {
  title: optional(SomeText, "Its exact label."),
  title_contains: optional(SomeText, "Part of its label."),
  title_matches: optional(PatternText, "A regex found in its label."),
  value: optional(AnyText, "Its exact value."),
  value_contains: optional(SomeText, "Part of its value."),
  value_matches: optional(PatternText, "A regex found in its value."),
  identifier: optional(SomeText, "Its accessibility or DOM id."),
  contains_text: optional(SomeText, "Text anywhere inside it."),
  nth: optional(whole(1), "The nth match, from 1."),
  any: optional(Flag, "true: the role alone."),
}

const matcherFields = {
  ...traits,
  enabled: Schema.optional(Flag),
  focused: Schema.optional(Flag),
  checked: Schema.optional(Flag),
  selected: Schema.optional(Flag),
  expanded: Schema.optional(Flag),
}

type Given = Readonly<Record<string, unknown>>

const given = (value: Given, names: ReadonlyArray<string>) => names.filter((name) => value[name] !== undefined)

export const list = (names: ReadonlyArray<string>, last: "and" | "or", prefix = "") =>
  names
    .map((name) => `\`${prefix}${name}\``)
    .join(", ")
    .replace(/, ([^,]*)$/, ` ${last} $1`)

const lacksTrait = (matcher: Given, name: string) => {
  if (Object.keys(traits).some((trait) => matcher[trait] !== undefined && matcher[trait] !== false)) return false
  const choices = `add ${list(Object.keys(traits).slice(0, -1), "or", `${name}.`)}, or \`${name}.any\` to mean every`
  return matcher.role === undefined
    ? `Say which element is meant: ${choices} one`
    : `needs more than a role: ${choices} element with that role`
}

export const ElementSelector = Schema.Struct({
  role: optional(RoleName, "button, text_field, text_area, static_text, check_box, link, row…"),
  ...matcherFields,
}).pipe(
  rule((matcher) => lacksTrait(matcher, "element")),
  rule(
    ({ role = "", value, value_contains, value_matches }) =>
      (value ?? value_contains ?? value_matches) !== undefined &&
      Role.meantBy(role)[0] === "password_field" &&
      "asks for a password's value, which is never read. Match the field by its title instead",
  ),
)
/** Describes elements: perhaps a role, and at least one trait such as `title`, or else `any: true`. */
export type ElementSelector = typeof ElementSelector.Type
/** An `ElementSelector` that names a role. */
export interface ElementMatcher extends ElementSelector {
  readonly role: RoleName
}

export const SnapshotId = SomeText
export const ElementId = whole(0)

export const Scope = Schema.Struct({
  snapshot: optional(SnapshotId, "A snapshot_id."),
  element: optional(ElementId, "An element's id in that snapshot."),
  role: Schema.optional(RoleName),
  ...matcherFields,
}).pipe(
  rule((scope) => {
    const byId = given(scope, ["snapshot", "element"]).length
    const isMatcher = given(scope, Object.keys(scope)).length > byId
    if (byId === 0) return lacksTrait(scope, "scope")
    return (byId !== 2 || isMatcher) && "must be either {snapshot, element} or a matcher"
  }),
)
export type Scope = typeof Scope.Type

export const app = {
  app: optional(SomeText, "The app's name or id, in any case. Give one of app, pid, bundle_id, or a window."),
  pid: optional(whole(1), "The app's process id."),
  bundle_id: optional(SomeText, "The app's id."),
}

export const window = {
  window: optional(whole(1), "A window_id. Give at most one of window, title, title_contains."),
  title: optional(SomeText, "The window's exact title."),
  title_contains: optional(SomeText, "Part of the window's title."),
}

export const web = {
  web_accessibility: optional(Flag, "macOS: lets deskwait switch on a browser's web tree."),
}

const scope = {
  scope: optional(Scope, "One container to look in: {snapshot, element}, or a matcher like element."),
}

export const element = optional(
  ElementSelector,
  "A role, if known, and one of title, value (or their _contains, _matches), identifier, contains_text, nth, any.",
)

export const target = { ...app, ...window, ...scope, ...web }
/** The arguments that say where to look: an app, and perhaps a window and a scope. */
export type Target = Schema.Struct.Type<typeof target>

export const appOf = (value: Target) => Struct.pick(value, "app", "bundle_id", "pid")

const atMostOne = (value: Given, names: ReadonlyArray<string>, noun: string) =>
  given(value, names).length > 1 && `Name the ${noun} once: ${list(given(value, names), "and")} were both given`

export const namesApp = (value: Given) => given(value, Object.keys(app)).length > 0
export const namesWindow = (value: Given) => given(value, Object.keys(window)).length > 0

export const targetProblem = (value: Given, appIs: "required" | "optional" = "required") =>
  atMostOne(value, Object.keys(app), "app") ||
  atMostOne(value, Object.keys(window), "window") ||
  (appIs === "required" &&
    !namesApp(value) &&
    !namesWindow(value) &&
    `Name the app with ${list(Object.keys(app), "or")}`)

export const pixels = optional(Flag, "The picture must be still too. It needs no tree.")
export const ocr = optional(Flag, "Also reads text in the picture. Slow; never proves absence.")

export const counts = {
  min_count: optional(whole(0), "At least this many match."),
  max_count: optional(whole(0), "At most this many."),
}

export const countProblem = (least: number | undefined, most: number | undefined) =>
  most === undefined
    ? least === 0 && "A `min_count` of 0 would always hold. Add `max_count`, or leave it out"
    : least !== undefined &&
      least > most &&
      `\`min_count\` (${least}) is above \`max_count\` (${most}), so it could never hold`

export const Target = Schema.Struct(target).pipe(rule((value) => targetProblem(value)))

import * as Data from "effect/Data"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { expectation } from "../act/Action.js"
import type { DesktopError } from "../port/index.js"
import * as ActionRequest from "../request/ActionRequest.js"
import { Flag, list, Millis, namesApp, SomeText } from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import * as WaitRequest from "../request/WaitRequest.js"
import * as Quote from "../text/Quote.js"
import * as Limits from "../wait/Limits.js"
import * as Format from "./Format.js"

/** A request that takes its app and window from the step named by `in`. Until then it holds a stand-in app. */
export interface Linked<Request> {
  readonly name: string | undefined
  readonly in: string | undefined
  readonly request: Request
}

export interface Branch extends Linked<WaitRequest.WaitRequest> {
  readonly name: string
  readonly fail: boolean
}

export type Step =
  | ({ readonly kind: "until" } & Linked<WaitRequest.WaitRequest>)
  | ({ readonly kind: "do" } & Linked<ActionRequest.ActionRequest>)
  | {
      readonly kind: "any" | "all"
      readonly name: string | undefined
      readonly timeoutMs: number | undefined
      readonly branches: ReadonlyArray<Branch>
    }

export interface Plan {
  readonly timeoutMs: number
  readonly steps: ReadonlyArray<Step>
}

/** What is wrong with a workflow, and under which keys of it. */
export class Mistake extends Data.Class<{ readonly path: ReadonlyArray<string | number>; readonly message: string }> {}

export interface Rules {
  readonly capMs: number
  readonly allowActions: boolean
  readonly needsVersion: boolean
}

type Given = Readonly<Record<string, unknown>>
type Checked<A> = Either.Either<A, DesktopError>

const refuse = (message: string) => Either.left(Decode.invalid(message))

const at = (path: Mistake["path"], target: string) => (error: DesktopError | Mistake) =>
  new Mistake({
    path: [...path, ...(error instanceof Mistake ? error.path : [])],
    message: target === "" ? error.message : `${target}: ${error.message}`,
  })

const nameOf = (given: unknown) =>
  Predicate.hasProperty(given, "name") && typeof given.name === "string" ? given.name : undefined

/** A branch with no name goes by its position. Branches are kept by name, so it gives way to one that is so named. */
const defaultName = (index: number, branches: ReadonlyArray<unknown>) => {
  let name = `#${index + 1}`
  while (branches.some((branch) => nameOf(branch) === name)) name = `#${name}`
  return name
}

const placeOf = (noun: string, index: number, given: unknown) => {
  const name = nameOf(given)
  return `${noun} ${index + 1}${name === undefined ? "" : ` (${Quote.quote(name, 40)})`}`
}

const Links = Schema.Struct({
  name: Schema.optional(SomeText),
  in: Schema.optional(SomeText),
  fail: Schema.optional(Flag),
})
const Items = Schema.optional(Schema.Array(Schema.Unknown))
const Group = Schema.Struct({
  ...Links.pick("name", "in").fields,
  timeout_ms: Schema.optional(Millis),
  any: Items,
  all: Items,
})
const Outline = Schema.Struct({ ...Format.Workflow.fields, steps: Schema.Array(Schema.Unknown) })
const kinds = ["until", "any", "all", "do"] as const
const standIn = { pid: 1 }

const within = (ms: number | undefined, { capMs }: Rules): Checked<void> =>
  ms === undefined || ms <= capMs ? Either.void : Either.left(Limits.aboveCap(ms, capMs))

const counted = (name: string, items: ReadonlyArray<unknown>, most: number): Checked<void> =>
  items.length >= 1 && items.length <= most
    ? Either.void
    : refuse(`\`${name}\` must list 1 to ${most}, not ${items.length}`)

/** Checks steps in order, and remembers the names that a later `in` may use. */
const checker = (rules: Rules, timeoutMs: number) => {
  // Branches are kept by name in a plain object, which can't hold this key.
  const taken = new Set(["__proto__"])
  const usable = new Set<string>()

  const claim = (name: string | undefined): Checked<void> => {
    if (name !== undefined && taken.has(name)) return refuse(`\`name\` ${Quote.quote(name, 40)} is taken; use another`)
    if (name !== undefined) taken.add(name)
    return Either.void
  }

  const standInFor = (source: string | undefined, given: Given): Checked<Given> => {
    if (source === undefined) return Either.right(given)
    if (namesApp(given) || "snapshot" in given) return refuse("`in` supplies the app, so leave out one or the other")
    if (usable.has(source)) return Either.right({ ...standIn, ...given })
    const known =
      usable.size === 0
        ? "Give that step a `name`"
        : `Use one of ${[...usable].map((name) => Quote.quote(name, 40)).join(", ")}`
    return refuse(
      `\`in\` is ${Quote.quote(source, 40)}, which is not an earlier step that is sure to have matched. ${known}`,
    )
  }

  const linked = <R>({ fail, in: source, name, ...rest }: Given, decode: (given: Given) => Checked<R>) =>
    Either.gen(function* () {
      const links = yield* Decode.strictly(Links, { name, in: source, fail })
      yield* claim(links.name)
      const request = yield* Either.flatMap(standInFor(links.in, rest), decode)
      return { name: links.name, in: links.in, fail: links.fail ?? false, request }
    })

  const wait = (given: Given, ms = timeoutMs) =>
    Either.flatMap(WaitRequest.decode(given, ms), (request) =>
      Either.map(within(request.timeout_ms, rules), () => request),
    )

  const action = ({ do: verb, ...given }: Given) =>
    Either.gen(function* () {
      if (!rules.allowActions) return yield* refuse("`do` steps need a server that was started with --allow-actions")
      if (verb !== "click" && verb !== "type") return yield* refuse("`do` must be click or type")
      const request: ActionRequest.ActionRequest = yield* verb === "click"
        ? Decode.strictly(ActionRequest.Click, given)
        : Decode.strictly(ActionRequest.Type, given)
      const expect = yield* expectation(request, standIn, timeoutMs)
      yield* within(Math.max(request.timeout_ms ?? 0, expect?.timeout_ms ?? 0), rules)
      return request
    })

  const branch = (kind: "any" | "all", group: typeof Group.Type, given: unknown, index: number): Checked<Branch> => {
    if (!Predicate.isRecord(given)) return refuse("A branch must be an object with `until`")
    const misplaced = ["any", "all", "do", "timeout_ms", ...(kind === "all" ? ["fail", "inspect"] : [])].find(
      (key) => key in given,
    )
    if (misplaced !== undefined)
      return refuse(`A branch of \`${kind}\` is a plain wait, and can't have \`${misplaced}\``)
    if (kind === "all" && "settle_ms" in given && given.until !== "settled") {
      return refuse("In `all`, add a settled branch in place of `settle_ms`")
    }
    const inherited = namesApp(given) ? given : { in: group.in, ...given }
    return Either.map(
      linked(inherited, (request) => wait(request, group.timeout_ms)),
      (each) => ({ ...each, name: each.name ?? defaultName(index, group[kind] ?? []) }),
    )
  }

  const group = (kind: "any" | "all", given: Given): Either.Either<Step, DesktopError | Mistake> =>
    Either.gen(function* () {
      const outline = yield* Decode.strictly(Group, given)
      const items = outline[kind] ?? []
      yield* Either.all([
        claim(outline.name),
        counted(kind, items, Format.mostBranches),
        within(outline.timeout_ms, rules),
      ])
      const branches = yield* Either.all(
        items.map((item, index) =>
          Either.mapLeft(branch(kind, outline, item, index), at([kind, index], placeOf("branch", index, item))),
        ),
      )
      const winners = branches.filter(({ fail }) => !fail)
      if (kind === "all" || winners.length === 1) for (const { name } of winners) usable.add(name)
      return { kind, name: outline.name, timeoutMs: outline.timeout_ms, branches }
    })

  const step = (given: unknown): Either.Either<Step, DesktopError | Mistake> => {
    if (!Predicate.isRecord(given)) return refuse(`A step must be an object with ${list(kinds, "or")}`)
    const [kind, ...others] = kinds.filter((each) => each in given)
    if (kind === undefined)
      return Either.flatMap(Decode.strictly(Format.Step, given), () => refuse(`A step needs ${list(kinds, "or")}`))
    if (others.length > 0)
      return refuse(`A step has only one of ${list([kind, ...others], "and")}; make two steps of it`)
    if (kind === "any" || kind === "all") return group(kind, given)
    if ("fail" in given) return refuse("`fail` belongs on a branch of `any`")
    return kind === "do"
      ? Either.map(linked(given, action), (each) => ({ ...each, kind }))
      : Either.map(linked(given, wait), (each) => ({ ...each, kind }))
  }

  return (given: unknown, index: number) => {
    const checked = step(given)
    if (Either.isRight(checked) && checked.right.name !== undefined) usable.add(checked.right.name)
    return Either.mapLeft(checked, at(["steps", index], placeOf("step", index, given)))
  }
}

const outlineOf = (input: unknown, rules: Rules) =>
  Either.gen(function* () {
    const given = yield* Decode.tidied(Format.Workflow, input)
    if (given.version === undefined ? rules.needsVersion : given.version !== Format.version) {
      return yield* refuse(`\`version\` must be ${Format.version}, the only workflow format that this deskwait reads`)
    }
    const outline = yield* Decode.strictly(Outline, given)
    yield* Either.all([counted("steps", outline.steps, Format.mostSteps), within(outline.timeout_ms, rules)])
    return outline
  })

/** Checks a whole workflow, so that a mistake in its last step is found before its first one runs. */
export const check = (input: unknown, rules: Rules): Either.Either<Plan, Mistake> =>
  Either.gen(function* () {
    const outline = yield* Either.mapLeft(outlineOf(input, rules), at([], ""))
    const timeoutMs = outline.timeout_ms ?? Math.min(Limits.defaultMaxTimeoutMs, rules.capMs)
    return { timeoutMs, steps: yield* Either.all(outline.steps.map(checker(rules, timeoutMs))) }
  })

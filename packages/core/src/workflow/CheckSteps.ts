/** Checks a workflow's steps in order, with their branches and repeats. */
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { Flag, list, Millis, namesApp, SomeText } from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import { conditions } from "../request/WaitRequest.js"
import * as Quote from "../text/Quote.js"
import * as Format from "./Format.js"
import { offersOf, offersOfAny, windowOnly } from "./Found.js"
import { type Chances, chance } from "./Names.js"
import * as Plan from "./Plan.js"
import * as Requests from "./Requests.js"

const { refuse } = Decode
type Given = Requests.Given
type Checked<A> = Plan.Checked<A>

interface Setting extends Requests.Setting {
  readonly lineOf?: ((path: Decode.Path) => number) | undefined
}

/** Where a step stands, and what is known to have happened if it runs. */
interface Place extends Pick<Plan.Placed, "label" | "number"> {
  readonly path: Decode.Path
  readonly assumed: Chances
  /** Set for a repeat's `until`, which is an optional step: the chances that come about when it holds. */
  readonly endsRepeat?: Chances | undefined
}

/** What the checks of one step need to know about when it runs and whether it may miss. */
interface StepContext {
  readonly assumed: Chances
  /** The chances that must come about for the step to hold. */
  readonly chances: Chances
  /** The step's default timeout, if it is optional. */
  readonly briefMs: number | undefined
}

const Links = Schema.Struct({
  name: Schema.optional(SomeText),
  in: Schema.optional(SomeText),
  fail: Schema.optional(Flag),
})
const Control = Schema.Struct(Format.control)
const Items = Schema.Array(Schema.Unknown)
const Group = Schema.Struct({
  ...Links.pick("name", "in").fields,
  timeout_ms: Schema.optional(Millis),
  any: Schema.optional(Items),
  all: Schema.optional(Items),
})
const Repeating = Schema.Struct({
  ...Links.pick("name").fields,
  repeat: Schema.Struct({ ...Format.Repeat.fields, steps: Items, until: Schema.optional(Schema.Unknown) }),
})

export const needsVersion2 = (key: string) => refuse(`\`${key}\` needs \`version\` 2`, key)

const nameOf = (given: unknown) =>
  Predicate.hasProperty(given, "name") && typeof given.name === "string" ? given.name : undefined

const nounFor = (noun: string, given: unknown) => {
  const name = nameOf(given)
  return name === undefined ? noun : `${noun} (${Quote.quote(name, 40)})`
}

/**
 * Names an unnamed branch by its position, as in "#2". Names must be unique, so "#" is added while that one is taken.
 */
const defaultName = (index: number, branches: ReadonlyArray<unknown>) => {
  let name = `#${index + 1}`
  while (branches.some((branch) => nameOf(branch) === name)) name = `#${name}`
  return name
}

const counted = (items: ReadonlyArray<unknown>, most: number, ...path: Decode.Path): Checked<void> =>
  items.length >= 1 && items.length <= most
    ? Either.void
    : refuse(`${Decode.nameOf(path)} must list 1 to ${most}, not ${items.length}`, ...path)

/** Fills in values that are needed before the run, such as a group's timeout. They can't refer to earlier steps. */
const filledEarly = (setting: Setting, given: Given) =>
  Requests.filled(setting, given, () => Either.left("is not known before the run, as it must be here"))

const linked = <R extends object>(
  setting: Setting,
  assumed: Chances,
  given: Given,
  decode: (given: Given) => Checked<R>,
) =>
  Either.gen(function* () {
    const { fail, in: source, name, ...request } = given
    const links = yield* Decode.strictly(Links, { name, in: source, fail })
    yield* setting.names.claim(links.name)
    const checked = yield* Requests.linked(setting, { name: links.name, in: links.in, assumed }, request, decode)
    return { ...checked, fail: links.fail ?? false }
  })

const misplacedInBranch = (kind: Plan.Group["kind"], given: Given) => {
  const ofSteps = ["any", "all", "do", "timeout_ms", ...Format.addedInVersion2.step]
  const key = [...ofSteps, ...(kind === "all" ? ["fail", "inspect"] : [])].find((key) => key in given)
  if (key !== undefined) return refuse(`A branch of \`${kind}\` is a plain wait, and can't have \`${key}\``, key)
  return kind === "all" && "settle_ms" in given && given.until !== "settled"
    ? refuse("In `all`, add a settled branch in place of `settle_ms`", "settle_ms")
    : Either.void
}

const group = (setting: Setting, { assumed, briefMs, chances }: StepContext, kind: Plan.Group["kind"], given: Given) =>
  Either.gen(function* () {
    const { names } = setting
    const timing = yield* filledEarly(setting, { timeout_ms: given.timeout_ms ?? briefMs })
    const outline = yield* Decode.strictly(Group, { ...given, ...timing })
    const { name, timeout_ms: timeoutMs, [kind]: items = [] } = outline
    yield* Either.all([names.claim(name), counted(items, Format.mostBranches, kind), setting.refuseAboveCap(timeoutMs)])

    const branch = (item: unknown, index: number): Checked<Plan.Branch> =>
      Either.gen(function* () {
        if (!Predicate.isRecord(item)) return yield* refuse("A branch must be an object with `until`")
        yield* misplacedInBranch(kind, item)
        const inherited = namesApp(item) ? item : { in: outline.in, ...item }
        const each = yield* linked(setting, assumed, inherited, Requests.wait(setting, timeoutMs ?? setting.timeoutMs))
        return { ...each, name: each.name ?? defaultName(index, items) }
      }).pipe(Either.mapLeft(Decode.inside(nounFor(`branch ${index + 1}`, item), kind, index)))
    const branches = yield* Either.all(items.map(branch))

    const winners = branches.filter(({ fail }) => !fail)
    for (const each of branches) {
      const isSure = !each.fail && (kind === "all" || winners.length === 1)
      names.declare(each.name, {
        chances: isSure ? chances : [...chances, ...chance()],
        offers: offersOf(each.request),
      })
    }
    names.declare(name, {
      chances,
      offers: kind === "any" ? offersOfAny(winners.map(({ request }) => request)) : windowOnly,
    })
    return { kind, name, timeoutMs, branches } satisfies Plan.Group
  })

/** Checks a repeat's `until` that names a step, and gives the chances that come about when that step holds. */
const namedEnd = ({ names }: Setting, name: string, round: ReadonlyArray<Plan.Step>) => {
  if (Plan.namesIn(round).includes(name)) return names.chancesOf("until", name)
  const fix = conditions.some((until) => until === name)
    ? `A wait goes inside it, as in until: { until: ${name}, … }`
    : "Name one, or give a wait"
  return refuse(
    `\`repeat.until\` is ${Quote.quote(name, 40)}, which is no step of the repeat. ${fix}`,
    "repeat",
    "until",
  )
}

const repeat = (
  setting: Setting,
  { assumed, chances }: StepContext,
  place: Place,
  given: Given,
): Checked<Plan.Repeat> =>
  Either.gen(function* () {
    if (place.path.includes("repeat")) return yield* refuse("A repeat can't hold another", "repeat")
    const written = Predicate.isRecord(given.repeat) ? given.repeat : {}
    // The author wrote a wait's arguments directly in `repeat`. Decoding would refuse them as unknown, which would hide
    // the real mistake, so that is reported first.
    if (
      conditions.some((until) => until === written.until) &&
      Object.keys(written).some((key) => !(key in Format.Repeat.fields))
    ) {
      yield* namedEnd(setting, String(written.until), [])
    }
    const bound = yield* filledEarly(setting, { repeat: { max: written.max } })
    const rounds = Predicate.isRecord(given.repeat) ? { ...written, ...(bound.repeat as Given) } : given.repeat
    const { name, repeat } = yield* Decode.strictly(Repeating, { ...given, repeat: rounds })
    const { max = Format.defaultRounds, until } = repeat
    yield* Either.all([setting.names.claim(name), counted(repeat.steps, Format.mostSteps, "repeat", "steps")])
    if (max > Format.mostRounds) return yield* refuse(`\`repeat.max\` is at most ${Format.mostRounds}`, "repeat", "max")
    if (until === undefined && repeat.max === undefined)
      return yield* refuse("`repeat` needs `until`, `max` or both", "repeat")

    const inner = (item: unknown, noun: string, number: number, keys: Decode.Path, endsRepeat?: Chances) => {
      const label = `${place.label}.${endsRepeat ? "until" : number}`
      const at = { number, label, path: [...place.path, ...keys], assumed, endsRepeat }
      return Either.mapLeft(step(setting, at, item), Decode.inside(nounFor(noun, item), ...keys))
    }
    const round = yield* Either.all(
      repeat.steps.map((item, index) =>
        inner(item, `repeated step ${index + 1}`, index + 1, ["repeat", "steps", index]),
      ),
    )
    const untilName = until === undefined || Predicate.isObject(until) ? undefined : String(until)
    const ending = untilName === undefined ? chance() : yield* namedEnd(setting, untilName, round)
    const last = Predicate.isObject(until)
      ? [yield* inner(until, "`until`", round.length + 1, ["repeat", "until"], ending)]
      : []
    const steps = [...round, ...last]

    setting.names.replace(ending, chances, Plan.namesIn(steps))
    setting.names.declare(name, { chances, offers: { ...windowOnly, window: false } })
    return { kind: "repeat", name, steps, until: untilName ?? last[0], max }
  })

const single = (setting: Setting, { assumed, briefMs, chances }: StepContext, kind: "do" | "until", written: Given) =>
  Either.gen(function* () {
    if ("fail" in written) return yield* refuse("`fail` belongs on a branch of `any`", "fail")
    const given = Requests.withTimeout(written, briefMs)
    const checked: Plan.Action | (Plan.Wait & { readonly kind: "until" }) =
      kind === "do"
        ? { ...(yield* linked(setting, assumed, given, Requests.action(setting))), kind }
        : { ...(yield* linked(setting, assumed, given, Requests.wait(setting, setting.timeoutMs))), kind }
    setting.names.declare(checked.name, { chances, offers: offersOf(checked.request) })
    return checked
  })

const kindOf = ({ variables }: Setting, { endsRepeat }: Place, given: Given) =>
  Either.gen(function* () {
    const added = Format.addedInVersion2.step.find((key) => key in given)
    if (variables === undefined && added !== undefined) return yield* needsVersion2(added)
    const stray = endsRepeat && ["do", ...Format.addedInVersion2.step].find((key) => key in given)
    if (stray) return yield* refuse(`It is a wait, and can't have \`${stray}\``, stray)

    const kinds = ["until", "any", "all", "do", ...(variables ? (["repeat"] as const) : [])] as const
    const [kind, ...others] = kinds.filter((each) => each in given)
    if (kind === undefined) {
      yield* Decode.strictly(Format.Step, given)
      return yield* refuse(`A step needs ${list(kinds, "or")}`)
    }
    if (others.length === 0) return kind
    const fix = kind === "until" && others[0] === "repeat" ? "put `until` inside `repeat`" : "make two steps of it"
    return yield* refuse(`A step has only one of ${list([kind, ...others], "and")}; ${fix}`, kind)
  })

const step = (setting: Setting, place: Place, written: unknown): Checked<Plan.Step> =>
  Either.gen(function* () {
    if (!Predicate.isRecord(written))
      return yield* refuse("A step must be an object with `until`, `any`, `all` or `do`")
    const kind = yield* kindOf(setting, place, written)
    const { if: guard, optional, ...given } = written
    const control = yield* Decode.strictly(Control, { if: guard, ...(yield* filledEarly(setting, { optional })) })

    const assumed = [
      ...place.assumed,
      ...(control.if === undefined ? [] : yield* setting.names.chancesOf("if", control.if)),
    ]
    const own = place.endsRepeat ?? (control.optional ? chance() : undefined)
    const briefMs =
      own && Math.min(Format.briefMs[place.endsRepeat ? "until" : "optional"], Math.floor(setting.timeoutMs / 2))
    const context = { assumed, chances: [...assumed, ...(own ?? [])], briefMs }

    const checked =
      kind === "repeat"
        ? yield* repeat(setting, context, place, given)
        : kind === "any" || kind === "all"
          ? yield* group(setting, context, kind, given)
          : yield* single(setting, context, kind, given)
    const { label, number, path } = place
    return { ...checked, number, label, line: setting.lineOf?.(path), if: control.if, isOptional: own !== undefined }
  })

export const check = (written: ReadonlyArray<unknown>, setting: Setting): Checked<ReadonlyArray<Plan.Step>> =>
  Either.gen(function* () {
    yield* counted(written, Format.mostSteps, "steps")
    const steps: Array<Plan.Step> = []
    for (const [index, given] of written.entries()) {
      const place = { number: index + 1, label: `${index + 1}`, path: ["steps", index], assumed: [] }
      const inside = Decode.inside(nounFor(`step ${place.label}`, given), ...place.path)
      steps.push(yield* Either.mapLeft(step(setting, place, given), inside))
    }
    yield* counted(Plan.flatten(steps), Format.mostSteps, "steps")
    return steps
  })

import * as Arr from "effect/Array"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import * as Gaps from "./match/Gaps.js"
import type { Gap } from "./port/index.js"
import * as Quote from "./text/Quote.js"
import * as Aim from "./wait/Aim.js"
import * as Moment from "./wait/Moment.js"
import type { Condition } from "./wait/Probe.js"
import * as Probe from "./wait/Probe.js"
import { isSame } from "./wait/Sameness.js"
import * as Stability from "./wait/Stability.js"
import * as Standard from "./wait/StandardSchema.js"
import * as Together from "./wait/Together.js"
import * as Verdict from "./wait/Verdict.js"

export type { Issue, StandardSchema, Validated } from "./wait/StandardSchema.js"
export type { Condition }

/** Any condition at all. */
export type Any = Condition<unknown, unknown, unknown>
/** What a condition yields. */
export type Value<C> = C extends Condition<infer A, unknown, unknown> ? A : never
/** What a condition can fail with. */
export type Failure<C> = C extends Condition<unknown, infer E, unknown> ? E : never
/** The services that a condition needs. */
export type Needs<C> = C extends Condition<unknown, unknown, infer R> ? R : never

/**
 * A condition of your own, such as a file or an HTTP check. `check` gives `Some` when it holds and `None` when it does
 * not, and may be run at any time and any number of times. A failure fails the wait, unless `unknownWhen` turns it
 * into "could not tell" by naming what was wrong.
 *
 * @example
 * ```ts
 * import { Condition } from "deskwait"
 * import { Effect, Option } from "effect"
 *
 * const serverIsUp = Condition.make({
 *   description: "the server is up",
 *   check: Effect.tryPromise(() => fetch("http://localhost:8080/health")).pipe(
 *     Effect.map((response) => (response.ok ? Option.some(response.status) : Option.none())),
 *   ),
 *   unknownWhen: () => "the server could not be reached",
 * })
 * ```
 */
export const make = <A, E = never, R = never>(options: {
  readonly description: string
  readonly check: Effect.Effect<Option.Option<A>, E, R>
  readonly unknownWhen?: (error: E) => string | undefined
  /** Each element brings a look forward. */
  readonly hints?: Stream.Stream<unknown, never, R>
}): Condition<A, E, R> => {
  const seen = (summary: string) => ({ summary, observation: {} })
  const look = Effect.matchEffect(options.check, {
    onSuccess: (result) =>
      Effect.succeed<Verdict.Verdict<A>>(
        Option.isSome(result)
          ? Verdict.holds(result.value, seen(options.description), [])
          : Verdict.missed(seen("it did not hold"), []),
      ),
    onFailure: (error) => {
      const detail = options.unknownWhen?.(error)
      return detail === undefined
        ? Effect.fail(error)
        : Effect.succeed(Verdict.missed(seen(detail), [{ reason: "incomplete_read", detail }]))
    },
  })
  const listen: Probe.Probe<A, E, R>["listen"] = (notify) =>
    Stream.runForEach(options.hints ?? Stream.empty, () => Effect.map(Moment.now, (at) => notify({ at })))
  return Probe.condition<A, E, R>(options.description, Effect.succeed([{ look: () => look, listen }]))
}

/**
 * Changes what a condition yields, and not when it holds.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait"
 *
 * const pid = Until.appRunning({ app: "mousepad" }).pipe(Condition.map(([app]) => app.pid))
 * ```
 */
export const map =
  <A, B>(f: (value: A) => B) =>
  <E, R>(self: Condition<A, E, R>): Condition<B, E, R> =>
    Probe.mapVerdict(self, (verdict) => Verdict.map(verdict, (value) => f(value)))

/** Gaps with these reasons lie outside the value that was found. Any other gap may have cut the value short. */
const leavesValueWhole = ({ reason }: Gap) => reason === "obscured" || reason === "partial_inventory"

/** Holds when `f` accepts the condition's value. `f` gives the new value, or else a refusal with an optional reason. */
const refine = <A, E, R, B, R2>(
  self: Condition<A, E, R>,
  f: (value: A) => Effect.Effect<Either.Either<B, string | undefined>, never, R2>,
): Condition<B, E, R | R2> =>
  Probe.mapProbes<A, E, R, B, R2>(self, (probe) => {
    // The inner condition sets aside gaps that lie away from what it found. If that value was refused, an accepted one
    // could still lie in such a gap. So a gap is harmless here only if it was there together with an accepted value.
    const stoodBesideAccepted = new Set<string>()
    const couldHideAccepted = ({ gapsElsewhere = [] }: Verdict.Verdict<A>) =>
      gapsElsewhere.filter((gap) => !stoodBesideAccepted.has(Gaps.keyOf(gap)))

    const look = (look: Probe.Look) =>
      Effect.gen(function* () {
        const verdict = yield* probe.look(Aim.exhaustive(look))
        if (!Verdict.isHolds(verdict))
          return Verdict.withGaps(verdict, couldHideAccepted(verdict)) as Verdict.Verdict<never>
        const { gaps, gapsElsewhere = [], lookAgainAt, seen } = verdict
        if (!gaps.every(leavesValueWhole)) return { ...Verdict.missed(seen, gaps), lookAgainAt }

        const refined = yield* f(verdict.value)
        if (Either.isRight(refined)) {
          for (const gap of gapsElsewhere) stoodBesideAccepted.add(Gaps.keyOf(gap))
          return { ...verdict, value: refined.right }
        }
        const why = refined.left ? `: ${Quote.inert(refined.left, 200)}` : ""
        const refusal = Verdict.adding(seen, "which was not accepted", `which was not accepted${why}`)
        return { ...Verdict.missed(refusal, [...gaps, ...couldHideAccepted(verdict)]), gapsElsewhere, lookAgainAt }
      })
    return { ...probe, look }
  })

/**
 * Holds when `f` gives `Some`, and yields what is in it. `f` is given whole values only: a look that was cut short is
 * unknown.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait"
 * import { Option } from "effect"
 *
 * const invalid = Until.elementAppears({ app: "firefox" }, { role: "text_field", any: true }).pipe(
 *   Condition.filterMap((fields) => Option.fromNullable(fields.find(({ value }) => value?.includes("ERROR")))),
 * )
 * ```
 */
export const filterMap =
  <A, B>(f: (value: A) => Option.Option<B>) =>
  <E, R>(self: Condition<A, E, R>): Condition<B, E, R> =>
    refine(self, (value) => Effect.sync(() => Either.fromOption(f(value), () => undefined)))

/**
 * Holds when the value passes a test. The test is given whole values only: a look that was cut short is unknown.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait"
 *
 * const threeWindows = Until.windowAppears({ app: "mousepad" }).pipe(Condition.filter((windows) => windows.length >= 3))
 * ```
 */
export const filter: {
  <A, B extends A>(refinement: (value: A) => value is B): <E, R>(self: Condition<A, E, R>) => Condition<B, E, R>
  <A>(predicate: (value: A) => boolean): <B extends A, E, R>(self: Condition<B, E, R>) => Condition<B, E, R>
} = <A>(predicate: (value: A) => boolean) => filterMap(Option.liftPredicate(predicate))

const decodeWith = <B, I, R>(
  schema: Schema.Schema<B, I, R> | Standard.StandardSchema<B>,
): ((value: unknown) => Effect.Effect<Either.Either<B, string>, never, R>) => {
  if (Schema.isSchema(schema)) {
    const why = (error: ParseResult.ParseError) => Standard.explain(ParseResult.ArrayFormatter.formatErrorSync(error))
    const decodeUnknown = Schema.decodeUnknown(schema as Schema.Schema<B, I, R>)
    return (value) => Effect.either(Effect.mapError(decodeUnknown(value), why))
  }
  if (Standard.isStandardSchema(schema)) return (value) => Standard.validate(schema, value)
  throw new TypeError(
    "Condition.decode needs an Effect 3 Schema or a Standard Schema. Pass any other test to Condition.filterMap",
  )
}

/**
 * Holds when the value decodes, and yields what it decodes to. It takes an Effect 3 Schema or any Standard Schema,
 * such as one of Zod, Valibot or Effect 4. A timeout says why the last value was refused.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait"
 * import { Schema } from "effect"
 *
 * const nearlyDone = Until.text({ app: "zenity" }, { role: "progress_bar", any: true }).pipe(
 *   Condition.decode(Schema.NumberFromString.pipe(Schema.greaterThanOrEqualTo(90))),
 * )
 * ```
 */
export const decode = <B, I = unknown, R2 = never>(schema: Schema.Schema<B, I, R2> | Standard.StandardSchema<B>) => {
  const f = decodeWith(schema)
  return <A, E, R>(self: Condition<A, E, R>): Condition<B, E, R | R2> => refine(self, f)
}

/**
 * Holds when the condition certainly does not. What could not be seen, or is too early to tell, is no match either
 * way.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait"
 *
 * const inBackground = Condition.not(Until.appFrontmost({ app: "mousepad" }))
 * ```
 */
export const not = <A, E, R>(self: Condition<A, E, R>): Condition<void, E, R> =>
  Probe.wrapLook(
    self,
    `it is no longer so that ${self.description}`,
    (inner) => (look) => Effect.map(inner(Aim.negated(look)), Verdict.not),
  )

const asBranch = (name: string, self: Any) =>
  Probe.mapVerdict(self, (verdict) => ({
    ...verdict,
    seen: { ...verdict.seen, observation: { branches: { [name]: verdict.seen.observation } } },
  }))

const describeAll = (conditions: object, joiner: string) =>
  Object.values(conditions)
    .map((each: Any) => each.description)
    .join(joiner)

/**
 * Holds when any branch does, and says which. Each has its own loop, so a hung one delays no other.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait"
 *
 * const editor = { app: "mousepad" }
 * const outcome = Condition.any({ saved: Until.textContains(editor, "Saved"), asked: Until.dialogAppears(editor) })
 * ```
 */
export const any = <const Branches extends Record<string, Any>>(branches: Branches) => {
  const named = Object.entries(branches).map(([branch, self]) =>
    asBranch(branch, self).pipe(map((value) => ({ branch, value }))),
  )
  if (!Arr.isNonEmptyArray(named)) throw new RangeError("Condition.any needs at least one branch")
  const probes = Effect.forEach(named, (self) => self[Probe.start])
  return Probe.condition(describeAll(branches, ", or "), Effect.map(probes, Arr.flatten)) as Condition<
    { [K in keyof Branches]: { readonly branch: K; readonly value: Value<Branches[K]> } }[keyof Branches],
    Failure<Branches[keyof Branches]>,
    Needs<Branches[keyof Branches]>
  >
}

/** The conditions in a tuple or record. */
export type Members<All> = All extends ReadonlyArray<infer C> ? C : All[keyof All]

/**
 * Holds when every part of a tuple or record does at one time. When all seem to, they are looked at again to be sure.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait"
 *
 * const editor = { app: "mousepad" }
 * const ready = Condition.all({ windows: Until.windowAppears(editor), still: Until.settled(editor) })
 * ```
 */
export const all = <const All extends ReadonlyArray<Any> | Record<string, Any>>(conditions: All) => {
  const entries = Object.entries<Any>(conditions)
  const reshape = (values: ReadonlyArray<unknown>) =>
    Array.isArray(conditions) ? values : Object.fromEntries(entries.map(([name], index) => [name, values[index]]))
  const probes = Effect.gen(function* () {
    const parts = yield* Effect.forEach(entries, ([name, self]) => Probe.joined(asBranch(name, self)))
    const { confirm, listen } = Together.make(parts, Verdict.isHolds)
    const look = (look: Probe.Look) =>
      Effect.gen(function* () {
        const joint = yield* Moment.afresh(look)
        const first = yield* Effect.forEach(parts, (part) => part.look(joint), { concurrency: "unbounded" })
        const verdicts = Aim.needs(look).endsOnMiss ? first : yield* confirm(look, first)
        return Verdict.map(Verdict.every(verdicts), reshape)
      })
    return [{ look, listen }] as const
  })
  return Probe.condition<unknown, unknown, unknown>(describeAll(conditions, ", and "), probes) as Condition<
    { readonly [K in keyof All]: Value<All[K]> },
    Failure<Members<All>>,
    Needs<Members<All>>
  >
}

/**
 * Holds when the value differs from `from`, or else from its first complete reading. Values are compared by their
 * content, unless you give an `equivalence`.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait"
 *
 * const retitled = Until.windowAppears({ app: "mousepad" }).pipe(
 *   Condition.map(([front]) => front.window_title),
 *   Condition.changed(),
 * )
 * ```
 */
export const changed =
  <A>(options: { readonly from?: A | undefined; readonly equivalence?: (a: A, b: A) => boolean } = {}) =>
  <B extends A, E, R>(self: Condition<B, E, R>): Condition<{ readonly before: B; readonly after: B }, E, R> =>
    Probe.wrapLook(self, `${self.description} has changed`, (inner) => {
      const same = options.equivalence ?? isSame
      let baseline = options.from === undefined ? Option.none<B>() : Option.some(options.from as B)
      return (look) =>
        Effect.map(inner(Aim.exhaustive(look)), (verdict) => {
          if (!Verdict.isHolds(verdict)) return verdict
          // A lasting gap does not spoil the comparison, since what the app publishes was read whole. Any other gap
          // may.
          const failures = verdict.gaps.filter((gap) => !Gaps.isLasting(gap))
          if (failures.length > 0) return Verdict.missed(verdict.seen, failures)
          const before = Option.getOrElse(baseline, () => verdict.value)
          baseline = Option.some(before)
          return same(before, verdict.value)
            ? Verdict.missed(Verdict.adding(verdict.seen, "as before"), [])
            : Verdict.holds({ before, after: verdict.value }, verdict.seen, verdict.gaps)
        })
    })

/**
 * Holds once the condition has held for `duration` without a break, and what `by` makes of its value has stayed the
 * same, compared by its content.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait"
 *
 * const finalText = Until.text({ app: "mousepad" }).pipe(Condition.stableFor("1 second", { by: (text: string) => text }))
 * ```
 */
export const stableFor =
  <A>(duration: Duration.DurationInput, options: { readonly by?: (value: A) => unknown } = {}) =>
  <B extends A, E, R>(self: Condition<B, E, R>): Condition<B, E, R> => {
    const periodMs = Duration.toMillis(duration)
    return Probe.wrapLook(self, `${self.description} for ${Moment.format(periodMs)}`, (inner) => {
      let run: Stability.Run | undefined
      /** When the condition was last seen not to hold, or to hold with another value. */
      let brokeAt = Number.NEGATIVE_INFINITY
      return (look) =>
        Effect.gen(function* () {
          const began = yield* Moment.millis
          const verdict = yield* inner(options.by === undefined ? look : Aim.exhaustive(look))
          const endedAt = yield* Moment.millis
          if (look.stage === "arming") return verdict
          // A failed read may have cut the value short, so it can't be compared, and the period starts again.
          const failures = options.by === undefined ? [] : verdict.gaps.filter(Gaps.isFailure)
          if (failures.length > 0) {
            run = undefined
            return { ...Verdict.missed(verdict.seen, failures), lookAgainAt: verdict.lookAgainAt }
          }
          if (!Verdict.isHolds(verdict)) {
            run = undefined
            if (verdict._tag === "DoesNotHold") brokeAt = look.since.ms
            return verdict
          }
          const sample = { fingerprint: options.by?.(verdict.value), startedAt: look.since.ms, endedAt }
          const hasChanged = run !== undefined && !isSame(run.fingerprint, sample.fingerprint)
          if (hasChanged) brokeAt = look.since.ms
          run = Stability.extend(run, sample)
          if (Stability.hasLasted(run, periodMs)) return verdict

          const seen = Verdict.adding(verdict.seen, "but not for long enough", `for only ${Moment.format(run.quietMs)}`)
          const lookAgainAt = Stability.nextSampleAt(run, periodMs, endedAt, endedAt - began)
          // The miss is certain only if a break was seen within the period. Otherwise the condition may have held since
          // long before the wait began, and it is too early to tell.
          const isBroken = hasChanged || endedAt - brokeAt < periodMs
          return isBroken ? { ...Verdict.missed(seen, []), lookAgainAt } : Verdict.tooEarly(seen, lookAgainAt)
        })
    })
  }

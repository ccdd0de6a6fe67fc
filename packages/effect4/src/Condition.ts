/** Ways to make and combine conditions. They keep the rules for gaps: what could not be seen stays unknown. */
import * as Plain from "deskwait/promise"
import * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Record from "effect/Record"
import * as Schema from "effect/Schema"
import { Failed } from "./Bridge.js"
import { type Condition, condition } from "./Recipe.js"

export type { Condition }

/** Any condition at all. */
export type Any = Condition<unknown, unknown, unknown>
/** What a condition yields. */
export type Value<C> = C extends Condition<infer A, unknown, unknown> ? A : never
/** What a condition can fail with, besides `DesktopError`. */
export type Failure<C> = C extends Condition<unknown, infer E, unknown> ? E : never
/** The services that a condition needs, besides `Desktop`. */
export type Needs<C> = C extends Condition<unknown, unknown, infer R> ? R : never
/** The conditions in a tuple or record. */
export type Members<All> = All extends ReadonlyArray<infer C> ? C : All[keyof All]

/**
 * A condition of your own, such as a file or an HTTP check. `check` gives `Some` when it holds and `None` when it does
 * not. A failure fails the wait, unless `unknownWhen` turns it into "could not tell" by naming what was wrong.
 *
 * @example
 * ```ts
 * import { Condition } from "deskwait-effect4"
 * import { Effect, Option } from "effect"
 *
 * const isUp = Condition.make({
 *   description: "the server is up",
 *   check: Effect.map(Effect.tryPromise(() => fetch("http://localhost:8080")), Option.liftPredicate(({ ok }) => ok)),
 *   unknownWhen: () => "the server did not answer",
 * })
 * ```
 */
export const make = <A, E = never, R = never>(options: {
  readonly description: string
  readonly check: Effect.Effect<Option.Option<A>, E, R>
  readonly unknownWhen?: (error: E) => string | undefined
}): Condition<A, E, R> =>
  condition((run) =>
    Plain.Condition.make({
      description: options.description,
      check: (signal) => run(options.check, signal).then((result) => Option.isSome(result) && result),
      unknownWhen: (error) => {
        const failure = error instanceof Failed ? Cause.findErrorOption(error.cause) : Option.none()
        return Option.isSome(failure) ? options.unknownWhen?.(failure.value as E) : undefined
      },
    }).map(({ value }) => value),
  )

/**
 * Yields what `f` makes of the value.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait-effect4"
 *
 * const title = Until.windowAppears({ app: "mousepad" }).pipe(Condition.map(([window]) => window.window_title))
 * ```
 */
export const map =
  <A, B>(f: (value: A) => B) =>
  <E, R>(self: Condition<A, E, R>): Condition<B, E, R> =>
    condition((run) => self.build(run).map(f))

/**
 * Holds when `predicate` accepts the value.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait-effect4"
 *
 * const twoWindows = Until.windowAppears({ app: "mousepad" }).pipe(Condition.filter((all) => all.length === 2))
 * ```
 */
export const filter: {
  <A, B extends A>(predicate: (value: A) => value is B): <E, R>(self: Condition<A, E, R>) => Condition<B, E, R>
  <A>(predicate: (value: A) => boolean): <E, R>(self: Condition<A, E, R>) => Condition<A, E, R>
} =
  <A>(predicate: (value: A) => boolean) =>
  <E, R>(self: Condition<A, E, R>): Condition<A, E, R> =>
    condition((run) => self.build(run).filter(predicate))

/**
 * Holds when `f` gives `Some`, and yields what is in it.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait-effect4"
 * import { Option } from "effect"
 *
 * const orderNumber = Until.text({ app: "shop" }).pipe(
 *   Condition.filterMap((text) => Option.fromNullishOr(/Order (\d+)/.exec(text)?.[1])),
 * )
 * ```
 */
export const filterMap =
  <A, B>(f: (value: A) => Option.Option<B>) =>
  <E, R>(self: Condition<A, E, R>): Condition<B, E, R> =>
    condition((run) => self.build(run).map(f).filter(Option.isSome).map(Option.getOrThrow))

/**
 * Holds when the value decodes, and yields what it decodes to. A timeout says why it did not. It takes an Effect Schema,
 * which may need services, or any Standard Schema.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait-effect4"
 * import { Schema } from "effect"
 *
 * const Order = Schema.fromJsonString(Schema.Struct({ item: Schema.String, count: Schema.Int }))
 * const order = Until.text({ app: "mousepad" }, { role: "text_area", any: true }).pipe(Condition.decode(Order))
 * ```
 */
export const decode: {
  <S extends Schema.Top>(
    schema: S,
  ): <A, E, R>(self: Condition<A, E, R>) => Condition<S["Type"], E, R | S["DecodingServices"]>
  <B>(schema: Plain.StandardSchema<B>): <A, E, R>(self: Condition<A, E, R>) => Condition<B, E, R>
} =
  (schema: Schema.Top | Plain.StandardSchema<unknown>) =>
  <A, E, R>(self: Condition<A, E, R>): Condition<unknown, E, R> =>
    condition((run) => {
      if (!Schema.isSchema(schema)) return self.build(run).decode(schema)
      const validate = (input: unknown) =>
        run(
          Effect.match(Schema.decodeUnknownEffect(schema)(input), {
            onSuccess: (value) => ({ value }),
            onFailure: ({ message }) => ({ issues: [{ message }] }),
          }),
        )
      return self.build(run).decode({ "~standard": { validate } })
    })

/**
 * Holds when the condition certainly does not. What could not be seen stays unknown.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait-effect4"
 *
 * const inBackground = Condition.not(Until.appFrontmost({ app: "mousepad" }))
 * ```
 */
export const not = <A, E, R>(self: Condition<A, E, R>): Condition<void, E, R> =>
  condition((run) => Plain.Condition.not(self.build(run)))

/**
 * Holds when any branch does, and says which. Each has its own loop, so a hung one delays no other.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait-effect4"
 *
 * const editor = { app: "mousepad" }
 * const outcome = Condition.any({ asked: Until.dialogAppears(editor), quit: Until.appQuit(editor) })
 * ```
 */
export const any = <const Branches extends Readonly<Record<string, Any>>>(branches: Branches) =>
  condition<unknown>((run) => Plain.Condition.any(Record.map(branches, ({ build }) => build(run)))) as Condition<
    { [K in keyof Branches]: { readonly branch: K; readonly value: Value<Branches[K]> } }[keyof Branches],
    Failure<Members<Branches>>,
    Needs<Members<Branches>>
  >

/**
 * Holds when every part of a tuple or record does, in one joint look.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait-effect4"
 *
 * const editor = { app: "mousepad" }
 * const ready = Condition.all([Until.dialogGone(editor), Until.settled(editor)])
 * ```
 */
export const all = <const All extends ReadonlyArray<Any> | Readonly<Record<string, Any>>>(parts: All) =>
  condition<unknown>((run) => {
    const built = Record.map(parts as Readonly<Record<string, Any>>, ({ build }) => build(run))
    return Plain.Condition.all(Array.isArray(parts) ? Object.values(built) : built)
  }) as Condition<{ readonly [K in keyof All]: Value<All[K]> }, Failure<Members<All>>, Needs<Members<All>>>

/**
 * Holds when the value differs from `from`, or else from its first complete reading.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait-effect4"
 *
 * const renamed = Until.windowAppears({ app: "mousepad" }).pipe(
 *   Condition.map(([window]) => window.window_title),
 *   Condition.changed(),
 * )
 * ```
 */
export const changed =
  <A>(options: { readonly from?: A | undefined; readonly equivalence?: (a: A, b: A) => boolean } = {}) =>
  <B extends A, E, R>(self: Condition<B, E, R>): Condition<{ readonly before: B; readonly after: B }, E, R> =>
    condition((run) => self.build(run).changed<B>({ ...options, from: options.from as B | undefined }))

/**
 * Holds once the condition has held for `duration` without a break. With `by`, what that function gives for the value
 * must also stay equal throughout.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait-effect4"
 *
 * const connected = Until.textContains({ app: "chat" }, "Online").pipe(Condition.stableFor("2 seconds"))
 * ```
 */
export const stableFor =
  <A>(duration: Duration.Input, options: { readonly by?: (value: A) => unknown } = {}) =>
  <B extends A, E, R>(self: Condition<B, E, R>): Condition<B, E, R> =>
    condition((run) => self.build(run).stableFor(Duration.toMillis(duration), options))

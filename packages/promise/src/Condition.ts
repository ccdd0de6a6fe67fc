import * as Core from "deskwait"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Record from "effect/Record"
import { DesktopError } from "./Errors.js"

/** A schema of any library that follows https://standardschema.dev, such as Zod, Valibot or ArkType. */
export type StandardSchema<A> = Core.Condition.StandardSchema<A>

/** What a condition yields. */
export type ValueOf<C> = C extends Condition<infer A> ? A : never

/** @internal */
export const coreOf = <A>(condition: Condition<A>) => {
  if (condition instanceof Condition) return condition.core
  const message =
    "That is not a condition. Make one with `Until` or `Condition` from deskwait/promise, or give a request to `wait`."
  throw new DesktopError({ reason: "invalid_request", message })
}

/**
 * A description of something to wait for, which yields an `A` when it holds. `Until` makes the basic ones, and
 * `desktop.until` waits for one. It keeps no state, so it can be used again.
 *
 * @example
 * ```ts
 * import { Condition, connect, Until } from "deskwait/promise"
 *
 * const app = { app: "zenity" }
 * const percent = Until.text(app, { role: "progress_bar", any: true }).map(Number)
 *
 * await using desktop = await connect()
 * const { branch } = await desktop.until(Condition.any({ half: percent.filter((n) => n >= 50), quit: Until.appQuit(app) }))
 * ```
 */
export class Condition<out A> {
  /** @internal */
  readonly core: Core.Condition.Condition<A, unknown, Core.Desktop>
  /** A clause: `button "Save" is shown`. */
  readonly description: string

  private constructor(core: Core.Condition.Condition<A, unknown, Core.Desktop>) {
    this.core = core
    this.description = core.description
  }

  /** @internal */
  static of<A>(core: Core.Condition.Condition<A, unknown, Core.Desktop>) {
    return new Condition(core)
  }

  /**
   * A condition of your own, such as a file or an HTTP check. It holds when `check` gives anything but `undefined`,
   * `null` or `false`. If `check` throws, so does the wait, unless `unknownWhen` turns the error into "could not tell"
   * by naming what was wrong.
   */
  static make<A>(options: {
    readonly description: string
    readonly check: (signal: AbortSignal) => A | Promise<A>
    readonly unknownWhen?: (error: unknown) => string | undefined
  }): Condition<Exclude<A, undefined | null | false>> {
    const check = Effect.tryPromise({ try: async (signal) => options.check(signal), catch: (error) => error })
    const holds = (value: A): value is Exclude<A, undefined | null | false> => (value ?? false) !== false
    return new Condition(Core.Condition.make({ ...options, check: Effect.map(check, Option.liftPredicate(holds)) }))
  }

  /** Holds when any branch does, and says which. Each has its own loop, so a hung one delays no other. */
  static any<const Branches extends Readonly<Record<string, Condition<unknown>>>>(
    branches: Branches,
  ): Condition<
    { [K in keyof Branches]: { readonly branch: K; readonly value: ValueOf<Branches[K]> } }[keyof Branches]
  > {
    return new Condition(Core.Condition.any(Record.map(branches, coreOf))) as Condition<never>
  }

  /** Holds when every part of a tuple or record does, in one joint look. */
  static all<const Parts extends ReadonlyArray<Condition<unknown>> | Readonly<Record<string, Condition<unknown>>>>(
    parts: Parts,
  ): Condition<{ readonly [K in keyof Parts]: ValueOf<Parts[K]> }> {
    const cores = Array.isArray(parts)
      ? parts.map(coreOf)
      : Record.map(parts as Record<string, Condition<unknown>>, coreOf)
    return new Condition(Core.Condition.all(cores)) as Condition<never>
  }

  /** Holds when the condition certainly does not. What could not be seen stays unknown. */
  static not(condition: Condition<unknown>): Condition<void> {
    return new Condition(Core.Condition.not(coreOf(condition)))
  }

  /** Yields what `f` makes of the value. */
  map<B>(f: (value: A) => B): Condition<B> {
    return new Condition(this.core.pipe(Core.Condition.map(f)))
  }

  /** Holds when `predicate` accepts the value. */
  filter<B extends A>(predicate: (value: A) => value is B): Condition<B>
  filter(predicate: (value: A) => boolean): Condition<A>
  filter(predicate: (value: A) => boolean): Condition<A> {
    return new Condition(this.core.pipe(Core.Condition.filter(predicate)))
  }

  /** Holds when the schema accepts the value, and yields what the schema makes of it. A timeout says why it did not. */
  decode<B>(schema: StandardSchema<B>): Condition<B> {
    return new Condition(this.core.pipe(Core.Condition.decode(schema)))
  }

  /** Holds when the value differs from `from`, or else from its first complete reading. */
  changed<B = A>(
    this: Condition<B>,
    options?: { readonly from?: B | undefined; readonly equivalence?: (a: B, b: B) => boolean },
  ): Condition<{ readonly before: B; readonly after: B }> {
    return new Condition(this.core.pipe(Core.Condition.changed(options)))
  }

  /**
   * Holds once the condition has held for this long without a break. With `by`, what that function gives for the value
   * must also stay equal throughout.
   */
  stableFor(ms: number, options?: { readonly by?: (value: A) => unknown }): Condition<A> {
    return new Condition(this.core.pipe(Core.Condition.stableFor(ms, options)))
  }
}

/**
 * The conditions on a desktop, one function for each. Each takes a target: the app, window and scope arguments, or an
 * app, window, dialog or element that deskwait gave back.
 *
 * @example
 * ```ts
 * import { connect, Until } from "deskwait/promise"
 *
 * await using desktop = await connect()
 * const [editor] = await desktop.until(Until.windowAppears({ app: "mousepad" }))
 * await desktop.until(Until.textContains(editor, "Dear"), { timeoutMs: 30_000 })
 * ```
 */
export const Until = Record.map(
  { ...Core.Until },
  (make) =>
    (...args: ReadonlyArray<unknown>) =>
      Condition.of(Reflect.apply(make, undefined, args)),
) as {
  readonly [Name in keyof typeof Core.Until]: (typeof Core.Until)[Name] extends (
    ...args: infer Args
  ) => Core.Condition.Condition<infer A, unknown, unknown>
    ? (...args: Args) => Condition<A>
    : never
}

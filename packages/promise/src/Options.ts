/** The options of the Promise API. They are checked, since a misspelt one would otherwise be ignored in silence. */
import type { ElementSelector } from "deskwait"
import type * as Native from "deskwait/native"
import { check, type LogEntry, Millis, rule, SomeText } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { DesktopError } from "./Errors.js"

/** For a connection to any desktop, real or scripted. */
export interface ConnectionOptions {
  /** Replaces the 45 s cap on timeouts. */
  readonly maxTimeoutMs?: number | undefined
  /** Also logs each look, hint and ignored error. By default, whether `DESKWAIT_LOG` is `debug`. */
  readonly verbose?: boolean | undefined
  /** Receives each entry of the log, which otherwise goes to stderr. */
  readonly log?: ((entry: LogEntry) => void) | undefined
}

/** For `connect`. */
export interface ConnectOptions extends ConnectionOptions, Native.Options, CallOptions {}

/** For `scripted`. */
export interface ScriptedOptions extends ConnectionOptions {
  /** With `false` the desktop announces no change, as some toolkits don't, and waits go by their schedule alone. */
  readonly hints?: boolean | undefined
}

/** For any call. */
export interface CallOptions {
  /** Aborting ends the call, which rejects with the signal's `reason`. An action that was already sent stays done. */
  readonly signal?: AbortSignal | undefined
}

/** For `desktop.wait`. */
export interface WaitOptions extends CallOptions {
  /**
   * Arms the wait: it takes its baselines, calls and awaits this, and only then starts its clock. So a window that was
   * open before is not mistaken for the one that this opens. If it throws, so does the wait.
   */
  readonly after?: ((signal: AbortSignal) => unknown) | undefined
}

/** For `desktop.until`. */
export interface UntilOptions extends WaitOptions {
  /** 10,000 by default. Zero is one look. */
  readonly timeoutMs?: number | undefined
}

/** For `desktop.values`. */
export interface ValuesOptions<A> extends CallOptions {
  /** Says whether a value is the same as the one before. By default they are compared by their content. */
  readonly equivalence?: ((a: A, b: A) => boolean) | undefined
}

/** For an action of `desktop.at(target)`. */
export interface ActOptions extends CallOptions {
  /** Acts on the one enabled element in the target that this matches, and not on the target itself. */
  readonly element?: ElementSelector | undefined
  /** How long to wait for that element. 10,000 by default. */
  readonly timeoutMs?: number | undefined
  /** Waits for the window to settle afterwards, and adds what changed in it. */
  readonly changes?: boolean | undefined
}

const satisfying = (isValid: (value: unknown) => boolean, problem: string) =>
  Schema.optional(Schema.Unknown.pipe(rule((value) => !isValid(value) && problem)))

const aFunction = satisfying(Predicate.isFunction, "must be a function")

const aFlag = Schema.optional(Schema.Boolean)

const call = { signal: satisfying((value) => Predicate.hasProperty(value, "aborted"), "must be an AbortSignal") }
const wait = {
  ...call,
  after: satisfying(Predicate.isFunction, "must be a function, which the wait calls once it is armed"),
}
const inspect = { ...call, screenshot: aFlag }
const connection = { maxTimeoutMs: Schema.optional(Millis), verbose: aFlag, log: aFunction }

const fields = {
  call,
  wait,
  until: { ...wait, timeoutMs: Schema.optional(Millis) },
  act: { ...call, timeoutMs: Schema.optional(Millis) },
  text: { ...call, ocr: aFlag },
  inspect,
  state: { ...inspect, pixels: aFlag, since: Schema.optional(SomeText), settleMs: Schema.optional(Millis) },
  values: { ...call, equivalence: aFunction },
  connect: {
    ...connection,
    ...call,
    display: Schema.optional(SomeText),
    env: satisfying(Predicate.isRecord, "must be an object"),
  },
  scripted: { ...connection, hints: aFlag },
}

/** @internal */
export const refuseIfWrong = (kind: keyof typeof fields, options: object) => {
  const decoded = Effect.runSync(
    Effect.either(check(Schema.Struct(fields[kind]) as Schema.Schema.AnyNoContext, options)),
  )
  if (Either.isLeft(decoded)) throw new DesktopError(decoded.left)
}

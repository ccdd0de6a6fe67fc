import * as Arr from "effect/Array"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as HashSet from "effect/HashSet"
import * as Inspectable from "effect/Inspectable"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"

/** An app's text can reach the log, and must neither start a line of its own nor steer a terminal. */
const inert = (line: string) => line.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu, " ")

const format = ({ annotations, cause, date, logLevel, message }: Logger.Logger.Options<unknown>) =>
  inert(
    [
      date.toISOString().slice(11, 23),
      logLevel.label.toLowerCase(),
      ...Arr.ensure(message).map((part) => Inspectable.toStringUnknown(part, 0)),
      ...Array.from(annotations, ([name, value]) => `${name}=${Inspectable.stringifyCircular(value)}`),
      ...(Cause.isEmpty(cause) ? [] : [Cause.pretty(cause)]),
    ].join(" "),
  )

/**
 * Gives an effect's log to `write`, one line for each entry, in place of Effect's default logger, which prints on
 * stdout. It is for adapters whose users have no Logger of their own.
 */
export const logLinesTo =
  (write: (line: string) => void, options: { readonly isVerbose: boolean }) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    self.pipe(
      Effect.locally(FiberRef.currentLoggers, HashSet.make(Logger.make((entry) => write(format(entry))))),
      Logger.withMinimumLogLevel(options.isVerbose ? LogLevel.Debug : LogLevel.Info),
    )

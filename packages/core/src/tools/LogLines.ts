/** Sends Effect's log to a function, for adapters whose users have no Logger. The default one would print on stdout. */
import * as Arr from "effect/Array"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as HashSet from "effect/HashSet"
import * as Inspectable from "effect/Inspectable"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"

/** One entry of the log. */
export interface LogEntry {
  /** "debug" for each look, hint and ignored error; "warn" for a doubtful call; "error" for a fault in deskwait. */
  readonly level: "debug" | "warn" | "error"
  /** One line, with no control characters, no password and no text that deskwait was asked to type. */
  readonly message: string
}

/** An app's text can reach the log, and must neither start a line of its own nor steer a terminal. */
const inert = (line: string) => line.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu, " ")

const levelOf = (level: LogLevel.LogLevel) => {
  if (LogLevel.lessThan(level, LogLevel.Warning)) return "debug"
  return level === LogLevel.Warning ? "warn" : "error"
}

const entryOf = ({ annotations, cause, logLevel, message }: Logger.Logger.Options<unknown>): LogEntry => {
  const parts = [
    ...Arr.ensure(message).map((part) => Inspectable.toStringUnknown(part, 0)),
    ...Array.from(annotations, ([name, value]) => `${name}=${Inspectable.stringifyCircular(value)}`),
    ...(Cause.isEmpty(cause) ? [] : [Cause.pretty(cause)]),
  ]
  return { level: levelOf(logLevel), message: inert(parts.join(" ")) }
}

export const logTo =
  (write: (entry: LogEntry) => void, options: { readonly isVerbose: boolean }) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    self.pipe(
      Effect.locally(FiberRef.currentLoggers, HashSet.make(Logger.make((entry) => write(entryOf(entry))))),
      Logger.withMinimumLogLevel(options.isVerbose ? LogLevel.Debug : LogLevel.Warning),
    )

export const logLine = ({ level, message }: LogEntry) => `${new Date().toISOString().slice(11, 23)} ${level} ${message}`

export const logLinesTo = (write: (line: string) => void, options: { readonly isVerbose: boolean }) =>
  logTo((entry) => write(logLine(entry)), options)

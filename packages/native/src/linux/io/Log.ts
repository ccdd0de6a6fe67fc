/** Lets this layer's promises write to the Logger of the Effect that started them. */
import { AsyncLocalStorage } from "node:async_hooks"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as LogLevel from "effect/LogLevel"
import * as Runtime from "effect/Runtime"
import { isOurs } from "./Faults.js"

const callers = new AsyncLocalStorage<Runtime.Runtime<never>>()

/**
 * Gives a function through which to start promises, so that what they log reaches the current fiber's Logger. Carrying
 * a context slows every promise in the process, so it is carried only when debug lines are wanted.
 */
export const starter: Effect.Effect<<A>(start: () => A) => A> = Effect.flatMap(
  FiberRef.get(FiberRef.currentMinimumLogLevel),
  (least) =>
    LogLevel.greaterThan(least, LogLevel.Debug)
      ? Effect.succeed(<A>(start: () => A) => callers.exit(start))
      : Effect.map(
          Effect.runtime<never>(),
          (runtime) =>
            <A>(start: () => A) =>
              callers.run(runtime, start),
        ),
)

/**
 * Records an error that goes no further. `doing` completes "Ignored an error while …", and must hold no text from an
 * app or a user. A fault of ours is reported even when nobody has asked for a log.
 */
export const swallowed = (doing: string, error: unknown): undefined => {
  const caller = callers.getStore()
  if (isOurs(error)) {
    const line = `A fault in deskwait while ${doing}: ${(error as Error | undefined)?.stack ?? error}`
    if (caller === undefined) process.emitWarning(line)
    else Runtime.runSync(caller, Effect.logError(line))
  } else if (caller !== undefined) {
    Runtime.runSync(caller, Effect.logDebug(`Ignored an error while ${doing}: ${(error as Error).message}`))
  }
}

/** `swallowed` as the handler of a rejection: `promise.catch(ignoring("asking for its name"))`. */
export const ignoring = (doing: string) => (error: unknown) => swallowed(doing, error)

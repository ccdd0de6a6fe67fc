/**
 * Converts in both directions: the Promise API's calls into effects, and the caller's effects into callbacks for that
 * API.
 */
import * as Plain from "deskwait/promise"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberSet from "effect/FiberSet"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import * as Struct from "effect/Struct"
import { DesktopError, WaitTimeout } from "./Errors.js"

/** Thrown when a caller's effect fails, to carry its whole cause through the Promise API and back into an effect. */
export class Failed {
  constructor(readonly cause: Cause.Cause<unknown>) {}
}

const fieldsOf = <E extends Error>(error: E) => Struct.omit({ ...error, message: error.message }, ["name"])

/** Converts a rejection into a cause. A promise has no type for its errors, so each caller states `E` itself. */
const causeOf = <E>(error: unknown) => {
  if (error instanceof Failed) return error.cause as Cause.Cause<E>
  if (error instanceof Plain.DesktopError) return Cause.fail(new DesktopError(fieldsOf(error)) as E)
  return error instanceof Plain.WaitTimeout ? Cause.fail(new WaitTimeout(fieldsOf(error)) as E) : Cause.die(error)
}

/** Runs a call of the Promise API as an effect. An interruption aborts the call, and waits until it has ended. */
export const attempt = <A, E = DesktopError>(call: (signal: AbortSignal) => Promise<A>): Effect.Effect<A, E> =>
  Effect.callback<A, E>((resume, signal) => {
    const ended = call(signal).then(
      (value) => resume(Effect.succeed(value)),
      (error) => resume(Effect.failCause(causeOf(error))),
    )
    return Effect.promise(() => ended)
  })

/**
 * Turns a watch's iterator into a stream. Effect does not await an iterator's `return` while a `next` is pending, since
 * most iterators would hang. Ours end at once, so it is awaited here.
 */
export const streamOf = <A, E = DesktopError>(elements: AsyncIterableIterator<A>): Stream.Stream<A, E> =>
  Stream.fromAsyncIterable(elements, causeOf<E>).pipe(
    Stream.catch((cause) => Stream.failCause(cause)),
    Stream.ensuring(Effect.promise(async () => elements.return?.())),
  )

export type Run<R> = <A>(effect: Effect.Effect<A, unknown, R>, signal?: AbortSignal) => Promise<A>

/** Runs the caller's effects with the caller's services. Closing the scope interrupts them, and awaits their finalizers. */
export const runner = <R>(): Effect.Effect<Run<R>, never, R | Scope.Scope> =>
  Effect.map(
    FiberSet.makeRuntime<R>(),
    (fork) =>
      async <A>(effect: Effect.Effect<A, unknown, R>, signal?: AbortSignal) => {
        const exit = await new Promise<Exit.Exit<A, unknown>>((resolve) =>
          fork(effect, { signal }).addObserver(resolve),
        )
        if (Exit.isSuccess(exit)) return exit.value
        throw new Failed(exit.cause)
      },
  )

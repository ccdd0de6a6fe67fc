/** Both ways across the Promise API: its calls as effects, and the caller's effects as its callbacks. */
import * as Plain from "deskwait/promise"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberSet from "effect/FiberSet"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import * as Struct from "effect/Struct"
import { DesktopError, WaitTimeout } from "./Errors.js"

/** Carries the whole cause of a caller's effect through the promises, and out again. */
export class Failed {
  constructor(readonly cause: Cause.Cause<unknown>) {}
}

const fieldsOf = <E extends Error>(error: E) => Struct.omit({ ...error, message: error.message }, ["name"])

/** Which errors are possible is for each caller to say, since a promise does not. */
const causeOf = <E>(error: unknown) => {
  if (error instanceof Failed) return error.cause as Cause.Cause<E>
  if (error instanceof Plain.DesktopError) return Cause.fail(new DesktopError(fieldsOf(error)) as E)
  return error instanceof Plain.WaitTimeout ? Cause.fail(new WaitTimeout(fieldsOf(error)) as E) : Cause.die(error)
}

/** An interruption aborts the call, and waits until it has ended. */
export const attempt = <A, E = DesktopError>(call: (signal: AbortSignal) => Promise<A>): Effect.Effect<A, E> =>
  Effect.callback<A, E>((resume, signal) => {
    const ended = call(signal).then(
      (value) => resume(Effect.succeed(value)),
      (error) => resume(Effect.failCause(causeOf(error))),
    )
    return Effect.promise(() => ended)
  })

/** Effect does not await an iterator that it leaves in the middle of a `next`, since most would hang. Ours ends at once. */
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

/** Runs effects and streams for callers that have only promises, on one desktop, until it is closed. */
import { type Actions, Budget, type Desktop } from "deskwait"
import { type LogEntry, logLine, logTo } from "deskwait/tools"
import * as Cause from "effect/Cause"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Exit from "effect/Exit"
import * as FiberId from "effect/FiberId"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { DesktopError, plain } from "./Errors.js"
import type { ConnectionOptions } from "./Options.js"

export interface Connection<R = Desktop | Actions> {
  readonly run: <A>(effect: Effect.Effect<A, unknown, R>, signal?: AbortSignal) => Promise<A>
  readonly iterate: <A>(stream: Stream.Stream<A, unknown, R>, signal?: AbortSignal) => AsyncIterableIterator<A>
  readonly close: () => Promise<void>
}

const unwrap = <A>(exit: Exit.Exit<A, unknown>) => {
  if (Exit.isFailure(exit)) throw plain(Cause.originalError(Cause.squash(exit.cause)))
  return exit.value
}

/** Runs an effect that needs no connection. */
export const runAlone = async <A>(effect: Effect.Effect<A, unknown>) => unwrap(await Effect.runPromiseExit(effect))

const closed = () =>
  new DesktopError({ reason: "desktop_unavailable", message: "The connection was closed. Connect again to go on." })

const toStderr = (entry: LogEntry) => process.stderr.write(`deskwait ${logLine(entry)}\n`)

export const open = async <R>(
  layer: Layer.Layer<R>,
  { log = toStderr, maxTimeoutMs, verbose = process.env.DESKWAIT_LOG === "debug" }: ConnectionOptions,
): Promise<Connection<R>> => {
  const scope = Effect.runSync(Scope.make())
  const services = maxTimeoutMs === undefined ? layer : Layer.merge(layer, Budget.maxTimeout(maxTimeoutMs))
  // The set of fibers joins the scope after the layer, so closing ends the calls before it ends the desktop.
  const fork = await Layer.build(services).pipe(
    Effect.flatMap((context) => Effect.provide(FiberSet.makeRuntime<R>(), context)),
    logTo(log, { isVerbose: verbose }),
    Scope.extend(scope),
    runAlone,
  )
  let closing: Promise<void> | undefined

  const run: Connection<R>["run"] = async (effect, signal) => {
    signal?.throwIfAborted()
    if (closing !== undefined) throw closed()
    // The fiber itself never fails, because Effect would log the failure, whose message may quote an app's text. The
    // caller gets the error instead.
    const fiber = fork(Effect.exit(effect))
    const interrupt = () => fiber.unsafeInterruptAsFork(FiberId.none)
    // The effect has already begun, and may itself have aborted the signal.
    if (signal?.aborted) interrupt()
    signal?.addEventListener("abort", interrupt)
    const exit = Exit.flatten(await Effect.runPromise(fiber.await))
    signal?.removeEventListener("abort", interrupt)
    if (Exit.isFailure(exit) && Cause.isInterruptedOnly(exit.cause)) throw signal?.aborted ? signal.reason : closed()
    return unwrap(exit)
  }

  async function* pullAll<A>(
    stream: Stream.Stream<A, unknown, R>,
    consumerLeft: Effect.Effect<void>,
    signal?: AbortSignal,
  ) {
    const own = await run(Scope.fork(scope, ExecutionStrategy.sequential), signal)
    try {
      const pull = await run(Scope.extend(Stream.toPull(stream), own), signal)
      // A pull fails with `None` at the stream's end.
      const chunkOrEnd = Effect.catchAll(Effect.asSome(pull), (error) =>
        Option.isSome(error) ? Effect.fail(error.value) : Effect.succeedNone,
      )
      const next = Effect.raceFirst(chunkOrEnd, Effect.as(consumerLeft, Option.none()))
      for (let chunk = await run(next, signal); Option.isSome(chunk); chunk = await run(next, signal))
        yield* chunk.value
    } catch (error) {
      // A watch has no end of its own, so closing the connection is a normal way to end it.
      if (closing === undefined) throw error
    } finally {
      await runAlone(Scope.close(own, Exit.void))
    }
  }

  const iterate: Connection<R>["iterate"] = (stream, signal) => {
    const consumerLeft = Deferred.unsafeMake<void>(FiberId.none)
    const elements = pullAll(stream, Deferred.await(consumerLeft), signal)
    return {
      next: () => elements.next(),
      // A generator's own `return` waits for a pending `next`, which on a still desktop would be for ever.
      return: () => {
        Deferred.unsafeDone(consumerLeft, Effect.void)
        return elements.return()
      },
      [Symbol.asyncIterator]() {
        return this
      },
    }
  }

  return { run, iterate, close: () => (closing ??= runAlone(Scope.close(scope, Exit.void))) }
}

/**
 * Gives an object a fixed name in failed assertions. Chai and Vitest would otherwise print it by calling its `inspect`
 * method, which here reads the desktop.
 */
export const printedAs = (name: string) => ({ [Symbol.for("chai/inspect")]: () => name })

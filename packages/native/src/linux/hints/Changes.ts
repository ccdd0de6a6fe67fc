import { setMaxListeners } from "node:events"
import type { ElementRef, Hint } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { Deadline } from "../io/Deadline.js"
import * as Log from "../io/Log.js"
import type { Session } from "../Session.js"
import type { Emit, Watcher } from "./Watcher.js"

const mostNear = 32
const retryMs = { first: 100, longest: 2_000 }

/** Starts a watcher again whenever its connection is lost, or can't be made. The loss is itself a hint. */
const persist = async (watcher: Watcher, session: Session, hint: Emit, signal: AbortSignal) => {
  const forever = Deadline.none(signal)
  let restMs = retryMs.first
  do {
    const attempt = new AbortController()
    const abort = () => attempt.abort()
    setMaxListeners(0, attempt.signal)
    signal.addEventListener("abort", abort)
    const wasLive = await watcher(session, hint, attempt.signal).then(() => true, Log.ignoring("listening for hints"))
    signal.removeEventListener("abort", abort)
    abort()
    if (wasLive || restMs === retryMs.first) hint()
    restMs = wasLive ? retryMs.first : Math.min(retryMs.longest, restMs * 2)
  } while (await forever.pause(restMs))
}

/** The hints of one turn of the event loop go out together, each element once, however many events an app sends. */
const batched = (send: (hints: Array<Hint>) => void, signal: AbortSignal): Emit => {
  const pending = new Map<ElementRef | undefined, boolean>()
  const flush = () => {
    if (!signal.aborted) send([...pending].map(([near, isChange]) => (isChange ? { near, isChange } : { near })))
    pending.clear()
  }
  return (near, isChange = false) => {
    if (pending.size === 0) queueMicrotask(flush)
    const key = pending.size < mostNear || pending.has(near) ? near : undefined
    pending.set(key, isChange || pending.get(key) === true)
  }
}

/**
 * Gives each of some watchers its own way to hint. Each hints first to say that it is listening, and only the last of
 * those hints goes out, since every one would cost a look.
 */
const oneStart = (watchers: number, hint: Emit) => {
  let starting = watchers
  return (): Emit => {
    let hasStarted = false
    return (near, isChange) => {
      if (hasStarted || --starting === 0) hint(near, isChange)
      hasStarted = true
    }
  }
}

export const stream = (session: Session, watchers: ReadonlyArray<Watcher>): Stream.Stream<Hint> =>
  Stream.asyncPush<Hint>(
    (emit) =>
      Effect.acquireRelease(
        Effect.map(Log.starter, (start) => {
          const listening = new AbortController()
          const hint = batched((hints) => emit.array(hints), listening.signal)
          const ownHint = oneStart(watchers.length, hint)
          for (const watcher of watchers) start(() => persist(watcher, session, ownHint(), listening.signal))
          return listening
        }),
        (listening) => Effect.sync(() => listening.abort()),
      ),
    { bufferSize: 64, strategy: "sliding" },
  )

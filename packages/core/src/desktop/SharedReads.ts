import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Moment from "../wait/Moment.js"

export interface Read<Q, A, E> {
  /** Reads with one key can stand in for each other, if their queries allow. */
  readonly key: string
  readonly query: Q
  readonly since: Moment.Moment
  readonly run: (query: Q) => Effect.Effect<A, E>
}

interface Flight<Q, A, E> {
  /** What it reads, and when it began to. Undefined while it awaits its turn. */
  readonly start: () => { readonly query: Q; readonly at: Moment.Moment } | undefined
  readonly fiber: Fiber.RuntimeFiber<A, E>
  waiters: number
}

interface Slot<Q, A, E> {
  /** What each user has asked for. A new read serves them all. */
  readonly demands: Map<object, Q>
  readonly turns: Effect.Semaphore
  latest?: Flight<Q, A, E> | undefined
}

/** A scope that is rebuilt gives a new key each time, and each key holds a reading. */
const mostKeysPerUser = 64

/**
 * Waits that end moments apart each need a read newer than the last one's, and side by side those would all be slow. So
 * only this many run at once, and whoever comes meanwhile shares the next.
 */
const mostAtOnce = 2

/** Lets many waits on one thing cost about what one does. Nothing is kept once its last user has left. */
export const make = <Q, A, E>(queries: {
  readonly covers: (have: Q, want: Q) => boolean
  readonly merge: (a: Q, b: Q) => Q
}) => {
  const slots = new Map<string, Slot<Q, A, E>>()

  const leave = (user: object, key: string) => {
    const slot = slots.get(key)
    if (slot?.demands.delete(user) && slot.demands.size === 0) slots.delete(key)
  }

  const enter = (keys: Set<string>, key: string, query: Q) => {
    const slot: Slot<Q, A, E> = slots.get(key) ?? { demands: new Map(), turns: Effect.unsafeMakeSemaphore(mostAtOnce) }
    slots.set(key, slot)
    slot.demands.set(keys, queries.merge(query, slot.demands.get(keys) ?? query))
    keys.delete(key)
    keys.add(key)
    const [oldest] = keys
    if (keys.size > mostKeysPerUser && oldest !== undefined && keys.delete(oldest)) leave(keys, oldest)
    return slot
  }

  const serves = (flight: Flight<Q, A, E>, { query, since }: Read<Q, A, E>) => {
    const start = flight.start()
    return start === undefined || (Moment.isAfter(start.at, since) && queries.covers(start.query, query))
  }

  const launch = (slot: Slot<Q, A, E>, { query, run }: Read<Q, A, E>) => {
    let start: ReturnType<Flight<Q, A, E>["start"]>
    const read = Effect.flatMap(Moment.now, (at) => {
      start = { query: [...slot.demands.values()].reduce(queries.merge, query), at }
      return run(start.query)
    })
    const forked = Effect.forkDaemon(Effect.interruptible(slot.turns.withPermits(1)(read)))
    return Effect.map(forked, (fiber): Flight<Q, A, E> => ({ start: () => start, fiber, waiters: 0 }))
  }

  const board = (slot: Slot<Q, A, E>, read: Read<Q, A, E>) =>
    Effect.gen(function* () {
      const flight = slot.latest && serves(slot.latest, read) ? slot.latest : yield* launch(slot, read)
      slot.latest = flight
      flight.waiters++
      return flight
    })

  const abandon = (slot: Slot<Q, A, E>, flight: Flight<Q, A, E>) => {
    if (--flight.waiters > 0 || flight.fiber.unsafePoll() !== null) return Effect.void
    if (slot.latest === flight) slot.latest = undefined
    return Fiber.interruptFork(flight.fiber)
  }

  /** A way to read, for as long as the scope lasts. */
  return Effect.acquireRelease(
    Effect.sync(() => new Set<string>()),
    (keys) =>
      Effect.sync(() => {
        for (const key of keys) leave(keys, key)
      }),
  ).pipe(
    Effect.map(
      (keys) => (read: Read<Q, A, E>) =>
        Effect.suspend(() => {
          const slot = enter(keys, read.key, read.query)
          return Effect.acquireUseRelease(
            board(slot, read),
            (flight) => Effect.flatten(Fiber.await(flight.fiber)),
            (flight) => abandon(slot, flight),
          )
        }),
    ),
  )
}

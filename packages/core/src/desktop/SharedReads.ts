import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Moment from "../wait/Moment.js"

export interface Read<Q, A, E> {
  /** Reads with the same key can be shared, provided that the query of one covers that of the other. */
  readonly key: string
  readonly query: Q
  readonly since: Moment.Moment
  readonly run: (query: Q) => Effect.Effect<A, E>
}

interface Flight<Q, A, E> {
  /** The query that is being read, and when the read began. Undefined while the read is still queued. */
  readonly start: () => { readonly query: Q; readonly at: Moment.Moment } | undefined
  readonly fiber: Fiber.RuntimeFiber<A, E>
  waiters: number
}

interface Slot<Q, A, E> {
  /** What each user has asked for. A new read merges all these queries, so that it can serve every user. */
  readonly demands: Map<object, Q>
  readonly turns: Effect.Semaphore
  latest?: Flight<Q, A, E> | undefined
}

/**
 * A scope gives a new key each time that it is rebuilt, and each key keeps a reading in memory. So a user's oldest keys
 * are dropped.
 */
const mostKeysPerUser = 64

/**
 * Waits that end moments apart each need a read newer than the previous wait's, and those reads would slow each other
 * down. So only this many reads of one key run at once, and all who ask meanwhile share the next.
 */
const mostAtOnce = 2

/**
 * Shares reads, so that many waits on one thing cost about as much as one. A reading is dropped once its last user has
 * left.
 */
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

  /** Each user acquires a function to read with, and its demands are withdrawn when its scope closes. */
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

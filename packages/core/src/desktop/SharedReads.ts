import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Moment from "../wait/Moment.js"

export interface Read<Q, A, E> {
  /** Reads with the same key can be shared, provided that the query of one covers that of the other. */
  readonly key: string
  readonly query: Q
  readonly since: Moment.Moment
  /** How long it may be queued behind other reads of its key. By default it begins at once. */
  readonly patienceMs?: number
  readonly run: (query: Q) => Effect.Effect<A, E>
}

interface Plan<Q> {
  /** It widens as others join, until the read begins. */
  query: Q
  began?: Moment.Moment
}

interface Flight<Q, A, E> {
  readonly plan: Plan<Q>
  readonly fiber: Fiber.RuntimeFiber<A, E>
  waiters: number
}

interface Slot<Q, A, E> {
  /** What each user has asked for. A new read merges all these queries, so that it can serve every user. */
  readonly demands: Map<object, Q>
  readonly running: Set<Fiber.RuntimeFiber<A, E>>
  latest?: Flight<Q, A, E> | undefined
}

/**
 * A scope gives a new key each time that it is rebuilt, and each key keeps a reading in memory. So a user's oldest keys
 * are dropped.
 */
const mostKeysPerUser = 64

/**
 * Waits that end moments apart each need a read newer than the previous wait's, and those reads would slow each other
 * down. So when this many reads of one key are running, the next is queued, and all who ask meanwhile share it.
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
    const slot: Slot<Q, A, E> = slots.get(key) ?? { demands: new Map(), running: new Set() }
    slots.set(key, slot)
    slot.demands.set(keys, queries.merge(query, slot.demands.get(keys) ?? query))
    keys.delete(key)
    keys.add(key)
    const [oldest] = keys
    if (keys.size > mostKeysPerUser && oldest !== undefined && keys.delete(oldest)) leave(keys, oldest)
    return slot
  }

  const serves = ({ plan }: Flight<Q, A, E>, { query, since }: Read<Q, A, E>) =>
    plan.began === undefined || (Moment.isAfter(plan.began, since) && queries.covers(plan.query, query))

  const launch = ({ demands, running }: Slot<Q, A, E>, { patienceMs = 0, query, run }: Read<Q, A, E>) =>
    Effect.gen(function* () {
      const plan: Plan<Q> = { query: [...demands.values()].reduce(queries.merge, query) }
      const turn =
        patienceMs > 0 && running.size >= mostAtOnce
          ? Effect.timeoutOption(Effect.raceAll([...running].map(Fiber.await)), patienceMs)
          : Effect.void
      const read = Effect.flatMap(Effect.zipRight(turn, Moment.now), (began) => {
        plan.began = began
        return run(plan.query)
      })
      const fiber = yield* Effect.forkDaemon(Effect.interruptible(read))
      running.add(fiber)
      fiber.addObserver(() => running.delete(fiber))
      return { plan, fiber, waiters: 0 }
    })

  const board = (slot: Slot<Q, A, E>, read: Read<Q, A, E>) =>
    Effect.gen(function* () {
      const flight = slot.latest && serves(slot.latest, read) ? slot.latest : yield* launch(slot, read)
      if (flight.plan.began === undefined) flight.plan.query = queries.merge(flight.plan.query, read.query)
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

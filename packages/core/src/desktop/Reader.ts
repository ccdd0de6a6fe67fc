import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import type {
  AppFacts,
  DesktopError,
  ElementRef,
  Reading,
  SoughtProcess,
  Topic,
  Tree,
  TreeQuery,
  WindowFacts,
  WindowsQuery,
} from "../port/index.js"
import * as Aim from "../wait/Aim.js"
import * as Limits from "../wait/Limits.js"
import * as Moment from "../wait/Moment.js"
import type { Look, ReadKind, Signal } from "../wait/Probe.js"
import * as Hints from "./Hints.js"
import * as ModalStacks from "./ModalStacks.js"
import { perDesktop } from "./PerDesktop.js"
import * as Port from "./Port.js"
import * as SharedReads from "./SharedReads.js"

export type Query = Omit<TreeQuery, "withinMs">

const includesAll = <A>(have: ReadonlyArray<A> = [], want: ReadonlyArray<A> = []) =>
  want.every((each) => have.includes(each))

const identical = { covers: () => true, merge: () => undefined }

const widening = {
  covers: (have: Query, want: Query) =>
    includesAll(have.roles, want.roles) &&
    includesAll(have.fields, want.fields) &&
    (!have.titlesFirst || want.titlesFirst === true),
  merge: (a: Query, b: Query): Query => ({
    ...a,
    roles: a.roles && Arr.union(a.roles, b.roles ?? []),
    fields: Arr.union(a.fields, b.fields),
    titlesFirst: a.titlesFirst && b.titlesFirst,
  }),
}

const sharedOf = perDesktop(() => ({
  apps: SharedReads.make<undefined, Reading<ReadonlyArray<AppFacts>>, DesktopError>(identical),
  windows: SharedReads.make<undefined, Reading<ReadonlyArray<WindowFacts>>, DesktopError>(identical),
  trees: SharedReads.make<Query, ReadonlyArray<Tree>, DesktopError>(widening),
}))

/**
 * Reads with the same key may be shared. A search by role never has the key of a whole read, so that a slow whole read
 * never holds up a quick search.
 */
const treeKey = (windows: ReadonlyArray<WindowFacts>, { fields: _, roles, ...options }: Query) =>
  JSON.stringify([
    windows.map(({ id, pid }) => `${pid} ${id}`).join(),
    roles === undefined,
    options.root,
    options.near,
    [options.mayMiss, options.rootOnly, options.closedMenus, options.enableWeb].map(Boolean),
  ])

/**
 * The moment after which a reading must have begun. To find something, it is enough to repeat the kind of read that a
 * hint was about. To prove an absence, every kind must be repeated.
 */
const sinceFor = (look: Look, kind: ReadKind) =>
  (Aim.needs(look).isAnyMatchEnough && look.hintedAt?.[kind]) || look.since

const worthRetryingMs = 100
const longestQueueMs = 500
const mostChanged = 1_000
const mostAtOnce = 16

export const endOfReads = (look: Look) => look.deadline + Limits.readGraceMs

/** One probe's access to the desktop: reads bounded by its look, shared with other waits, and hints on what it read. */
export const open = Effect.gen(function* () {
  const desktop = yield* Port.desktop
  yield* desktop.ready
  const shared = yield* Effect.all(sharedOf(desktop))
  const topics = yield* Queue.unbounded<Topic>()
  const watched = new Set<string>()

  const watch = (topic: Topic) => {
    if (!watched.has(Hints.keyOf(topic))) topics.unsafeOffer(topic)
    watched.add(Hints.keyOf(topic))
  }
  watch({ kind: "desktop" })

  let stirredAt: Moment.Moment | undefined
  let changed = new Set<ElementRef>()
  const noting = (notify: (signal: Signal) => void) => (signal: Signal) => {
    if (signal.near !== undefined) stirredAt = signal.at
    if (signal.near !== undefined && signal.isChange && changed.size < mostChanged) changed.add(signal.near)
    notify(signal)
  }

  const bounded = <A>(look: Look, read: (withinMs: number) => Effect.Effect<A, DesktopError>) =>
    Effect.flatMap(Moment.millis, (now) => read(Math.max(1, Math.round(endOfReads(look) - now))))

  const list = (look: Look, key: string) => ({ key, query: undefined, since: sinceFor(look, "lists") })

  /** One shared read of several windows, so that the cost of sharing does not grow with their number. */
  const trees = (look: Look, windows: ReadonlyArray<WindowFacts>, query: Query) => {
    const run = (wide: Query) =>
      Effect.forEach(windows, (window) => bounded(look, (withinMs) => desktop.tree(window, { ...wide, withinMs })), {
        concurrency: Math.min(windows.length, mostAtOnce),
      })
    const read = (since: Moment.Moment) =>
      bounded(look, (leftMs) => {
        const patienceMs = Math.min(longestQueueMs, leftMs / 4)
        return shared.trees({ key: treeKey(windows, query), query, since, patienceMs, run })
      })
    const since = sinceFor(look, "trees")
    return Effect.flatMap(read(since), (found) => {
      const gaps = found.flatMap((tree) => tree.gaps)
      if (gaps.length === 0) return Effect.succeed(found)
      return Effect.flatMap(Moment.now, (now) => {
        // The read may have been started by another wait with an earlier deadline, so it is repeated if time is left.
        const wasHurried = gaps.some(({ reason }) => reason === "truncated_deadline")
        if (wasHurried && now.ms < endOfReads(look) - worthRetryingMs) return read(now)
        // A reading from before this look may have a gap that has since ended with no hint about trees, as when a
        // window is restored. So such a reading is replaced by a new one.
        return since === look.since ? Effect.succeed(found) : read(look.since)
      })
    })
  }

  return {
    watch,
    modals: ModalStacks.of(desktop),
    listen: (notify: (signal: Signal) => void) =>
      Effect.scoped(
        Effect.forever(Effect.flatMap(topics.take, (topic) => Hints.listen(desktop, topic, noting(notify)))),
      ),
    /** Whether a hint has named any element since `moment`. */
    wasStirredSince: (moment: Moment.Moment) => stirredAt !== undefined && Moment.isAfter(stirredAt, moment),
    /** The elements that are known from hints to have changed since this was last asked. */
    takeChanged: (): ReadonlySet<ElementRef> => {
      const taken = changed
      changed = new Set()
      return taken
    },
    apps: (look: Look) => shared.apps({ ...list(look, "all"), run: () => bounded(look, desktop.apps) }),
    processes: (look: Look, sought: SoughtProcess) =>
      shared.apps({
        ...list(look, JSON.stringify(sought)),
        run: () => bounded(look, (ms) => desktop.processes(sought, ms)),
      }),
    windows: (look: Look, apps: ReadonlyArray<AppFacts>, query: WindowsQuery = {}) =>
      shared.windows({
        ...list(look, JSON.stringify([apps.map(({ pid, startedAt }) => [pid, startedAt]), query])),
        run: () => bounded(look, (ms) => desktop.windows(apps, ms, query)),
      }),
    idleMs: (window: WindowFacts) => desktop.idleMs?.(window) ?? Effect.succeed(0),
    trees,
    tree: (look: Look, window: WindowFacts, query: Query) => Effect.map(trees(look, [window], query), Arr.unsafeGet(0)),
  }
})

export type Reader = Effect.Effect.Success<typeof open>

/** The same look with less time, for reads that only add detail to a verdict. They end within `ms`. */
export const briefly = (look: Look, ms: number) =>
  Effect.map(
    Moment.millis,
    (now): Look => ({ ...look, deadline: Math.min(look.deadline, now + ms - Limits.readGraceMs) }),
  )

/** A look outside any wait, whose reads end within `ms`. */
export const single = (ms: number) =>
  Effect.map(
    Moment.now,
    (since): Look => ({
      stage: "last",
      aim: Aim.everything,
      near: [],
      since,
      startedAt: since.ms,
      deadline: since.ms + ms - Limits.readGraceMs,
      isArmed: false,
    }),
  )

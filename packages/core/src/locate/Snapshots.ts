import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Random from "effect/Random"
import * as Scope from "effect/Scope"
import { perDesktop } from "../desktop/PerDesktop.js"
import * as Port from "../desktop/Port.js"
import type { Matcher } from "../match/Matcher.js"
import { type Desktop, DesktopError, type ElementRef } from "../port/index.js"
import type { Baseline } from "../read/Baseline.js"
import type { WindowTarget } from "../request/Results.js"
import * as Quote from "../text/Quote.js"
import * as Moment from "../wait/Moment.js"
import type { Path } from "./Paths.js"

/** How to find a container again: by a matcher, or as an element of a snapshot. */
export type ScopeSource = { readonly matcher: Matcher } | Entry

export interface Entry {
  readonly target: WindowTarget
  /** The scope that the snapshot was taken in, where `path` starts. */
  readonly base: ScopeSource | undefined
  readonly path: Path
}

/** All the elements that a snapshot's read saw, listed or not. The baseline is built on demand, as most go unused. */
export interface Whole {
  readonly refs: ReadonlyArray<ElementRef>
  readonly baseline: () => Baseline
}

interface Snapshot {
  readonly takenAt: number
  readonly entries: ReadonlyMap<number, Entry>
  readonly refs: Scope.CloseableScope
  whole: Whole | undefined
}

const mostSnapshots = 64
const lifetimeMs = 10 * 60_000
/**
 * The most elements in all baselines together. Beyond it, the oldest snapshots lose their baselines but not their ids.
 */
const mostInBaselines = 50_000

const storeOf = perDesktop(() => new Map<string, Snapshot>())

/** The live snapshots, with space made for `room` more. Old ones are dropped here, so an idle server needs no timer. */
const store = (room: number) =>
  Effect.gen(function* () {
    const snapshots = storeOf(yield* Port.desktop)
    const now = yield* Moment.millis
    for (const [id, { refs, takenAt }] of snapshots) {
      if (snapshots.size + room <= mostSnapshots && now - takenAt <= lifetimeMs) break
      snapshots.delete(id)
      yield* Scope.close(refs, Exit.void)
    }
    return snapshots
  })

const dropOldBaselines = (snapshots: ReadonlyMap<string, Snapshot>) => {
  let total = 0
  for (const snapshot of [...snapshots.values()].reverse()) {
    if (total > mostInBaselines) snapshot.whole = undefined
    total += snapshot.whole?.refs.length ?? 0
  }
}

export const save = (entries: ReadonlyMap<number, Entry>, whole?: Whole) =>
  Effect.gen(function* () {
    const desktop = yield* Port.desktop
    const refs = yield* Scope.make()
    yield* Scope.extend(desktop.retain(whole?.refs ?? [...entries.values()].map(({ path }) => path.ref)), refs)
    // Random, so that an id from an earlier server is refused and not taken for one of this server's.
    const id = `s${(yield* Random.nextIntBetween(36 ** 5, 36 ** 6)).toString(36)}`
    const takenAt = yield* Moment.millis
    dropOldBaselines((yield* store(1)).set(id, { takenAt, entries, refs, whole }))
    return id
  }).pipe(Effect.uninterruptible)

export const stale = (problem: string) =>
  new DesktopError({ reason: "stale_snapshot", message: `${problem}. Inspect the window again, and use the new ids.` })

const nameOf = (snapshotId: string) => `Snapshot ${Quote.quote(snapshotId, 40)}`

export const get = (snapshotId: string) =>
  Effect.flatMap(store(0), (snapshots) => {
    const snapshot = snapshots.get(snapshotId)
    return snapshot === undefined
      ? stale(`${nameOf(snapshotId)} is not one of this process's last ${mostSnapshots}, or is over 10 minutes old`)
      : Effect.succeed({ entries: snapshot.entries, baseline: snapshot.whole?.baseline })
  })

export const find = (snapshotId: string, elementId: number): Effect.Effect<Entry, DesktopError, Desktop> =>
  Effect.flatMap(get(snapshotId), ({ entries }) => {
    const entry = entries.get(elementId)
    return entry === undefined ? stale(`${nameOf(snapshotId)} has no element ${elementId}`) : Effect.succeed(entry)
  })

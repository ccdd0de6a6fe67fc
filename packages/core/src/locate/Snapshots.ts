import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Random from "effect/Random"
import * as Scope from "effect/Scope"
import { perDesktop } from "../desktop/PerDesktop.js"
import * as Port from "../desktop/Port.js"
import type { Matcher } from "../match/Matcher.js"
import { type Desktop, DesktopError } from "../port/index.js"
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

interface Snapshot {
  readonly takenAt: number
  readonly entries: ReadonlyMap<number, Entry>
  readonly refs: Scope.CloseableScope
}

const mostSnapshots = 64
const lifetimeMs = 10 * 60_000

const storeOf = perDesktop(() => new Map<string, Snapshot>())

/** The live snapshots. Old ones go whenever the store is touched, so that an idle server needs no timer. */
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

export const save = (entries: ReadonlyMap<number, Entry>) =>
  Effect.gen(function* () {
    const desktop = yield* Port.desktop
    const refs = yield* Scope.make()
    yield* Scope.extend(desktop.retain([...entries.values()].map(({ path }) => path.ref)), refs)
    // Random, so that an id from an earlier server is refused and not taken for one of this server's.
    const id = `s${(yield* Random.nextIntBetween(36 ** 5, 36 ** 6)).toString(36)}`
    const takenAt = yield* Moment.millis
    yield* Effect.map(store(1), (snapshots) => snapshots.set(id, { takenAt, entries, refs }))
    return id
  }).pipe(Effect.uninterruptible)

export const stale = (problem: string) =>
  new DesktopError({ reason: "stale_snapshot", message: `${problem}. Inspect the window again, and use the new ids.` })

export const find = (snapshotId: string, elementId: number): Effect.Effect<Entry, DesktopError, Desktop> =>
  Effect.flatMap(store(0), (snapshots) => {
    const name = `Snapshot ${Quote.quote(snapshotId, 40)}`
    const entries = snapshots.get(snapshotId)?.entries
    if (entries === undefined)
      return stale(`${name} is not one of this process's last ${mostSnapshots}, or is over 10 minutes old`)
    const entry = entries.get(elementId)
    return entry === undefined ? stale(`${name} has no element ${elementId}`) : Effect.succeed(entry)
  })

/** What has changed since a snapshot, or since just before an action. Elements keep their ids from one to the next. */
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import * as Paths from "../locate/Paths.js"
import type { Resolver } from "../locate/Resolver.js"
import * as Snapshots from "../locate/Snapshots.js"
import * as ToResult from "../locate/ToResult.js"
import type { Desktop, DesktopError, WindowFacts } from "../port/index.js"
import { namesApp, namesWindow, type Target } from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import { noted } from "../request/Note.js"
import type { StateResult } from "../request/Results.js"
import { quietPeriod } from "../request/WaitRequest.js"
import * as Quote from "../text/Quote.js"
import type { SettleTarget } from "../until/Settled.js"
import * as Windows from "../until/Windows.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import { isSame } from "../wait/Sameness.js"
import * as Verdict from "../wait/Verdict.js"
import { observe } from "../wait/Wait.js"
import * as Comparison from "../watch/Comparison.js"
import * as Baseline from "./Baseline.js"
import * as ChangeList from "./ChangeList.js"
import * as Listing from "./Listing.js"
import { bounded, caveats, once, settleCeilingMs } from "./Once.js"
import * as Settling from "./Settling.js"

type Entries = ReadonlyMap<number, Snapshots.Entry>

/** How long to keep comparing while it is uncertain whether a page has gone for good. */
const patienceMs = 1_500

/**
 * The target to read again: the scope's window if there is a scope, else the whole app, as a window may have opened.
 */
const followed = ({ home: { window, ...app } }: Baseline.Baseline): Target => (app.scope ? { ...app, window } : app)

const isFollowedBy = (baseline: Baseline.Baseline) => (window: WindowFacts) => !baseline.ignored.has(window.id)

/** Waits for a window to settle. If it closes, this waits one quiet period for the effects of its closing to show. */
const settleOrClose = (target: SettleTarget, settleMs: number, ceilingMs: number) => {
  const closed = observe(Windows.isGone({ pid: target.pid, window: target.window }), { timeout: ceilingMs }).pipe(
    Effect.flatMap(({ verdict }) => (Verdict.isHolds(verdict) ? Effect.sleep(quietPeriod(settleMs)) : Effect.never)),
    Effect.as(undefined),
  )
  return Effect.race(Settling.settle(target, settleMs, ceilingMs), closed)
}

/** Gives the followed windows time to settle, and then those that have opened meanwhile. */
const settle = (baseline: Baseline.Baseline, settleMs: number, how: SettleTarget) =>
  Effect.gen(function* () {
    const began = yield* Moment.millis
    const inTime = (window: number) =>
      Effect.flatMap(Moment.millis, (now) =>
        settleOrClose({ ...how, ...baseline.home, window }, settleMs, Math.max(0, began + settleCeilingMs - now)),
      )
    const known = new Set([baseline.home.window, ...baseline.inSight.map(({ window }) => window.id)])
    const first = yield* Effect.forEach(known, inTime, { concurrency: "unbounded" })
    const open = yield* once(followed(baseline), (resolver, look) => resolver.windows(look))
    const opened = open.value.filter(isFollowedBy(baseline)).flatMap(({ id }) => (known.has(id) ? [] : id))
    const all = [...first, ...(yield* Effect.forEach(opened, inTime, { concurrency: "unbounded" }))]
    const restless = all.find((each) => each?.settle.settled === false)
    const waited_ms = Math.round((yield* Moment.millis) - began)
    return { settle: { settled: restless === undefined, waited_ms }, note: restless?.note }
  })

const compare = (resolver: Resolver, look: Look, baseline: Baseline.Baseline) =>
  Effect.gen(function* () {
    const compareWith = Comparison.make(resolver, "compact", isFollowedBy(baseline))
    let compared = yield* compareWith(look, baseline.memory)
    const ended = yield* Moment.millis
    // Retries stop well before the deadline, because a comparison that is cut short would say less than this one.
    const giveUpAt = Math.min(ended + patienceMs, look.deadline - 2 * (ended - look.since.ms))
    while (compared.lookAgainAt !== undefined && Math.max(compared.lookAgainAt, yield* Moment.millis) < giveUpAt) {
      yield* Moment.sleepUntil(compared.lookAgainAt)
      compared = yield* compareWith(yield* Moment.afresh(look), baseline.memory)
    }
    return compared
  })

/** The new snapshot's entries: the earlier ones whose elements have not gone, and those that the lines name. */
const entriesFor = (
  { scopeSource: base }: Resolver,
  { reading }: Comparison.Compared,
  { ids }: Baseline.Baseline,
  earlier: Entries,
  named: ReadonlySet<number>,
) => {
  const entries = new Map([...earlier].filter(([, { path }]) => ids.has(path.ref)))
  for (const { container, root } of reading.windows) {
    for (const path of root === undefined ? [] : Paths.index(root).values()) {
      const id = ids.get(path.ref) ?? 0
      if (entries.has(id) || named.has(id)) entries.set(id, { target: ToResult.target(container.window), base, path })
    }
  }
  return entries
}

const noteOn = (before: Baseline.Baseline, compared: Comparison.Compared, isQuiet: boolean) => {
  const shown = new Set(compared.inSight.map(({ element }) => element.ref))
  const isHidden = ({ element: { ref }, isListed }: Baseline.Baseline["inSight"][number]) =>
    isListed && !shown.has(ref) && compared.memory.has(ref)
  const hidden = before.inSight.filter(isHidden).length
  if (hidden > 0) return `${Quote.count(hidden, "element")} can't be seen now, and may or may not have gone.`
  if (compared.reading.windows.length === 0 && compared.gaps.length === 0) return "The window has closed."
  if (!isQuiet) return undefined
  return compared.gaps.length === 0 ? "Nothing has changed." : "Nothing that can be seen has changed."
}

const changesFrom = (before: Baseline.Baseline, entries: Entries, settleMs: number, how: SettleTarget = {}) =>
  Effect.gen(function* () {
    const settling = settleMs > 0 ? yield* settle(before, settleMs, how) : undefined
    const { compared, resolver } = yield* once(followed(before), (resolver, look) =>
      Effect.map(compare(resolver, look, before), (compared) => ({ compared, resolver })),
    )
    const { inSight, memory } = compared
    const after = { ...before, inSight, memory, ...Baseline.renumbered(before, memory) }
    const all = ChangeList.of(before, after, compared)
    const { gaps: cut, value: lines } = Listing.capped(all, "changes", before.home.scope !== undefined)
    const text = bounded(lines.map(({ text }) => text).join("\n"))
    const named = new Set(lines.flatMap(({ ids, mentions }) => [...ids, ...mentions]))
    const snapshot_id = yield* Snapshots.save(entriesFor(resolver, compared, after, entries, named), {
      refs: [...memory.keys()],
      baseline: () => after,
    })

    const windows = compared.reading.windows.map(({ container }) => container.window)
    const window = windows.find(({ id }) => id === before.home.window) ?? windows[0]
    const idsOf = (kind: ChangeList.Line["kind"]) =>
      Arr.dedupe(lines.flatMap((line) => (line.kind === kind ? line.ids : [])))
    const { gaps, note } = caveats([...compared.gaps, ...cut, ...text.gaps])
    const result: StateResult = {
      snapshot_id,
      target: window === undefined ? null : ToResult.target(window),
      state: text.value,
      added: idsOf("added"),
      removed: idsOf("removed"),
      changed: idsOf("changed"),
      ...(settling && { settle: settling.settle }),
      gaps,
      ...noted(noteOn(before, compared, all.length === 0), settling?.note, note),
    }
    // The screenshot is of the front window, so that it shows a dialog that has just opened.
    return { result, front: windows[0] }
  })

/** The snapshot says where to look, so the request needs no target. This refuses one that names somewhere else. */
const refuseOtherTarget = (since: string, baseline: Baseline.Baseline, { scope, ...target }: Target) =>
  Effect.gen(function* () {
    const { home, inSight } = baseline
    const isOwn = ({ id, pid }: WindowFacts) =>
      pid === home.pid && (id === home.window || inSight.some(({ window }) => window.id === id))
    const isNamed = namesApp(target) || namesWindow(target)
    const meant = isNamed ? (yield* once(target, (resolver, look) => resolver.windows(look))).value : []
    const isAppsOwn = !namesWindow(target) && meant.some(({ pid }) => pid === home.pid)
    const isOtherWindow = meant.length > 0 && !isAppsOwn && !meant.some(isOwn)
    if (!isOtherWindow && (scope === undefined || isSame(scope, home.scope))) return
    const problem = `\`since\` is ${Quote.quote(since, 40)}, a snapshot of another ${isOtherWindow ? "window" : "scope"}`
    return yield* Decode.invalid(`${problem}. Give \`since\` alone, or leave it out to read this one whole`, ["since"])
  })

/** What has changed since a snapshot that has a baseline. */
export const snapshot = (
  since: string,
  baseline: Baseline.Baseline,
  entries: Entries,
  target: SettleTarget,
  settleMs = 0,
) => {
  const how = Struct.omit(target, "app", "bundle_id", "title", "title_contains")
  return Effect.zipRight(refuseOtherTarget(since, baseline, target), changesFrom(baseline, entries, settleMs, how))
}

/** The ids of a window and, if it is a dialog, of its owner, since answering a dialog changes the window behind it. */
const withOwner = (home: WindowFacts, open: ReadonlyArray<WindowFacts>) => {
  const owner = open.find(({ dialog, id }) => (home.dialog?.owner === undefined ? !dialog : id === home.dialog.owner))
  return home.dialog && owner ? [home.id, owner.id] : [home.id]
}

/**
 * Reads a window before an action, and gives the effect that says, once it has settled, what has changed. The ids of
 * the snapshot that the action names stay valid.
 */
export const track = (
  target: Pick<Target, "pid" | "web_accessibility" | "window">,
  snapshotId?: string,
): Effect.Effect<Effect.Effect<StateResult, DesktopError, Desktop>, DesktopError, Desktop> =>
  Effect.gen(function* () {
    const earlier = snapshotId === undefined ? undefined : yield* Snapshots.get(snapshotId)
    const entries: Entries = earlier?.entries ?? new Map()
    const numbering = earlier?.baseline?.() ?? Baseline.numbering([...entries].map(([id, { path }]) => [path.ref, id]))
    const { window: named, ...app } = target
    const baseline = yield* once(app, (resolver, look) =>
      Effect.gen(function* () {
        const { value: open } = yield* resolver.windows(look)
        const home = open.find(({ id }) => id === (named ?? id))
        const meant = home === undefined ? [] : withOwner(home, open)
        const reading = yield* Comparison.read(resolver, look, "compact", ({ id }) => meant.includes(id))
        const where = { ...app, pid: home?.pid ?? app.pid ?? 0, window: home?.id ?? named ?? 0 }
        return Baseline.of(where, reading, open, numbering)
      }),
    )
    return Effect.map(changesFrom(baseline, entries, quietPeriod()), ({ result }) => result)
  })

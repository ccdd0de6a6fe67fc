import * as Effect from "effect/Effect"
import * as Snapshots from "../locate/Snapshots.js"
import * as Screenshot from "../pixels/Screenshot.js"
import type { Desktop, DesktopError } from "../port/index.js"
import { namesApp, namesWindow } from "../request/Arguments.js"
import { noted } from "../request/Note.js"
import type * as ReadRequests from "../request/ReadRequests.js"
import type { Answer, StateResult } from "../request/Results.js"
import { quietPeriod } from "../request/WaitRequest.js"
import type { SettleTarget } from "../until/Settled.js"
import * as Inspection from "./Inspection.js"
import * as Listing from "./Listing.js"
import { bounded, once, required, settleCeilingMs } from "./Once.js"
import * as Settling from "./Settling.js"
import * as Since from "./Since.js"

const whole = ({ pixels, ...target }: SettleTarget, settleMs: number, wantsPicture: boolean) =>
  Effect.gen(function* () {
    // This runs alongside the settling, so that a mistyped name fails at once and not when the time to settle is up.
    const exists = once(target, (resolver, look) => Effect.flatMap(resolver.containers(look, "one"), required))
    const settle = Effect.zipLeft(Settling.settle({ ...target, pixels }, settleMs, settleCeilingMs), exists, {
      concurrent: true,
    })
    const settling = settleMs > 0 ? yield* settle : undefined
    const { about, image, rows, snapshot_id } = yield* settling?.view
      ? Inspection.ofView(settling.view, "compact", wantsPicture)
      : Inspection.take(target, "compact", wantsPicture)
    const text = bounded(rows.map(Listing.line).join("\n"))
    const result: StateResult = {
      snapshot_id,
      target: about.target,
      state: text.value,
      ...(settling && { settle: settling.settle }),
      gaps: [...about.gaps, ...text.gaps],
      ...noted(settling?.note, about.note),
    }
    return { result, image }
  })

const noBaseline = "That snapshot is of a wait's matches, or too old to compare with, so this is the whole state."

const changed = (since: string, target: SettleTarget, settleMs: number, wantsPicture: boolean) =>
  Effect.gen(function* () {
    const { baseline, entries } = yield* Snapshots.get(since)
    if (baseline === undefined) {
      const [first] = entries.values()
      const where = namesApp(target) || namesWindow(target) ? target : { ...target, ...first?.target }
      const { image, result } = yield* whole(where, settleMs, wantsPicture)
      return { image, result: { ...result, ...noted(noBaseline, result.note) } }
    }
    const { front, result } = yield* Since.snapshot(since, baseline(), entries, target, settleMs)
    const { image, note } = yield* Screenshot.ofWindow(wantsPicture ? front : undefined)
    return { image, result: { ...result, ...noted(result.note, note) } }
  })

/** A window as compact text, or what has changed in it, once it has settled or has had 5 s to. */
export const state = ({
  pixels,
  screenshot,
  settle_ms = pixels ? quietPeriod() : 0,
  since,
  ...target
}: typeof ReadRequests.State.Type): Effect.Effect<Answer<StateResult>, DesktopError, Desktop> =>
  // With `since`, there is no picture by default: it would cost a model far more than the few changed lines.
  since === undefined
    ? whole({ ...target, pixels }, settle_ms, screenshot ?? true)
    : changed(since, { ...target, pixels }, settle_ms, screenshot ?? false)

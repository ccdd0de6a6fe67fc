import * as Effect from "effect/Effect"
import type { View } from "../locate/Views.js"
import type { Settle } from "../request/Results.js"
import { quietPeriod } from "../request/WaitRequest.js"
import { type SettleTarget, settled } from "../until/Settled.js"
import * as Limits from "../wait/Limits.js"
import * as Verdict from "../wait/Verdict.js"
import { observe } from "../wait/Wait.js"

/** Gives a target up to `ceilingMs` to settle, and says how that went. Not settling is no failure. */
export const settle = (target: SettleTarget, settleMs: number, ceilingMs: number) =>
  Effect.gen(function* () {
    let last: View | undefined
    const condition = settled(target, quietPeriod(settleMs), (view) => {
      last = view
    })
    const { elapsedMs, verdict } = yield* observe(condition).pipe(Limits.sharing(ceilingMs, { replacesDefault: true }))
    const report: Settle = { settled: Verdict.isHolds(verdict), waited_ms: elapsedMs }
    const why = verdict.gaps[0]?.detail ?? verdict.seen.summary
    return {
      settle: report,
      note: report.settled ? `Settled after ${elapsedMs} ms.` : `Not settled after ${elapsedMs} ms: ${why}.`,
      /** What the last look read, if it could. */
      view: verdict._tag !== "Unknown" && last?.root ? last : undefined,
    }
  })

import * as Effect from "effect/Effect"
import type { Place } from "../request/Arguments.js"
import type { Settle } from "../request/Results.js"
import { quietPeriod } from "../request/WaitRequest.js"
import { still } from "../until/Settled.js"
import * as Limits from "../wait/Limits.js"
import * as Verdict from "../wait/Verdict.js"
import { observe } from "../wait/Wait.js"

/** Gives a place up to `ceilingMs` to settle, and says how that went. Not settling is no failure. */
export const settle = (place: Place, settleMs: number, ceilingMs: number) =>
  observe(still(place, quietPeriod(settleMs))).pipe(
    Limits.sharing(ceilingMs, { replacesDefault: true }),
    Effect.map(({ elapsedMs, verdict }) => {
      const report: Settle = { settled: Verdict.isHolds(verdict), waited_ms: elapsedMs }
      const why = verdict.gaps[0]?.detail ?? verdict.seen.summary
      return {
        settle: report,
        view: Verdict.isHolds(verdict) ? verdict.value.view : undefined,
        note: report.settled ? `Settled after ${elapsedMs} ms.` : `Not settled after ${elapsedMs} ms: ${why}.`,
      }
    }),
  )

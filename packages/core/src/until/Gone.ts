import * as Effect from "effect/Effect"
import * as Aim from "../wait/Aim.js"
import * as Probe from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import type { DesktopCondition } from "./Define.js"

/** How something came to be gone. */
export interface Gone {
  readonly reason: "app_not_running" | "window_closed" | "dialog_closed" | "element_gone" | "text_gone"
  /** Whether any look saw the thing before it was gone. */
  readonly seen: boolean
}

const armedAppearMs = 1_000

const reasons = { app: "app_not_running", window: "window_closed" } as const

const defaultAppearMs = ({ deadline, isArmed, startedAt }: Probe.Timing) =>
  isArmed ? Math.min(armedAppearMs, (deadline - startedAt) / 2) : 0

/** `not(present)`, except that absence counts only once the thing has been seen, or has had time to show. */
export const gone = (
  description: string,
  present: DesktopCondition<unknown>,
  options: { readonly reason: Gone["reason"]; readonly appearMs: number | undefined },
): DesktopCondition<Gone> =>
  Probe.wrapLook(present, description, (inner) => {
    let seen = false
    return (look) =>
      Effect.map(inner(Aim.negated(look)), (presence): Verdict.Verdict<Gone> => {
        seen ||= Verdict.isHolds(presence)
        const verdict = Verdict.map(Verdict.not(presence), (_, { missing }) => ({
          reason: missing === undefined ? options.reason : reasons[missing],
          seen,
        }))
        const countsFrom = look.startedAt + (options.appearMs ?? defaultAppearMs(look))
        if (seen || look.since.ms >= countsFrom) return verdict
        const early = Verdict.adding(verdict.seen, "but it may have yet to show")
        return Verdict.isHolds(verdict) ? Verdict.tooEarly(early, countsFrom) : { ...verdict, lookAgainAt: countsFrom }
      })
  })

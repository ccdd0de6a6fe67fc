/** An app may ignore a request to close or to quit, so these actions are confirmed by seeing the window or app go. */
import * as Effect from "effect/Effect"
import * as Condition from "../Condition.js"
import type { Outcome } from "../port/index.js"
import * as Quote from "../text/Quote.js"
import type { DesktopCondition } from "../until/Define.js"
import * as Dialogs from "../until/Dialogs.js"
import * as Limits from "../wait/Limits.js"
import * as Verdict from "../wait/Verdict.js"
import { observe } from "../wait/Wait.js"
import type { Done } from "./ReadBack.js"
import type { Acting } from "./Subject.js"

const leaveMs = 5_000

/** Sends the request, and waits until `gone` holds or the app opens a dialog, such as one about unsaved work. */
export const ask = (send: Acting<Outcome>, gone: DesktopCondition<unknown>, pid: number, stays: string): Acting<Done> =>
  Effect.gen(function* () {
    const ending = Condition.any({ gone, question: Dialogs.appears({ pid }) })
    const { verdict } = yield* observe(ending, { after: send, timeout: Math.min(leaveMs, yield* Limits.MaxTimeout) })
    if (!Verdict.isHolds(verdict)) {
      // A gap in the search for a dialog says nothing about whether the window or app went, so `gone` is checked alone.
      const last = (yield* observe(gone, { timeout: 0 })).verdict
      const [gap] = last.gaps
      return Verdict.isHolds(last) ? {} : { unconfirmed: gap ? `it could not be seen to go: ${gap.detail}` : stays }
    }
    if (verdict.value.branch === "gone") return {}
    const [{ title }] = verdict.value.value
    return {
      unconfirmed: `${stays}, and the app has opened ${title ? `the dialog ${Quote.quote(title, 60)}` : "a dialog"}`,
    }
  })

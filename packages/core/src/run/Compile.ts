import * as Struct from "effect/Struct"
import * as Condition from "../Condition.js"
import * as ToResult from "../locate/ToResult.js"
import type { FoundElement, Match } from "../request/Results.js"
import { quietPeriod, type WaitRequest } from "../request/WaitRequest.js"
import * as Compare from "../text/Compare.js"
import * as Pattern from "../text/Pattern.js"
import * as Apps from "../until/Apps.js"
import * as Counts from "../until/Counts.js"
import type { DesktopCondition } from "../until/Define.js"
import * as Dialogs from "../until/Dialogs.js"
import * as Elements from "../until/Elements.js"
import * as Pixels from "../until/Pixels.js"
import { settled } from "../until/Settled.js"
import * as Texts from "../until/Texts.js"
import * as Windows from "../until/Windows.js"

const { map } = Condition

const changedText = ({ before, text }: { readonly before: string; readonly text: string }): Match => {
  const at = Compare.firstDifference(before, text)
  const { text: excerpt, ...cut } = ToResult.text(before, at)
  return { before: excerpt, ...cut, ...ToResult.text(text, at) }
}

/** The match of `element_appears`. Its `text` and `groups` are what a pattern matched in the first element. */
const listed = (all: ReadonlyArray<FoundElement>): Match => ({
  matches: all.slice(0, Elements.mostListed),
  match_count: all.length,
  ...(all[0] && Struct.pick(all[0], "text", "groups", "is_cut")),
})

const bare = (request: WaitRequest): DesktopCondition<Match> => {
  switch (request.until) {
    case "app_running":
      return Apps.running(request).pipe(map((apps) => ({ apps })))
    case "app_frontmost":
      return Apps.frontmost(request).pipe(map((apps) => ({ apps })))
    case "app_quit":
      return Apps.quit(request, request.appear_ms)
    case "window_appears":
      return Windows.appears(request).pipe(map((windows) => ({ windows })))
    case "window_gone":
      return Windows.isGone(request, request.appear_ms)
    case "dialog_appears":
      return Dialogs.appears(request).pipe(map((dialogs) => ({ dialogs })))
    case "dialog_gone":
      return Dialogs.isGone(request, request.appear_ms)
    case "element_appears":
      return (request.min_count ?? request.max_count) === undefined
        ? Elements.appears(request, request.element).pipe(map(listed))
        : Counts.within(request, request.element, request).pipe(map(listed))
    case "element_gone":
      return Elements.isGone(request, request.element, request.appear_ms)
    case "text_equals":
      return Texts.equals(request, request.text).pipe(map((text) => ToResult.text(text)))
    case "text_contains":
      return Pixels.contains(request, request.text).pipe(
        map((text) => ToResult.text(text, Compare.indexOf(text, request.text))),
      )
    case "text_matches":
      return Pixels.matches(request, request.pattern).pipe(map(Pattern.cutShort))
    case "text_changes":
      return Texts.changes(request, request.from).pipe(map(changedText))
    case "text_gone":
      return Texts.isGone(request, request.text ?? { pattern: request.pattern ?? "" }, request.appear_ms)
    case "settled":
      return settled(request, quietPeriod(request.settle_ms))
    case "pixels_change":
      return Pixels.change(request)
  }
}

/** The condition that a request stands for. */
export const compile = (request: WaitRequest): DesktopCondition<Match> =>
  "stable_ms" in request && request.stable_ms
    ? bare(request).pipe(Condition.stableFor(request.stable_ms))
    : bare(request)

import type { Random } from "../support/random.js"
import { facts, fixtures, itemLabel, type Mutator } from "./Mutator.js"
import type { Claim } from "./Truth.js"

/** A wait, and what its matching would claim about the app. */
export interface Question {
  readonly request: Readonly<Record<string, unknown>>
  readonly claim: Claim
}

/** For the conditions that would otherwise take whichever window is in front. */
export const inMainWindow = { title_contains: "Churn" }
export const counter = { role: "text_field", title: "Counter" }
const anchor = { role: "button", title: fixtures.anchor.label }
const constant = { role: "text_field", title: fixtures.constant.label }

const when = (fact: string, holds: boolean, request: Question["request"]) => ({ request, claim: { fact, holds } })
const always = (request: Question["request"]) => when(facts.fixtures, true, request)
const never = (request: Question["request"]) => when(facts.fixtures, false, request)

/** About things that are there, were there a moment ago, or are about to be. */
export const nextQuestion = (random: Random, { lastItem, count }: Mutator): Question => {
  const item = Math.max(1, lastItem + 2 - random.below(14))
  const text = itemLabel(item)
  const element = { role: "button", title: text }
  const value = count + random.below(3) - 1
  return random.pick([
    when(facts.shown(item), true, { until: "element_appears", element, inspect: false }),
    when(facts.usable(item), true, {
      until: "element_appears",
      element: { ...element, enabled: true },
      inspect: false,
    }),
    when(facts.shown(item), false, { until: "element_gone", element }),
    when(facts.shown(item), false, { until: "element_gone", element }),
    when(facts.shown(item), true, { until: "text_contains", text }),
    when(facts.shown(item), false, { until: "text_gone", text }),
    when(facts.counterAt(value), true, {
      until: "text_equals",
      ...inMainWindow,
      element: counter,
      text: String(value),
    }),
    always({ until: "element_appears", element: anchor, inspect: false }),
    never({ until: "element_gone", element: anchor }),
    never({ until: "element_gone", element: anchor }),
    never({ until: "text_gone", text: fixtures.motto.label }),
    never({ until: "text_changes", ...inMainWindow, element: constant, from: fixtures.constant.value }),
    random.pick([never({ until: "window_gone", ...inMainWindow }), never({ until: "dialog_appears" })]),
  ])
}

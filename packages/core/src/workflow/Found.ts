/** What each named step found, and how later steps take their app, window and text from it. */
import * as Arr from "effect/Array"
import * as Either from "effect/Either"
import type { ActionRequest } from "../request/ActionRequest.js"
import { appOf, namesWindow, type Target } from "../request/Arguments.js"
import type { FoundElement, Match } from "../request/Results.js"
import type { WaitRequest } from "../request/WaitRequest.js"
import * as Pattern from "../text/Pattern.js"
import * as Quote from "../text/Quote.js"
import type { Offers } from "./Names.js"
import type { Checked, Linked } from "./Plan.js"
import type { OfStep } from "./Template.js"

export interface Found {
  readonly target: Target
  readonly match: Match
}

/** By name, for each step and branch that has held. */
export type Findings = Map<string, Found>

const withText: ReadonlyArray<WaitRequest["until"]> = [
  "window_appears",
  "dialog_appears",
  "element_appears",
  "text_equals",
  "text_contains",
  "text_matches",
  "text_changes",
]

export const windowOnly: Offers = { window: true, text: false, groups: [] }

export const offersOf = (request: WaitRequest | ActionRequest): Offers =>
  "until" in request
    ? { window: true, text: withText.includes(request.until), groups: Pattern.groupsOf(request) }
    : { ...windowOnly, text: "element" in request }

/** Any of the waits may win, so only what all of them offer can be relied on. */
export const offersOfAny = (requests: ReadonlyArray<WaitRequest>): Offers => {
  const [first = windowOnly, ...others] = requests.map(offersOf)
  return others.reduce(
    (a, b) => ({ window: true, text: a.text && b.text, groups: Arr.intersection(a.groups, b.groups) }),
    first,
  )
}

const tooLong = Either.left(`is over ${Quote.excerptLength} characters long. Take a part of it with text_matches`)

const ofElement = ({ title, value }: FoundElement) => {
  const text = value ?? title
  if (text === null) return Either.left("has no value: the element that was found has no text that can be read")
  return text.length >= Quote.excerptLength ? tooLong : Either.right(text)
}

const textOf = ({ dialogs = [], match_count, matches = [], text, windows = [] }: Match) => {
  if (text !== undefined) return Either.right(text)
  const texts = [
    ...matches.map(ofElement),
    ...dialogs.map(({ static_texts }) => Either.right(static_texts.join("\n"))),
    ...windows.map(({ window_title }) =>
      Either.fromNullable(window_title, () => "has no value: the title was not read"),
    ),
  ]
  const count = match_count ?? texts.length
  return texts[0] !== undefined && count === 1
    ? texts[0]
    : Either.left(`has no single value, as that step had ${count} matches. Narrow it down to one`)
}

const lookupIn =
  (findings: Findings) =>
  ({ group, name }: OfStep): Either.Either<string, string> => {
    const match = findings.get(name)?.match ?? {}
    if (match.is_cut) return tooLong
    return group === undefined ? textOf(match) : Either.right(match.groups?.[group] ?? "")
  }

/** A step's request, with all that it takes from earlier steps. */
export const resolve = <R extends Target>(findings: Findings, linked: Linked<R>): Checked<R> =>
  Either.map(linked.complete?.(lookupIn(findings)) ?? Either.right(linked.request), (request) => {
    const found = linked.in === undefined ? undefined : findings.get(linked.in)?.target
    if (found === undefined) return request
    const takesWindow = !namesWindow(request) && !("do" in request && request.do === "quit")
    return { ...request, pid: undefined, ...(takesWindow ? found : appOf(found)) }
  })

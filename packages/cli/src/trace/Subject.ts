/** What a step is about, in a few words, so that one click can be told from the next. */
import { quote } from "deskwait/tools"
import * as Predicate from "effect/Predicate"
import type { Request } from "./Recording.js"

const mostCharacters = 40

const firstText = (...values: ReadonlyArray<unknown>) => {
  const text = values.find((each) => typeof each === "string" && each !== "")
  return typeof text === "string" ? quote(text, mostCharacters) : undefined
}

const ofElement = (element: Request) => {
  const { contains_text, identifier, role, title, title_contains, title_matches, value } = element
  return [role, firstText(title, title_contains, title_matches, identifier, value, contains_text)]
    .filter(Boolean)
    .join(" ")
}

/**
 * Gives the subject of a step, or "" if the step has several requests or none. The text that an action types is never
 * used.
 */
export const of = ([request, ...others]: ReadonlyArray<Request>) => {
  if (request === undefined || others.length > 0) return ""
  const { app, element, pattern, text, title, title_contains, until } = request
  const sought = until === undefined ? undefined : firstText(text, pattern)
  return sought ?? (Predicate.isRecord(element) ? ofElement(element) : (firstText(title, title_contains, app) ?? ""))
}

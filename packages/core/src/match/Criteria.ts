/** A matcher's traits and states, as tests on one element. */
import type { Element, ElementGap, Field, Gap } from "../port/index.js"
import type { ElementSelector } from "../request/Arguments.js"
import * as Compare from "../text/Compare.js"
import * as Pattern from "../text/Pattern.js"
import * as Elements from "./Elements.js"
import * as Transcript from "./Transcript.js"

/** Whether a requirement is met, or the gaps that keep that from being known. */
export type Test = (element: Element) => boolean | ReadonlyArray<Gap>

export interface Criterion {
  readonly name: keyof ElementSelector
  readonly test: Test
}

export const states = ["enabled", "focused", "checked", "selected", "expanded"] as const

/**
 * Makes a test on one attribute. A gap in that attribute leaves the answer unknown, except that a part which is found
 * in a truncated text still counts.
 */
const on =
  (attribute: ElementGap["hides"], test: (element: Element) => boolean, kind: "whole" | "part"): Test =>
  (element) => {
    const gaps = Elements.gapsHiding(element, [attribute])
    return gaps.length === 0 ? test(element) : (kind === "part" && test(element)) || gaps
  }

/** A matcher's `value` also matches static text, since macOS keeps such a text in its value. */
const valueTest = (kind: "whole" | "part", asValue: (v: string) => boolean, asLabel: (v: string) => boolean) => {
  const ofLabel = on("title", (element) => asLabel(element.value ?? element.title ?? ""), kind)
  const ofValue = on(
    "value",
    (element) => {
      const value = Elements.readableValue(element)
      return value !== undefined && asValue(Compare.plain(value))
    },
    kind,
  )
  return (element: Element) => (element.role === "static_text" ? ofLabel(element) : ofValue(element))
}

/** The forms of an element's label or value that a pattern is tried on, and the gaps that may have cut them short. */
const subjectOf = (element: Element, trait: "title" | "value") => {
  if (trait === "value" && element.role !== "static_text") {
    const value = Elements.readableValue(element)
    return { texts: value === undefined ? [] : [Compare.plain(value)], gaps: Elements.gapsHiding(element, ["value"]) }
  }
  const label = (trait === "value" ? element.value : undefined) ?? element.title ?? ""
  return { texts: Compare.formsOfLabel(label), gaps: Elements.gapsHiding(element, ["title"]) }
}

/**
 * Gives what a pattern finds in an element. If it finds nothing, it gives the gaps that could hide a match, so an empty
 * list is a certain miss.
 */
const seeking = (source: string, trait: "title" | "value") => {
  // The searcher is made on first use, because a matcher is compiled before the pattern engine is loaded.
  let search: ReturnType<typeof Pattern.searcher> | undefined
  return (element: Element): Pattern.Hit | ReadonlyArray<Gap> => {
    search ??= Pattern.searcher(source, "whole")
    const { gaps, texts } = subjectOf(element, trait)
    for (const text of texts) {
      const found = search(text)
      if (found === undefined) continue
      if (!Pattern.isHit(found)) return [found]
      // A match that reaches the end of a truncated text is not trusted. It might go on past the cut, or depend on a
      // `$` that is not the real end.
      if (gaps.length === 0 || found.end < text.length) return found
    }
    return gaps
  }
}

const patternTest = (source: string, trait: "title" | "value"): Test => {
  const seek = seeking(source, trait)
  return (element) => {
    const found = seek(element)
    return "groups" in found || (found.length > 0 && found)
  }
}

/** Each trait's test, and the fields that a read must include for it. */
const traits = {
  title: {
    fields: ["title"],
    make: (sought) => {
      const test = Compare.isLabel(sought)
      return on("title", (element) => test(element.title ?? ""), "whole")
    },
  },
  title_contains: {
    fields: ["title"],
    make: (sought) => {
      const test = Compare.labelContains(sought)
      return on("title", (element) => test(element.title ?? ""), "part")
    },
  },
  title_matches: { fields: ["title"], make: (source) => patternTest(source, "title") },
  value: {
    fields: ["title", "value"],
    make: (sought) => valueTest("whole", (value) => value === Compare.plain(sought), Compare.isLabel(sought)),
  },
  value_contains: {
    fields: ["title", "value"],
    make: (sought) => valueTest("part", (v) => v.includes(Compare.plain(sought)), Compare.labelContains(sought)),
  },
  value_matches: { fields: ["title", "value"], make: (source) => patternTest(source, "value") },
  identifier: {
    fields: ["identifier"],
    make: (sought) => on("identifier", (element) => element.identifier === sought, "whole"),
  },
  contains_text: {
    fields: ["title", "value"],
    make: (sought) => (element) => {
      const inside = Transcript.of(element)
      return Transcript.contains(inside, sought) || (inside.gaps.length > 0 && inside.gaps)
    },
  },
} satisfies Partial<
  Record<keyof ElementSelector, { readonly fields: ReadonlyArray<Field>; readonly make: (sought: string) => Test }>
>

const traitsIn = (request: ElementSelector) =>
  (Object.keys(traits) as Array<keyof typeof traits>).flatMap((name) => {
    const sought = request[name]
    return sought === undefined ? [] : [{ name, sought, ...traits[name] }]
  })

export const fieldsFor = (request: ElementSelector): ReadonlyArray<Field> => [
  ...new Set(traitsIn(request).flatMap(({ fields }): ReadonlyArray<Field> => fields)),
]

/**
 * Makes the tests for one search. Each search needs its own, since a pattern's limit on work covers all the elements
 * that it is tried on.
 */
export const of = (request: ElementSelector): ReadonlyArray<Criterion> => [
  ...states.flatMap((name) =>
    request[name] === undefined
      ? []
      : [{ name, test: on("states", (element) => Elements.is(element, name) === request[name], "whole") }],
  ),
  ...traitsIn(request).map(({ make, name, sought }) => ({ name, test: make(sought) })),
]

/**
 * Gives what the matcher's pattern matched in an element. If the matcher has two patterns, the one for the value is
 * used.
 */
export const capturing = ({ title_matches, value_matches }: ElementSelector) => {
  const source = value_matches ?? title_matches
  const seek = source === undefined ? undefined : seeking(source, value_matches === undefined ? "title" : "value")
  return (element: Element): Pattern.Captured | undefined => {
    const found = seek?.(element)
    return found && "groups" in found ? { text: found.text, groups: found.groups } : undefined
  }
}

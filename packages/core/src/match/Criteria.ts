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

/** A test on one attribute, which a gap in that attribute leaves open. A part found in a cut text still counts. */
const on =
  (attribute: ElementGap["hides"], test: (element: Element) => boolean, kind: "whole" | "part"): Test =>
  (element) => {
    const gaps = Elements.gapsHiding(element, [attribute])
    return gaps.length === 0 ? test(element) : (kind === "part" && test(element)) || gaps
  }

/** Static text answers to `value` too, since that is where macOS keeps it. */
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

/** What a pattern finds in an element; else the gaps that could hide a match, which are none if there is none. */
const seeking = (source: string, trait: "title" | "value") => {
  // A matcher is compiled before the engine is loaded.
  let search: ReturnType<typeof Pattern.searcher> | undefined
  return (element: Element): Pattern.Hit | ReadonlyArray<Gap> => {
    search ??= Pattern.searcher(source, "whole")
    const { gaps, texts } = subjectOf(element, trait)
    for (const text of texts) {
      const found = search(text)
      if (found === undefined) continue
      if (!Pattern.isHit(found)) return [found]
      // A match that runs up to a cut might go on past it, or rest on a `$` that is not the real end.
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

/** The tests for one search. A pattern's time is counted over all the elements that they are tried on. */
export const of = (request: ElementSelector): ReadonlyArray<Criterion> => [
  ...states.flatMap((name) =>
    request[name] === undefined
      ? []
      : [{ name, test: on("states", (element) => Elements.is(element, name) === request[name], "whole") }],
  ),
  ...traitsIn(request).map(({ make, name, sought }) => ({ name, test: make(sought) })),
]

/** Gives what the matcher's pattern matched in each element: that for the value, if it has both. */
export const capturing = ({ title_matches, value_matches }: ElementSelector) => {
  const source = value_matches ?? title_matches
  const seek = source === undefined ? undefined : seeking(source, value_matches === undefined ? "title" : "value")
  return (element: Element): Pattern.Captured | undefined => {
    const found = seek?.(element)
    return found && "groups" in found ? { text: found.text, groups: found.groups } : undefined
  }
}

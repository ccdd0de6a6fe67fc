import type { Element, ElementGap, Field, Gap, State, Tree } from "../port/index.js"

export const allFields: ReadonlyArray<Field> = ["title", "description", "value", "identifier", "bounds"]

export const is = (element: Element, state: State) => element.states.includes(state)

/** An element and everything below it, in reading order. */
export const flatten = (root: Element | undefined): ReadonlyArray<Element> => {
  const found: Array<Element> = []
  const visit = (element: Element) => {
    found.push(element)
    for (const child of element.children) visit(child)
  }
  if (root !== undefined) visit(root)
  return found
}

/** A password's value is never passed on, even if a backend slips. */
export const readableValue = (element: Element) => (element.role === "password_field" ? undefined : element.value)

export const withoutPlace = ({ detail, reason }: Gap): Gap => ({ reason, detail })

export const gapsHiding = (element: Element, hidden: ReadonlyArray<ElementGap["hides"]>): ReadonlyArray<Gap> =>
  element.gaps?.filter((gap) => hidden.includes(gap.hides)).map(withoutPlace) ?? []

/** Every gap on these elements, whatever it hides. */
export const gapsOf = (elements: ReadonlyArray<Element>): ReadonlyArray<Gap> =>
  elements.flatMap((element) => element.gaps?.map(withoutPlace) ?? [])

const doubts = {
  unreached: { reason: "incomplete_read", detail: "the window could not be read" },
  stale: { reason: "obscured", detail: "the window's tree may be out of date" },
  shortcut: { reason: "truncated_deadline", detail: "there was time only for a quick search" },
} as const

/** The part of a tree that can be believed, and the gaps that could hide anything in it. */
export const trusted = (tree: Tree): { readonly root: Element | undefined; readonly gaps: ReadonlyArray<Gap> } => {
  const given = tree.gaps.map(withoutPlace)
  const doubt = tree.isStale ? "stale" : tree.root === undefined ? "unreached" : tree.mayHaveMissed && "shortcut"
  return { root: tree.isStale ? undefined : tree.root, gaps: given.length === 0 && doubt ? [doubts[doubt]] : given }
}

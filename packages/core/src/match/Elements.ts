import type { Element, ElementGap, ElementRef, Field, Gap, Role, State, Tree } from "../port/index.js"
import * as Gaps from "./Gaps.js"
import { remembering } from "./Remembering.js"

export const allFields: ReadonlyArray<Field> = ["title", "description", "value", "identifier", "bounds"]

export const is = (element: Element, state: State) => element.states.includes(state)

const flattened = remembering((root: Element): ReadonlyArray<Element> => {
  const found: Array<Element> = []
  const visit = (element: Element) => {
    found.push(element)
    for (const child of element.children) visit(child)
  }
  visit(root)
  return found
})

/** An element and everything below it, in reading order. */
export const flatten = (root: Element | undefined) => (root === undefined ? [] : flattened(root))

/** A password's value is never passed on, even if a backend reports it by mistake. */
export const readableValue = (element: Element) => (element.role === "password_field" ? undefined : element.value)

export const hasRole = (element: Element, role: Role.Role) =>
  element.role === role || element.alsoRoles?.includes(role) === true

const mereFrames: ReadonlyArray<Role.Role> = ["window", "dialog", "group", "scroll_area", "canvas", "unknown"]

/** Whether an element only holds others, or a drawing, and so is no content itself. */
export const isMereFrame = ({ role }: Element) => mereFrames.includes(role)

export const isDocument = ({ role }: Element) => role === "document"

/** The pages and their frames, outermost first. */
export const documents = (root: Element | undefined) => flatten(root).filter(isDocument)

/** The pages, without their frames. */
export const outermostDocuments = (root: Element): ReadonlyArray<Element> =>
  isDocument(root) ? [root] : root.children.flatMap(outermostDocuments)

/** For each of these refs that is in the tree: the elements from the root down to it. */
export const linesTo = (root: Element | undefined, refs: ReadonlyArray<ElementRef>) => {
  const sought = new Set(refs)
  const lines = new Map<ElementRef, ReadonlyArray<Element>>()
  const line: Array<Element> = []
  const visit = (element: Element) => {
    line.push(element)
    if (sought.has(element.ref)) lines.set(element.ref, [...line])
    for (const child of element.children) visit(child)
    line.pop()
  }
  if (root !== undefined && sought.size > 0) visit(root)
  return lines
}

/** Every gap on these elements, whatever it hides. */
export const gapsOf = (elements: ReadonlyArray<Element>): ReadonlyArray<Gaps.Placed> =>
  elements.flatMap((element) => element.gaps?.map((gap) => Gaps.placed(element, gap)) ?? [])

export const gapsHiding = (element: Element, hidden: ReadonlyArray<ElementGap["hides"]>): ReadonlyArray<Gap> =>
  element.gaps === undefined ? [] : gapsOf([element]).filter((gap) => hidden.includes(gap.hides))

const doubts = {
  unreached: { reason: "incomplete_read", detail: "the window could not be read" },
  stale: { reason: "obscured", detail: "the window's tree may be out of date" },
  shortcut: { reason: "truncated_deadline", detail: "only a quick search was made, which can miss" },
} as const

/** The part of a tree that can be believed, and the gaps that could hide anything in it. */
export const trusted = remembering(
  (tree: Tree): { readonly root: Element | undefined; readonly gaps: ReadonlyArray<Gap> } => {
    const given = tree.gaps.map(Gaps.withoutPlace)
    const doubt = tree.isStale ? "stale" : tree.root === undefined ? "unreached" : tree.mayHaveMissed && "shortcut"
    return { root: tree.isStale ? undefined : tree.root, gaps: given.length === 0 && doubt ? [doubts[doubt]] : given }
  },
)

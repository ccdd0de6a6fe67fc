import * as Elements from "../match/Elements.js"
import type { Element, ElementRef, Field, Role } from "../port/index.js"

/**
 * Where an element lies below a root, by its own and its ancestors' roles and labels. Unlike a ref, a path still leads
 * to the element after the app has rebuilt it.
 */
export interface Path {
  readonly parent: Path | undefined
  readonly ref: ElementRef
  readonly role: Role.Role
  readonly title: string
  readonly identifier: string
  /** Its position among the siblings that look the same, and how many those are. */
  readonly twin: number
  readonly twins: number
}

export const fields: ReadonlyArray<Field> = ["title", "identifier"]

const traitsOf = ({ identifier = "", role, title = "" }: Element) => ({ role, title, identifier })

const keyOf = ({ identifier, role, title }: Pick<Path, "identifier" | "role" | "title">) =>
  `${role}\n${identifier}\n${title}`

/** The path of every element, in reading order. */
export const index = (root: Element): ReadonlyMap<Element, Path> => {
  const paths = new Map<Element, Path>()
  const visit = (element: Element, parent: Path | undefined, twin: number, twins: number) => {
    const path = { parent, ref: element.ref, ...traitsOf(element), twin, twins }
    paths.set(element, path)
    const totals = new Map<string, number>()
    const children = element.children.map((child) => {
      const key = keyOf(traitsOf(child))
      const position = totals.get(key) ?? 0
      totals.set(key, position + 1)
      return { child, key, position }
    })
    for (const { child, key, position } of children) visit(child, path, position, totals.get(key) ?? 1)
  }
  visit(root, undefined, 0, 1)
  return paths
}

/** The elements that a path could mean now. A position among twins is trusted only while their number is unchanged. */
const candidates = (root: Element, path: Path, isAncestor: boolean): ReadonlyArray<Element> => {
  if (path.parent === undefined) return [root]
  return candidates(root, path.parent, true).flatMap(({ children }) => {
    const same = children.filter((child) => keyOf(traitsOf(child)) === keyOf(path))
    if (same.length === path.twins) return same.slice(path.twin, path.twin + 1)
    if (same.length > 0) return same.length === 1 && !isAncestor ? [] : same
    // Nothing has the old title, which may have changed with the content, as a document's does. So the only child with
    // the same role and identifier is accepted. At the end of the path, that identifier must not be empty.
    const renamed = children.filter((child) => child.role === path.role && (child.identifier ?? "") === path.identifier)
    return renamed.length === 1 && (isAncestor || path.identifier !== "") ? renamed : []
  })
}

/** The element itself if it still lives, else whatever now stands in its place. */
export const follow = (root: Element, path: Path): ReadonlyArray<Element> => {
  const alive = Elements.flatten(root).find(({ ref, role }) => ref === path.ref && role === path.role)
  return alive === undefined ? candidates(root, path, false) : [alive]
}

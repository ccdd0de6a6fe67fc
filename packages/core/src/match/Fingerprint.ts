import type { Element } from "../port/index.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Elements from "./Elements.js"

export interface Fingerprint {
  readonly elements: ReadonlyArray<Element>
  /** One line for each element, which holds the attributes that are compared. */
  readonly lines: ReadonlyArray<string>
}

/** Everything that settling watches. Bounds are taken from the root's corner, so moving the window is no change. */
export const of = (root: Element): Fingerprint => {
  const { x, y } = root.bounds ?? { x: 0, y: 0 }
  const elements = Elements.flatten(root)
  const lines = elements.map((element) => {
    const { bounds, children, description, role, states, title } = element
    const place = bounds && [bounds.x - x, bounds.y - y, bounds.width, bounds.height]
    return JSON.stringify([role, title, description, Elements.readableValue(element), states, place, children.length])
  })
  return { elements, lines }
}

export const name = ({ role, title }: Pick<Element, "role" | "title">) =>
  title ? `${role} ${Quote.quote(Compare.tidy(title), 60)}` : role

/** A clause that describes the first difference, if there is one. */
export const difference = (before: Fingerprint, after: Fingerprint): string | undefined => {
  if (before.lines.length !== after.lines.length) {
    return `the number of elements went from ${before.lines.length} to ${after.lines.length}`
  }
  const changed = after.elements.find((_, index) => after.lines[index] !== before.lines[index])
  return changed && `${name(changed)} changed`
}

/** What to make of a matcher that finds more than one element. */
import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import type { Element, Role } from "../port/index.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import type { Look } from "../wait/Probe.js"

const mostCompared = 12
const mostListed = 5
const listingMs = 500

/** These only draw or wrap the control that holds them. */
const passive: ReadonlyArray<Role.Role> = ["static_text", "paragraph", "image", "group", "unknown"]

/** An element with one of these roles is distinct from one around it, as with a folder "src" in a folder "src". */
const nestable: ReadonlyArray<Role.Role> = ["tree_item", "list_item", "row", "menu", "menu_item"]

const titleOf = ({ title = "" }: Element) => Compare.label(title)

/** Of two nested elements of one name, the one that is not acted on. Undefined if they are true rivals. */
const lesserOf = (outer: Element, inner: Element) => {
  if (titleOf(outer) !== titleOf(inner) || (titleOf(outer) === "" && outer.role !== inner.role)) return undefined
  if (passive.includes(inner.role)) return titleOf(outer) === "" ? undefined : inner
  return nestable.includes(outer.role) && nestable.includes(inner.role) ? undefined : outer
}

/**
 * Keeps one element for each widget. A GtkMenuButton is a button that holds a button of the same name, and only the
 * inner one can be pressed. A search may flatten the tree, so each match is read again to see what lies in it.
 */
export const withoutTwins = (reader: Reader.Reader, look: Look, found: ReadonlyArray<Search.Located>) =>
  Effect.gen(function* () {
    if (found.length < 2 || found.length > mostCompared) return found
    const refs = new Set(found.map(({ element }) => element.ref))
    const trees = yield* Search.inEach(found, ({ element, window }) =>
      reader.tree(look, window, {
        root: element.ref,
        fields: ["title"],
        closedMenus: Elements.is(element, "in_closed_menu"),
      }),
    )
    const lesser = trees.flatMap(({ root }) => {
      const inside = Elements.flatten(root).filter((each) => each !== root && refs.has(each.ref))
      return inside.map((inner) => root && lesserOf(root, inner)?.ref)
    })
    const widgets = trees.flatMap(({ root }) => (root === undefined || lesser.includes(root.ref) ? [] : root))
    // A matcher with no role finds both a field and the label that names it.
    const controls = widgets.filter(({ role }) => !passive.includes(role)).map(titleOf)
    const labels = widgets.filter((each) => each.role === "static_text" && controls.includes(titleOf(each)))
    return found.filter(({ element: { ref } }) => !lesser.includes(ref) && !labels.some((label) => label.ref === ref))
  })

/** Words that tell an element from its rivals: the nearest ancestor with another name, or a label in its row. */
const surroundings = (line: ReadonlyArray<Element>) => {
  const [self, ...ancestors] = line.toReversed()
  const isTelling = (element: Element) =>
    titleOf(element) !== "" && self !== undefined && titleOf(element) !== titleOf(self)
  for (const ancestor of ancestors) {
    if (isTelling(ancestor)) return `in ${Fingerprint.name(ancestor)}`
    const label = nestable.includes(ancestor.role) ? Elements.flatten(ancestor).find(isTelling) : undefined
    if (label !== undefined) return `in the ${ancestor.role} with ${Fingerprint.name(label)}`
  }
  return undefined
}

/** The first few rivals, each with the `nth` that would pick it among `all` that matched, and with where it lies. */
export const list = (
  reader: Reader.Reader,
  look: Look,
  rivals: ReadonlyArray<Search.Located>,
  all: ReadonlyArray<Search.Located>,
) =>
  Effect.gen(function* () {
    const listed = rivals.slice(0, mostListed)
    const brief = yield* Reader.briefly(look, listingMs)
    const described = yield* Search.inEach(listed, (rival) =>
      Effect.gen(function* () {
        const { element, window } = rival
        const closedMenus = Elements.is(element, "in_closed_menu")
        const { root } = yield* reader.tree(brief, window, { fields: ["title", "identifier"], closedMenus })
        const line = Elements.linesTo(root, [element.ref]).get(element.ref) ?? [element]
        const self = line.at(-1) ?? element
        const isApart = rivals.some((other) => other.window.id !== window.id)
        const words = [
          `(${all.indexOf(rival) + 1}) ${Fingerprint.name(self)}`,
          self.identifier && `with identifier ${Quote.quote(self.identifier, 60)}`,
          surroundings(line),
          isApart && `of window ${window.id}`,
        ]
        return words.filter(Boolean).join(" ")
      }),
    )
    return [...described, ...(rivals.length > listed.length ? [`${rivals.length - listed.length} more`] : [])].join(
      ", ",
    )
  })

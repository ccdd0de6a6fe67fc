import {
  type Element,
  type ElementGap,
  type ElementRef,
  type Field,
  type Gap,
  type Reading,
  Role,
  type Tree,
} from "../port/index.js"
import type { ElementMatcher } from "../request/Arguments.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Elements from "./Elements.js"
import * as Gaps from "./Gaps.js"
import * as Transcript from "./Transcript.js"

/** One requirement of a matcher. It gives whether it is met, or the gaps that keep that from being known. */
interface Criterion {
  readonly name: keyof ElementMatcher
  readonly test: (element: Element) => boolean | ReadonlyArray<Gap>
}

/** With `pin`, only that one element can match, or once it has been rebuilt, what its `standIn` finds. */
export interface Request extends ElementMatcher {
  readonly pin?:
    | {
        readonly ref: ElementRef
        readonly title: string | undefined
        readonly role: Role.Role
        readonly standIn?: ElementMatcher | undefined
      }
    | undefined
}

export interface Matcher {
  readonly request: Request
  readonly description: string
  readonly roles: ReadonlyArray<Role.Role>
  readonly criteria: ReadonlyArray<Criterion>
  /** What a read must include for this matcher; `roles` is undefined when it needs every element. */
  readonly needs: { readonly roles: ReadonlyArray<Role.Role> | undefined; readonly fields: ReadonlyArray<Field> }
}

export const states = ["enabled", "focused", "checked", "selected", "expanded"] as const

/** A test on one attribute, which a gap in that attribute leaves open. A part found in a cut text still counts. */
const on =
  (attribute: ElementGap["hides"], test: (element: Element) => boolean, kind: "whole" | "part"): Criterion["test"] =>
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

const textTests = {
  title: (sought) => {
    const test = Compare.isLabel(sought)
    return on("title", (element) => test(element.title ?? ""), "whole")
  },
  title_contains: (sought) => {
    const test = Compare.labelContains(sought)
    return on("title", (element) => test(element.title ?? ""), "part")
  },
  value: (sought) => valueTest("whole", (value) => value === Compare.plain(sought), Compare.isLabel(sought)),
  value_contains: (sought) =>
    valueTest("part", (v) => v.includes(Compare.plain(sought)), Compare.labelContains(sought)),
  identifier: (sought) => on("identifier", (element) => element.identifier === sought, "whole"),
  contains_text: (sought) => (element) => {
    const inside = Transcript.of(element)
    return Transcript.contains(inside, sought) || (inside.gaps.length > 0 && inside.gaps)
  },
} satisfies Partial<Record<keyof ElementMatcher, (sought: string) => Criterion["test"]>>

// Values and text are never quoted: what a caller looks for may be a password.
const describe = (request: ElementMatcher, role: string) =>
  [
    ...states.flatMap((state) => (request[state] === undefined ? [] : request[state] ? state : `not ${state}`)),
    role,
    request.title !== undefined && Quote.quote(request.title, 80),
    request.title_contains !== undefined && `with ${Quote.quote(request.title_contains, 80)} in its title`,
    request.identifier !== undefined && `with identifier ${Quote.quote(request.identifier, 80)}`,
    (request.value ?? request.value_contains) !== undefined && "with the given value",
    request.contains_text !== undefined && "holding the given text",
  ]
    .filter(Boolean)
    .join(" ")

const unpinned = (request: Request): Matcher => {
  const roles = Role.meantBy(request.role)
  const criteria: Array<Criterion> = []
  for (const name of states) {
    const wanted = request[name]
    if (wanted !== undefined)
      criteria.push({ name, test: on("states", (e) => Elements.is(e, name) === wanted, "whole") })
  }
  for (const name of Object.keys(textTests) as Array<keyof typeof textTests>) {
    const sought = request[name]
    if (sought !== undefined) criteria.push({ name, test: textTests[name](sought) })
  }
  const has = (...names: ReadonlyArray<keyof ElementMatcher>) => names.some((name) => request[name] !== undefined)
  const fields: ReadonlyArray<Field> = [
    ...(has("title", "title_contains", "value", "value_contains", "contains_text") ? (["title"] as const) : []),
    ...(has("value", "value_contains", "contains_text") ? (["value"] as const) : []),
    ...(has("identifier") ? (["identifier"] as const) : []),
  ]
  const needs = { roles: has("contains_text") ? undefined : roles, fields }
  return { request, description: describe(request, roles[0] ?? request.role), roles, criteria, needs }
}

export const compile = (request: Request): Matcher => {
  const matcher = unpinned(request)
  const { pin } = request
  if (pin === undefined) return matcher
  const description = describe({ ...request, title: pin.title ? Compare.tidy(pin.title) : undefined }, pin.role)
  return { ...matcher, description, needs: pin.standIn ? unpinned(pin.standIn).needs : matcher.needs }
}

/** The criteria that apply among these elements. */
const criteriaAmong = ({ criteria, request: { pin } }: Matcher, elements: ReadonlyArray<Element>) => {
  if (pin === undefined) return criteria
  const isIt = ({ ref }: Element) => ref === pin.ref
  const isRebuilt = pin.standIn !== undefined && !elements.some(isIt)
  return [...(isRebuilt ? unpinned(pin.standIn).criteria : [{ test: isIt }]), ...criteria]
}

export const mayBeInMenu = ({ roles }: Matcher) =>
  roles.some((role) => ["menu", "menu_item", "list_item"].includes(role))

export const hasRole = ({ roles }: Matcher, element: Element) => roles.some((role) => Elements.hasRole(element, role))

/** Where a toolkit can't express a sought role, the gaps that say that this element may have it; else false. */
const roleDoubts = ({ roles }: Matcher, element: Element) => {
  const doubts = element.gaps?.filter(
    ({ hides, only }) => hides === "role" && only?.some((role) => roles.includes(role)),
  )
  return doubts !== undefined && doubts.length > 0 && doubts.map((gap) => Gaps.placed(element, gap))
}

/** The elements that match, and only those gaps that could hide another. A scope is not searched for itself. */
export const search = (matcher: Matcher, tree: Tree, isScope: boolean): Reading<ReadonlyArray<Element>> => {
  const { root, gaps: treeGaps } = Elements.trusted(tree)
  const found: Array<Element> = []
  const gaps = [...treeGaps]
  const elements = Elements.flatten(root)
  const criteria = criteriaAmong(matcher, elements)
  for (const element of elements) {
    for (const gap of element.gaps ?? []) {
      const couldHide = gap.hides === "children" && (gap.only?.some((role) => matcher.roles.includes(role)) ?? true)
      if (couldHide) gaps.push(Gaps.placed(element, gap))
    }
    const asRole = hasRole(matcher, element) || roleDoubts(matcher, element)
    if (asRole === false || (isScope && element === root)) continue
    const answers = [asRole, ...criteria.map(({ test }) => test(element))]
    if (answers.includes(false)) continue
    const doubts = answers.flatMap((answer) => (typeof answer === "boolean" ? [] : answer))
    if (doubts.length === 0) found.push(element)
    else gaps.push(...doubts)
  }
  return { value: found, gaps }
}

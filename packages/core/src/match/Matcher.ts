import { type Element, type ElementRef, type Field, type Gap, type Reading, Role, type Tree } from "../port/index.js"
import type { ElementSelector } from "../request/Arguments.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Criteria from "./Criteria.js"
import * as Elements from "./Elements.js"
import * as Gaps from "./Gaps.js"

/**
 * With `pin`, only that one element can match. Once the app has rebuilt it, whatever `standIn` finds can match instead.
 */
export interface Request extends ElementSelector {
  readonly pin?:
    | {
        readonly ref: ElementRef
        readonly title: string | undefined
        readonly role: Role.Role
        readonly standIn?: ElementSelector | undefined
      }
    | undefined
}

export interface Matcher {
  readonly request: Request
  readonly description: string
  /** Undefined when any role will do. */
  readonly roles: ReadonlyArray<Role.Role> | undefined
  /**
   * The tests for checking one element by itself. A search makes new ones, so that its patterns get a fresh limit on
   * work.
   */
  readonly criteria: ReadonlyArray<Criteria.Criterion>
  /** What a read must include for this matcher; `roles` is undefined when it needs every element. */
  readonly needs: { readonly roles: ReadonlyArray<Role.Role> | undefined; readonly fields: ReadonlyArray<Field> }
}

// Values and text are never quoted: what a caller looks for may be a password.
const describe = (request: ElementSelector, role: string) =>
  [
    request.nth !== undefined && Quote.ordinal(request.nth),
    ...Criteria.states.flatMap((state) =>
      request[state] === undefined ? [] : request[state] ? state : `not ${state}`,
    ),
    role,
    request.title !== undefined && Quote.quote(request.title, 80),
    request.title_contains !== undefined && `with ${Quote.quote(request.title_contains, 80)} in its title`,
    request.title_matches !== undefined && `whose title matches ${Quote.quote(request.title_matches, 80)}`,
    request.identifier !== undefined && `with identifier ${Quote.quote(request.identifier, 80)}`,
    (request.value ?? request.value_contains) !== undefined && "with the given value",
    request.value_matches !== undefined && "whose value matches the given pattern",
    request.contains_text !== undefined && "holding the given text",
  ]
    .filter(Boolean)
    .join(" ")

const unpinned = (request: Request): Matcher => {
  const roles = request.role === undefined ? undefined : Role.meantBy(request.role)
  const needs = { roles: request.contains_text === undefined ? roles : undefined, fields: Criteria.fieldsFor(request) }
  return {
    request,
    description: describe(request, roles?.[0] ?? request.role ?? "element"),
    roles,
    criteria: Criteria.of(request),
    needs,
  }
}

export const compile = (request: Request): Matcher => {
  const matcher = unpinned(request)
  const { pin } = request
  if (pin === undefined) return matcher
  const description = describe({ ...request, title: pin.title ? Compare.tidy(pin.title) : undefined }, pin.role)
  return { ...matcher, description, needs: pin.standIn ? unpinned(pin.standIn).needs : matcher.needs }
}

/** Whether a match depends on those before it, so that a search must miss none. */
export const isPositional = ({ request: { nth, pin } }: Matcher) => (nth ?? pin?.standIn?.nth) !== undefined

/** A quick test that the title of every match passes. Undefined if the matcher does not narrow titles down. */
export const titleTest = ({ request: { pin, title, title_contains } }: Matcher) => {
  if (pin !== undefined) return undefined
  if (title !== undefined) return Compare.isLabel(title)
  return title_contains === undefined ? undefined : Compare.labelContains(title_contains)
}

export const mayBeInMenu = ({ roles }: Matcher) =>
  roles?.some((role) => ["menu", "menu_item", "list_item"].includes(role)) ?? true

export const hasRole = ({ roles }: Matcher, element: Element) =>
  roles?.some((role) => Elements.hasRole(element, role)) ?? true

const seeksAnyOf = ({ roles }: Matcher, only: ReadonlyArray<Role.Role> | undefined) =>
  only?.some((role) => roles?.includes(role) ?? true)

/**
 * The gaps that say that this element may have a sought role which its toolkit can't express. False if there are none.
 */
const roleDoubts = (matcher: Matcher, element: Element) => {
  const doubts = element.gaps?.filter(({ hides, only }) => hides === "role" && seeksAnyOf(matcher, only))
  return doubts !== undefined && doubts.length > 0 && doubts.map((gap) => Gaps.placed(element, gap))
}

/**
 * Whether an element passes every test, or else the gaps that leave that unknown. It stops at the first test that
 * fails.
 */
const judge = (tests: ReadonlyArray<Criteria.Test>, element: Element) => {
  const doubts: Array<Gap> = []
  for (const test of tests) {
    const answer = test(element)
    if (answer === false) return false
    if (answer !== true) doubts.push(...answer)
  }
  return doubts.length === 0 || doubts
}

const testsOf = (matcher: Matcher): ReadonlyArray<Criteria.Test> => [
  (element) => hasRole(matcher, element) || roleDoubts(matcher, element),
  ...Criteria.of(matcher.request).map(({ test }) => test),
]

/**
 * Finds the texts that only repeat the label of the element that they lie in. A matcher with no role skips them, or it
 * would count a button and its caption as two matches.
 */
const repeatedLabels = ({ request }: Matcher, root: Element | undefined) => {
  const repeated = new Set<Element>()
  const visit = (element: Element, label: string) => {
    const own = Compare.label(element.title ?? "")
    if (element.role === "static_text" && own !== "" && own === label) repeated.add(element)
    for (const child of element.children) visit(child, own || label)
  }
  // A matcher on a value or an identifier can match only the text and not its control, so then the text is kept.
  const isByLabel =
    (request.value ?? request.value_contains ?? request.value_matches ?? request.identifier) === undefined
  if (isByLabel) for (const child of root?.children ?? []) visit(child, "")
  return repeated
}

/** Matches, and gaps that could hide one, in reading order. */
type Findings = ReadonlyArray<Element | Gap>

const isMatch = (finding: Element | Gap) => "ref" in finding

/** Every ancestor of a text contains that text too, so a matcher with no role keeps only the innermost matches. */
const innermost = (findings: Findings, root: Element | undefined): Findings => {
  const refs = findings.filter(isMatch).map(({ ref }) => ref)
  const outer = new Set([...Elements.linesTo(root, refs).values()].flatMap((line) => line.slice(0, -1)))
  return findings.filter((finding) => !isMatch(finding) || !outer.has(finding))
}

/**
 * Picks the nth match. A gap before it could hide an earlier match, which makes its position unknown. A gap after it
 * does not matter.
 */
const atPlace = (findings: Findings, nth: number): Findings => {
  const match = findings.filter(isMatch)[nth - 1]
  const doubts = findings.slice(0, match && findings.indexOf(match)).filter((finding) => !isMatch(finding))
  return match === undefined || doubts.length > 0 ? doubts : [match]
}

type Find = (tree: Tree, isScope: boolean) => Findings

const finder = (matcher: Matcher, more: ReadonlyArray<Criteria.Test> = []): Find => {
  const { contains_text, nth } = matcher.request
  const tests = [...more, ...testsOf(matcher)]
  return (tree, isScope) => {
    const { root, gaps } = Elements.trusted(tree)
    const repeated = matcher.roles === undefined ? repeatedLabels(matcher, root) : undefined
    const isRootSought = !isScope && matcher.roles !== undefined
    const findings: Array<Element | Gap> = [...gaps]
    for (const element of Elements.flatten(root)) {
      const answer = (element !== root || isRootSought) && !repeated?.has(element) && judge(tests, element)
      if (answer !== false) findings.push(...(answer === true ? [element] : answer))
      for (const gap of element.gaps ?? []) {
        if (gap.hides === "children" && (seeksAnyOf(matcher, gap.only) ?? true))
          findings.push(Gaps.placed(element, gap))
      }
    }
    const meant = matcher.roles === undefined && contains_text !== undefined ? innermost(findings, root) : findings
    return nth === undefined ? meant : atPlace(meant, nth)
  }
}

/** Finds the pinned element while it lives, and after that, what its stand-in finds. */
const finderOfPin =
  (matcher: Matcher, { ref, standIn }: NonNullable<Request["pin"]>): Find =>
  (tree, isScope) => {
    const isIt = (element: Element) => element.ref === ref
    const isRebuilt = standIn !== undefined && !Elements.flatten(Elements.trusted(tree).root).some(isIt)
    if (!isRebuilt) return finder(matcher, [isIt])(tree, isScope)
    const tests = testsOf(matcher)
    return finder(unpinned(standIn))(tree, isScope).flatMap((candidate): Findings => {
      const answer = !isMatch(candidate) || judge(tests, candidate)
      return answer === true ? [candidate] : answer || []
    })
  }

const nothing = { value: [], gaps: [] }

/**
 * Makes one search, which may go through many trees. In each it gives the elements that match, and only those gaps that
 * could hide another. The element that is the scope never counts as a match.
 */
export const searcher = (matcher: Matcher) => {
  const { pin } = matcher.request
  const find = pin ? finderOfPin(matcher, pin) : finder(matcher)
  return (tree: Tree, isScope: boolean): Reading<ReadonlyArray<Element>> => {
    const findings = find(tree, isScope)
    if (findings.length === 0) return nothing
    return { value: findings.filter(isMatch), gaps: findings.filter((finding): finding is Gap => !isMatch(finding)) }
  }
}

export const search = (matcher: Matcher, tree: Tree, isScope: boolean) => searcher(matcher)(tree, isScope)

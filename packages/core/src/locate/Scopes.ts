import * as Effect from "effect/Effect"
import type { Reader } from "../desktop/Reader.js"
import * as Elements from "../match/Elements.js"
import * as Matcher from "../match/Matcher.js"
import type { DesktopError, Element, ElementRef, Gap, Reading } from "../port/index.js"
import type { Scope } from "../request/Arguments.js"
import * as Pattern from "../text/Pattern.js"
import * as Aim from "../wait/Aim.js"
import type { Look } from "../wait/Probe.js"
import * as Paths from "./Paths.js"
import * as Search from "./Search.js"
import * as Snapshots from "./Snapshots.js"

type Containers = ReadonlyArray<Search.Container>
type Narrow = (look: Look, windows: Containers) => Effect.Effect<Reading<Containers>, DesktopError>

export const sourceOf = ({ element, snapshot, ...matcher }: Scope) =>
  snapshot === undefined
    ? Effect.as(Pattern.checkRequest({ scope: matcher }), {
        matcher: Matcher.compile(matcher),
      } as Snapshots.ScopeSource)
    : Snapshots.find(snapshot, element ?? 0)

/** Exactly one container must match the scope, and gaps outside it are then dropped. None or several gives a gap. */
const exactlyOne = (name: string, containers: Containers, gaps: ReadonlyArray<Gap>): Reading<Containers> => {
  if (containers.length === 1) return { value: containers, gaps: [] }
  const problem: Gap =
    containers.length === 0
      ? { reason: "scope_missing", detail: `the scope (${name}) can't be found` }
      : {
          reason: "ambiguous",
          detail: `${containers.length} elements match the scope (${name}); describe it more closely`,
        }
  return { value: [], gaps: containers.length === 0 ? [...gaps, problem] : [problem] }
}

/** These elements of a container's tree, as containers themselves. */
const inside = (outer: Search.Container, root: Element | undefined, refs: ReadonlyArray<ElementRef>): Containers =>
  [...Elements.linesTo(root, refs)].map(([ref, line]) => {
    const documents = line.filter(Elements.isDocument).map((document) => document.ref)
    return { ...outer, root: ref, documents: [...(outer.documents ?? []), ...documents] }
  })

const byMatcher = (reader: Reader, matcher: Matcher.Matcher): Narrow => {
  const search = Search.make(reader, matcher)
  return (look, windows) => {
    const thorough = Aim.needs(look).isAnyMatchEnough ? look : Aim.exhaustive(look)
    return Effect.map(search({ ...thorough, near: [] }, windows), ({ gaps, reads, value }) => {
      const refs = value.map(({ element }) => element.ref)
      const containers = reads.flatMap(({ container, tree }) => inside(container, tree.root, refs))
      return exactlyOne(matcher.description, containers, gaps)
    })
  }
}

const byPath = (reader: Reader, { base, path, target }: Snapshots.Entry): Narrow => {
  const narrowToBase = base && narrow(reader, base)
  const name = `the ${path.role} from the snapshot`
  return (look, windows) =>
    Effect.gen(function* () {
      const own = windows.filter(({ window }) => window.id === target.window && window.pid === target.pid)
      const within = narrowToBase === undefined ? { value: own, gaps: [] } : yield* narrowToBase(look, own)
      const [container] = within.value
      if (container === undefined) return exactlyOne(name, [], within.gaps)
      const { gaps, root } = Elements.trusted(yield* Search.read(reader, look, container, { fields: Paths.fields }))
      const found = root === undefined ? [] : Paths.follow(root, path)
      const refs = found.map(({ ref }) => ref)
      return exactlyOne(name, inside(container, root, refs), gaps)
    })
}

/** Finds a scope again on every look, among the given windows. */
export const narrow = (reader: Reader, scopeSource: Snapshots.ScopeSource): Narrow =>
  "matcher" in scopeSource ? byMatcher(reader, scopeSource.matcher) : byPath(reader, scopeSource)

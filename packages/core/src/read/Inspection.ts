import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Port from "../desktop/Port.js"
import * as Paths from "../locate/Paths.js"
import * as Search from "../locate/Search.js"
import * as Snapshots from "../locate/Snapshots.js"
import * as ToResult from "../locate/ToResult.js"
import * as Views from "../locate/Views.js"
import * as Matcher from "../match/Matcher.js"
import type { Element, Gap, WindowFacts } from "../port/index.js"
import type { ElementMatcher, Target } from "../request/Arguments.js"
import { noted } from "../request/Note.js"
import type * as ReadRequests from "../request/ReadRequests.js"
import type { Answer, InspectResult, ListedElement, WindowTarget } from "../request/Results.js"
import * as Limits from "../wait/Limits.js"
import * as Listing from "./Listing.js"
import { caveats, once, required } from "./Once.js"

const mostUnscoped = 200
const captureMs = 3_000

interface Picked extends Listing.Row {
  readonly window: WindowFacts
  readonly path: Paths.Path
}

const pick = (window: WindowFacts, root: Element, rows: ReadonlyArray<Listing.Row>): ReadonlyArray<Picked> => {
  const paths = Paths.index(root)
  return rows.flatMap((row) => {
    const path = paths.get(row.element)
    return path === undefined ? [] : [{ ...row, window, path }]
  })
}

const snapshot = (base: Snapshots.ScopeSource | undefined, picked: ReadonlyArray<Picked>) => {
  const entry = ({ id, path, window }: Picked) => [id, { target: ToResult.target(window), base, path }] as const
  const listed = ({ depth, element, id, window }: Picked): ListedElement => ({
    id,
    depth,
    ...ToResult.element(window, element),
  })
  return Effect.map(picked.length === 0 ? Effect.succeed(null) : Snapshots.save(new Map(picked.map(entry))), (id) => ({
    snapshot_id: id,
    elements: picked.map(listed),
  }))
}

/** A picture that fails is noted, and fails nothing. */
const screenshot = (window: WindowFacts | undefined) =>
  Effect.gen(function* () {
    if (window === undefined) return {}
    const { gaps, value } = yield* (yield* Port.desktop).capture(window, captureMs)
    const detail = gaps[0]?.detail
    if (value === undefined) return { note: `There is no screenshot: ${detail ?? "it could not be taken"}.` }
    return detail === undefined ? { image: value } : { image: value, note: `About the screenshot: ${detail}.` }
  })

/** Lists a window or a scope, with ids to act on. */
export const ofView = ({ scopeSource, root, window, ...view }: Views.View, wantsPicture = true) =>
  Effect.gen(function* () {
    const worth = (root === undefined ? [] : Listing.rows(root)).filter(({ isWorthListing }) => isWorthListing)
    const rows = scopeSource === undefined ? worth.slice(0, mostUnscoped) : worth
    const detail = `only the first ${rows.length} of ${worth.length} elements are listed; give a scope to see the rest`
    const cut: ReadonlyArray<Gap> = rows.length < worth.length ? [{ reason: "truncated_count", detail }] : []
    const { gaps, note } = caveats([...view.gaps, ...cut])

    const listed = yield* snapshot(scopeSource, window && root ? pick(window, root, rows) : [])
    const picture = yield* screenshot(wantsPicture ? window : undefined)
    const target = window === undefined ? null : ToResult.target(window)
    const result = { ...listed, target, gaps, ...noted(note, picture.note) }
    return { result, image: picture.image } satisfies Answer<InspectResult>
  })

export const ofTarget = ({ screenshot: wantsPicture, ...target }: typeof ReadRequests.Inspect.Type) =>
  Effect.flatMap(Limits.InspectionTime, (ms) =>
    once(
      target,
      (resolver, look) =>
        resolver.containers(look, "one").pipe(
          Effect.flatMap(required),
          Effect.flatMap((containers) => Views.read(resolver, look, containers)),
          Effect.flatMap((view) => ofView(view, wantsPicture)),
        ),
      ms,
    ),
  )

/** Lists just what a matcher finds in these windows, however far down. */
export const ofMatches = (
  target: Target,
  element: ElementMatcher,
  windows: ReadonlyArray<WindowTarget>,
  ms: number,
) => {
  const matcher = Matcher.compile(element)
  const fields = Arr.union(Paths.fields, matcher.needs.fields)
  const holdsMatch = ({ window }: Search.Container) => windows.some((target) => target.window === window.id)
  return once(
    target,
    (resolver, look) =>
      Effect.gen(function* () {
        const containers = (yield* resolver.containers(look, "every")).value.filter(holdsMatch)
        const picked: Array<Picked> = []
        let nextId = 1
        for (const container of containers) {
          const tree = yield* Search.read(resolver.reader, look, container, { fields })
          if (tree.root === undefined) continue
          const found = new Set(Matcher.search(matcher, tree, container.root !== undefined).value)
          const rows = Listing.rows(tree.root, nextId)
          nextId += rows.length
          picked.push(
            ...pick(container.window, tree.root, rows.filter((row) => found.has(row.element)).slice(0, mostUnscoped)),
          )
        }
        const full = yield* Search.inFull(resolver.reader, look, picked)
        const listed = yield* snapshot(
          resolver.scopeSource,
          picked.map((row, index) => ({ ...row, ...full[index] })),
        )
        return { listed, ...(yield* screenshot(picked[0]?.window ?? containers[0]?.window)) }
      }),
    Math.max(1, ms - captureMs, ms / 2),
  )
}

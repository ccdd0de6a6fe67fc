import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Matcher from "../match/Matcher.js"
import { Desktop, type Element, type Gap, type WindowFacts } from "../port/index.js"
import type { ElementMatcher, Place } from "../request/Arguments.js"
import { noted } from "../request/Note.js"
import type * as ReadRequests from "../request/ReadRequests.js"
import type { Answer, InspectResult, ListedElement, WindowTarget } from "../request/Results.js"
import * as Paths from "../sight/Paths.js"
import * as Search from "../sight/Search.js"
import * as Shapes from "../sight/Shapes.js"
import * as Snapshots from "../sight/Snapshots.js"
import * as Views from "../sight/Views.js"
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

const snapshot = (base: Snapshots.Locator | undefined, picked: ReadonlyArray<Picked>) => {
  const entry = ({ id, path, window }: Picked) => [id, { target: Shapes.target(window), base, path }] as const
  const listed = ({ depth, element, id, window }: Picked): ListedElement => ({
    id,
    depth,
    ...Shapes.element(window, element),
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
    const { gaps, value } = yield* (yield* Desktop).capture(window, captureMs)
    return value ? { image: value } : { note: `There is no screenshot: ${gaps[0]?.detail ?? "it could not be taken"}.` }
  })

/** Lists a window or a scope, with ids to act on. */
export const ofView = ({ locator, root, window, ...view }: Views.View, wantsPicture = true) =>
  Effect.gen(function* () {
    const worth = (root === undefined ? [] : Listing.rows(root)).filter(({ isWorthListing }) => isWorthListing)
    const rows = locator === undefined ? worth.slice(0, mostUnscoped) : worth
    const detail = `only the first ${rows.length} of ${worth.length} elements are listed; give a scope to see the rest`
    const cut: ReadonlyArray<Gap> = rows.length < worth.length ? [{ reason: "truncated_count", detail }] : []
    const { gaps, note } = caveats([...view.gaps, ...cut])

    const listed = yield* snapshot(locator, window && root ? pick(window, root, rows) : [])
    const picture = yield* screenshot(wantsPicture ? window : undefined)
    const target = window === undefined ? null : Shapes.target(window)
    const result = { ...listed, target, gaps, ...noted(note, picture.note) }
    return { result, image: picture.image } satisfies Answer<InspectResult>
  })

export const ofPlace = ({ screenshot: wantsPicture, ...place }: typeof ReadRequests.Inspect.Type) =>
  once(place, (sight, look) =>
    sight.areas(look, "one").pipe(
      Effect.flatMap(required),
      Effect.flatMap((areas) => Views.read(sight, look, areas)),
      Effect.flatMap((view) => ofView(view, wantsPicture)),
    ),
  )

/** Lists just what a matcher finds in these windows, however far down. */
export const ofMatches = (place: Place, element: ElementMatcher, windows: ReadonlyArray<WindowTarget>, ms: number) => {
  const matcher = Matcher.compile(element)
  const fields = Arr.union(Paths.fields, matcher.needs.fields)
  const holdsMatch = ({ window }: Search.Area) => windows.some((target) => target.window === window.id)
  return once(
    place,
    (sight, look) =>
      Effect.gen(function* () {
        const areas = (yield* sight.areas(look, "every")).value.filter(holdsMatch)
        const picked: Array<Picked> = []
        let nextId = 1
        for (const area of areas) {
          const tree = yield* Search.read(sight.reader, look, area, { fields })
          if (tree.root === undefined) continue
          const found = new Set(Matcher.search(matcher, tree, area.root !== undefined).value)
          const rows = Listing.rows(tree.root, nextId)
          nextId += rows.length
          picked.push(
            ...pick(area.window, tree.root, rows.filter((row) => found.has(row.element)).slice(0, mostUnscoped)),
          )
        }
        const full = yield* Search.inFull(sight.reader, look, picked)
        const listed = yield* snapshot(
          sight.locator,
          picked.map((row, index) => ({ ...row, ...full[index] })),
        )
        return { listed, ...(yield* screenshot(picked[0]?.window ?? areas[0]?.window)) }
      }),
    Math.max(1, ms - captureMs),
  )
}

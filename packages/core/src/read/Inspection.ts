import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Paths from "../locate/Paths.js"
import * as Search from "../locate/Search.js"
import * as Snapshots from "../locate/Snapshots.js"
import * as ToResult from "../locate/ToResult.js"
import * as Views from "../locate/Views.js"
import * as Matcher from "../match/Matcher.js"
import * as Screenshot from "../pixels/Screenshot.js"
import type { Element, WindowFacts } from "../port/index.js"
import type { ElementSelector, Target } from "../request/Arguments.js"
import { noted } from "../request/Note.js"
import type * as ReadRequests from "../request/ReadRequests.js"
import type { Answer, InspectResult, ListedElement, WindowTarget } from "../request/Results.js"
import * as Limits from "../wait/Limits.js"
import * as Baseline from "./Baseline.js"
import * as Listing from "./Listing.js"
import { caveats, once, required } from "./Once.js"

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

const snapshot = (base: Snapshots.ScopeSource | undefined, picked: ReadonlyArray<Picked>, whole?: Snapshots.Whole) => {
  const entry = ({ id, path, window }: Picked) => [id, { target: ToResult.target(window), base, path }] as const
  return picked.length === 0 ? Effect.succeed(null) : Snapshots.save(new Map(picked.map(entry)), whole)
}

const listed = ({ depth, element, id, window }: Picked): ListedElement => ({
  id,
  depth,
  ...ToResult.element(window, element),
})

const wholeOf = ({ open, reading, target }: Views.View, window: WindowFacts, rows: ReadonlyArray<Listing.Row>) => ({
  refs: rows.map(({ element }) => element.ref),
  baseline: () => {
    const numbering = Baseline.numbering(rows.toReversed().map(({ element, id }) => [element.ref, id]))
    return Baseline.of(Baseline.homeOf(target, window), reading, open, numbering)
  },
})

/** Takes a snapshot of a window or a scope, and gives the rows that are worth listing, with ids to act on. */
export const ofView = (view: Views.View, style: Listing.Style, wantsPicture = true) =>
  Effect.gen(function* () {
    const { root, scopeSource, window } = view
    const all = root === undefined ? [] : Listing.rows(root, style)
    const worth = all.filter(({ isWorthListing }) => isWorthListing)
    const { gaps: cut, value } = Listing.capped(worth, "elements", scopeSource !== undefined)
    const { gaps, note } = caveats([...view.gaps, ...cut])

    const rows = window && root ? pick(window, root, value) : []
    const snapshot_id = yield* snapshot(scopeSource, rows, window && wholeOf(view, window, all))
    const picture = yield* Screenshot.ofWindow(wantsPicture ? window : undefined)
    const target = window === undefined ? null : ToResult.target(window)
    return { snapshot_id, rows, about: { target, gaps, ...noted(note, picture.note) }, image: picture.image }
  })

export const take = (target: Target, style: Listing.Style, wantsPicture?: boolean) =>
  Effect.flatMap(Limits.InspectionTime, (ms) =>
    once(
      target,
      (resolver, look) =>
        resolver.containers(look, "one").pipe(
          Effect.flatMap(required),
          Effect.flatMap((containers) => Views.read(resolver, look, containers, Listing.fieldsFor(style))),
          Effect.flatMap((view) => ofView(view, style, wantsPicture)),
        ),
      ms,
    ),
  )

export const ofTarget = ({ screenshot: wantsPicture, ...target }: typeof ReadRequests.Inspect.Type) =>
  Effect.map(
    take(target, "full", wantsPicture),
    ({ about, image, rows, snapshot_id }): Answer<InspectResult> => ({
      result: { snapshot_id, elements: rows.map(listed), ...about },
      image,
    }),
  )

/** Lists just what a matcher finds in these windows, however far down. */
export const ofMatches = (
  target: Target,
  element: ElementSelector,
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
          const rows = Listing.rows(tree.root, "full", nextId)
          nextId += rows.length
          picked.push(
            ...pick(
              container.window,
              tree.root,
              rows.filter((row) => found.has(row.element)).slice(0, Listing.mostUnscoped),
            ),
          )
        }
        const full = yield* Search.inFull(resolver.reader, look, picked)
        const rows = picked.map((row, index) => ({ ...row, ...full[index] }))
        const snapshot_id = yield* snapshot(resolver.scopeSource, rows)
        const picture = yield* Screenshot.ofWindow(picked[0]?.window ?? containers[0]?.window)
        return { listed: { snapshot_id, elements: rows.map(listed) }, ...picture }
      }),
    Math.max(1, ms - Screenshot.captureMs, ms / 2),
  )
}

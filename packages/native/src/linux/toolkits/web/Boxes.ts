import { type Bounds, Box } from "deskwait/port"

export const bottom = ({ height, y }: Bounds) => y + height

export const right = ({ width, x }: Bounds) => x + width

/** How many pixels of height two boxes share. A negative number is the distance between them. */
export const verticalOverlap = (a: Bounds, b: Bounds) => Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y)

export const horizontalOverlap = (a: Bounds, b: Bounds) => Math.min(right(a), right(b)) - Math.max(a.x, b.x)

/** Engines round boxes outwards, so neighbours can share a pixel or two. */
export const roundingPx = 2

/** The part that two boxes have in common, if that is more than a matter of rounding. */
export const common = (a: Bounds, b: Bounds): Bounds | undefined => {
  const shared = Box.overlap(a, b)
  return shared && Math.min(shared.width, shared.height) > roundingPx ? shared : undefined
}

/** Up to this many items are all measured. */
const few = 48

/**
 * Measures the items of a long list that may matter, in a number of calls that grows with the square root of its
 * length. It first measures samples at even steps, and then all items of each stretch between two samples that
 * `mayMatter` accepts.
 */
export const sample = async <A>(
  items: ReadonlyArray<A>,
  measure: (item: A) => Promise<Bounds | undefined>,
  mayMatter: (stretch: Stretch<A>, all: ReadonlyArray<Stretch<A>>) => boolean,
) => {
  const step = items.length <= few ? 1 : Math.ceil(Math.sqrt(items.length))
  const measured = (item: A) => measure(item).then((box) => ({ item, box }))
  const indexes = [...items.keys()].filter((index) => index % step === 0 || index === items.length - 1)
  const samples = await Promise.all(indexes.map((index) => measured(items[index] as A)))
  const stretches = samples.map(({ box }, at) => ({
    from: box,
    to: samples[at + 1]?.box,
    between: items.slice((indexes[at] ?? 0) + 1, indexes[at + 1] ?? 0),
  }))
  const filled = stretches.map((stretch) =>
    stretch.between.length > 0 && mayMatter(stretch, stretches) ? Promise.all(stretch.between.map(measured)) : [],
  )
  const inserts = await Promise.all(filled)
  return {
    measured: samples.flatMap((each, at) => [each, ...(inserts[at] ?? [])]),
    skipped: stretches.filter((stretch, at) => stretch.between.length > 0 && inserts[at]?.length === 0),
  }
}

/** The items between two that were measured, with the boxes of those two. */
export interface Stretch<A> {
  readonly from: Bounds | undefined
  readonly to: Bounds | undefined
  readonly between: ReadonlyArray<A>
}

/** Cuts a result to the length that agents' clients pass on, and keeps the rest for `desktop_more`. */
import { randomBytes } from "node:crypto"
import { DesktopError, type Gap } from "deskwait/port"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"

const mostCharacters = 32_000

/**
 * This is less than the limit, to leave room for what is added after the cut: `more`, the gap about the cut, and
 * `scale`.
 */
const pageCharacters = mostCharacters - 1_500
const mostKept = 32
/**
 * A workflow's last step says how it ended, so long steps are shortened to about this length before any step is dropped
 * from the end.
 */
const thinStep = 1_000

type Result = Readonly<Record<string, unknown>>

const lengthOf = (value: unknown) => JSON.stringify(value)?.length ?? 0

const longestKey = (holder: object) =>
  Object.entries(holder)
    .map(([key, value]) => ({ key, length: lengthOf(value) }))
    .reduce((longest, each) => (each.length > longest.length ? each : longest))

/**
 * The length of the longest start of a text that takes at most `room` characters as JSON. It ends after a whole line
 * where it can.
 */
const fittingText = (text: string, room: number) => {
  let [end, used] = [0, 2]
  for (const character of text) {
    used += lengthOf(character) - 2
    if (used > room) break
    end += character.length
  }
  const afterLine = text.lastIndexOf("\n", end - 1) + 1
  return end > 0 && afterLine > end / 2 ? afterLine : end
}

/** How many items fit in `room` as JSON. It is at least one, so that each call to `desktop_more` makes progress. */
const fittingItems = (items: ReadonlyArray<unknown>, room: number) => {
  let used = 1
  const overflowing = items.findIndex((item) => {
    used += lengthOf(item) + 1
    return used > room
  })
  return Math.max(1, overflowing)
}

interface Cut {
  readonly kept: unknown
  readonly path: ReadonlyArray<string>
  readonly rest: string | ReadonlyArray<unknown>
}

/** Takes up to `excess` characters off the end of the longest text or list in a value. */
const cut = (value: unknown, excess: number, path: ReadonlyArray<string>): Cut => {
  const room = lengthOf(value) - excess
  const split = (whole: Cut["rest"], at: number) => ({ kept: whole.slice(0, at), path, rest: whole.slice(at) })
  if (typeof value === "string") return split(value, fittingText(value, room))
  const holder = value as Result
  const { key, length } = longestKey(holder)
  const isList = Array.isArray(value)
  if (isList && value.length > 1 && (path.at(-1) !== "steps" || length <= thinStep))
    return split(value, fittingItems(value, room))
  const inner = cut(holder[key], excess, [...path, key])
  return { ...inner, kept: isList ? value.with(Number(key), inner.kept) : { ...holder, [key]: inner.kept } }
}

/**
 * Cuts a result until it fits. `rest` has the pieces that were taken off, each under the dotted path of the field that
 * it continues.
 */
const onePage = (result: Result) => {
  let page = result
  const rest: Record<string, Cut["rest"]> = {}
  // The paths are listed in `more`, so they count too.
  const excess = () => lengthOf(page) + lengthOf(Object.keys(rest)) - pageCharacters
  while (excess() > 0) {
    const piece = cut(page, excess(), [])
    const path = piece.path.join(".")
    page = piece.kept as Result
    const later = rest[path] ?? []
    rest[path] = typeof piece.rest === "string" ? piece.rest + String(later) : [...piece.rest, ...later]
  }
  return { page, rest }
}

const expired = new DesktopError({
  reason: "invalid_request",
  message: `\`cursor\` must be the \`more.cursor\` of one of the last ${mostKept} results that were cut. Make the first call again.`,
})

/** One server's store of what its results left out. */
export const make = () => {
  const kept = new Map<string, Result>()

  /** Gives the first page of a result, with its gaps at the start, and keeps whatever had to be cut. */
  const first = ({ gaps, ...others }: Result): Result => {
    const { page, rest } = onePage({ ...(gaps !== undefined && { gaps }), ...others })
    const cutFields = Object.keys(rest)
    if (cutFields.length === 0) return page

    const cursor = randomBytes(6).toString("hex")
    kept.set(cursor, { gaps: [], ...rest })
    for (const old of [...kept.keys()].slice(0, -mostKept)) kept.delete(old)
    const note = `This result was cut to fit. Call desktop_more with the cursor "${cursor}" for the rest.`
    const isText = Object.values(rest).every(Predicate.isString)
    const gap: Gap = { reason: isText ? "truncated_text" : "truncated_count", detail: note }
    // A read gets a gap for the cut, so that what was cut is not taken to be absent. A result with a `status` gets
    // none, because there a gap would mean that the verdict is in doubt.
    const ahead = Array.isArray(page.gaps) && { gaps: "status" in page ? page.gaps : [...page.gaps, gap] }
    const { gaps: _, ...body } = page
    return { ...ahead, more: { cursor, cut: cutFields, note }, ...body }
  }

  /** Gives what was cut from the page with this cursor, which may have to be cut again. */
  const rest = (args: unknown) =>
    Either.fromNullable(kept.get(Predicate.hasProperty(args, "cursor") ? String(args.cursor) : ""), () => expired)

  return { first, rest }
}

export type Pages = ReturnType<typeof make>

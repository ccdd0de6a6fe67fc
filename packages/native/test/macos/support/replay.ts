/** Runs the live checks again, with a recording of `doctor --live --record` in place of the helper. */
import { isDeepStrictEqual } from "node:util"
import type { Check } from "deskwait/system"
import * as Effect from "effect/Effect"
import { textEdit } from "../../../../cli/src/doctor/editors.mjs"
import * as LiveCheck from "../../../../cli/src/doctor/LiveCheck.js"
import { inputs, type TreeQuery, version } from "../../../src/macos/Protocol.js"
import { line, scripted } from "./scripted.js"

interface Request {
  readonly op: string
  readonly name?: string
  readonly names?: ReadonlyArray<string>
  readonly ref?: string
  readonly isWanted?: boolean
  readonly query?: TreeQuery
}

interface Exchange {
  readonly request: Request
  ok?: object
  readonly fault?: object
}

export interface Recording {
  readonly helper: number
  readonly document: string
  readonly checks: ReadonlyArray<Pick<Check, "name" | "ok">>
  exchanges: ReadonlyArray<Exchange>
}

/** These have no bearing on what the checks find. */
const routine: Record<string, object> = { pulse: { longestCallMs: 0 }, watch: {}, unwatch: {}, retain: {}, release: {} }

const subjectOf = ({ isWanted, name, names, op, query, ref }: Request) =>
  JSON.stringify([op, name, names, ref, isWanted, query?.window, query?.root, query?.rootOnly, query?.closedMenus])

/** Whether the recorded read has all that is now asked for, so that a change in what the layer asks spoils no recording. */
const covers = ({ query: had }: Request, { query: wanted }: Request) => {
  const includes = (all: ReadonlyArray<string>, some: ReadonlyArray<string>) => some.every((each) => all.includes(each))
  if (had === undefined || wanted === undefined) return true
  const hasRoles = had.sought === undefined || (wanted.sought !== undefined && includes(had.sought, wanted.sought))
  return hasRoles && includes(had.attributes, wanted.attributes)
}

/**
 * How often a wait looks depends on timing, so requests can't be matched one for one. The inputs cut the recording into
 * periods. Within one, a read gets the replies of its kind in their order, and then the last of them again.
 */
const player = (exchanges: ReadonlyArray<Exchange>) => {
  const periods: Array<Array<Exchange>> = [[]]
  for (const exchange of exchanges) {
    if (inputs.includes(exchange.request.op)) periods.push([])
    periods.at(-1)?.push(exchange)
  }
  const played = new Set<Exchange>()
  let now = 0

  return (request: Request) => {
    const isAlike = (each: Exchange) => subjectOf(each.request) === subjectOf(request)
    if (inputs.includes(request.op)) {
      const next = periods.findIndex(([input], index) => index > now && input !== undefined && isAlike(input))
      now = Math.max(now, next)
      return periods[next]?.[0]
    }
    const tests = [
      (each: Exchange) => isAlike(each) && isDeepStrictEqual(each.request.query, request.query),
      (each: Exchange) => isAlike(each) && covers(each.request, request),
    ]
    const firstFound = (among: ReadonlyArray<Exchange>) =>
      tests.map((test) => among.filter(test)).find(({ length }) => length > 0)
    const own = firstFound(periods[now] ?? [])
    const reply =
      own?.find((each) => !played.has(each)) ??
      own?.at(-1) ??
      periods
        .slice(0, now)
        .flat()
        .findLast((each) => tests.some((test) => test(each))) ??
      firstFound(periods.slice(now).flat())?.[0]
    if (own !== undefined && reply !== undefined) played.add(reply)
    return reply
  }
}

/** Nothing is started or signalled: the recorded pid is some other process here. */
export const replay = async ({ document, exchanges, helper }: Recording) => {
  if (helper !== version) throw new Error(`The recording is of helper version ${helper}. Convert it to ${version}.`)
  const play = player(exchanges)
  let isLaunched = false
  const layer = scripted(({ id, ...request }) => {
    if (request.op === "cancel") return []
    const isEarly = !isLaunched && ["apps", "processes"].includes(request.op)
    const { fault, ok } = isEarly
      ? { ok: [] }
      : request.op in routine
        ? { ok: routine[request.op] }
        : (play(request) ?? {})
    return [line(ok ? { id, ok } : { id, fault: fault ?? { reason: "failed" } })]
  })
  const launch = Effect.sync(() => {
    isLaunched = true
  })
  const scratch = { editor: textEdit, name: document, launch, own: () => {}, disown: () => {} }
  const checking = LiveCheck.run(scratch, () => Effect.void)
  return (await Effect.runPromise(Effect.provide(checking, layer))).checks
}

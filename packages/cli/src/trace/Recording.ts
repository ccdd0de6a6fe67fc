/** What happened in one command, gathered from core's reports as it runs. Times are from its start, in milliseconds. */
import type { Gap } from "deskwait/port"
import {
  type Evidence,
  type Looked,
  type NearMiss,
  type Observation,
  Plan,
  type ProgressEvent,
  type StepResult,
  type WindowTarget,
} from "deskwait/tools"

type Verdict = Looked["verdict"]["_tag"]

/** Consecutive looks that saw the same thing. */
export interface LookRun {
  readonly verdict: Verdict
  readonly line: string
  readonly at: number
  count: number
}

/** A step as the page names it. */
export interface Heading {
  readonly label: string
  readonly round?: number | undefined
  readonly name?: string | undefined
  readonly title: string
  readonly line?: number | undefined
  readonly if?: string | undefined
}

export type Request = Readonly<Record<string, unknown>>

export interface Entry extends Heading {
  /** A step that ran and has no `result` was interrupted, or met an error that ended the whole command. */
  readonly stage: "ran" | "skipped" | "not reached"
  readonly requests: ReadonlyArray<Request>
  readonly beganAt: number
  endedAt?: number
  /** What each of its waits was for. */
  readonly awaited: Array<string>
  readonly runs: Array<LookRun>
  readonly ticks: Array<{ readonly verdict: Verdict; readonly at: number }>
  lookCount: number
  lastLook?: { readonly gaps: ReadonlyArray<Gap>; readonly nearMisses: ReadonlyArray<NearMiss> }
  window?: WindowTarget | undefined
  result?: Omit<StepResult, "step">
  evidence?: Evidence.Evidence | undefined
}

const mostRuns = 60
const mostTicks = 300
/**
 * Only this many of the latest steps keep their windows. A repeat can run for thousands of steps, and the last ones
 * explain a failure.
 */
const mostWithEvidence = 100

const nearMissesIn = ({ branches = {}, near_misses = [] }: Observation): ReadonlyArray<NearMiss> => [
  ...near_misses,
  ...Object.values(branches).flatMap((branch) => nearMissesIn(branch as Observation)),
]

const headingOf = (step: Plan.Step, round?: number): Heading => {
  const { label, line, name } = step
  return { label, round, name, line, if: step.if, title: Plan.titleOf(step) }
}

export const make = () => {
  const startedAt = performance.now()
  const entries: Array<Entry> = []
  let planned: ReadonlyArray<Plan.Step> = []
  let pausedMs = 0
  let current: Entry | undefined

  const now = () => performance.now() - startedAt - pausedMs

  const entryOf = (
    heading: Heading,
    stage: Entry["stage"],
    requests: Entry["requests"] = [],
    beganAt = now(),
  ): Entry => ({
    ...heading,
    stage,
    requests,
    beganAt,
    awaited: [],
    runs: [],
    ticks: [],
    lookCount: 0,
  })

  const add = (entry: Entry) => {
    entries.push(entry)
    const old = entries.at(-mostWithEvidence - 1)
    if (old?.evidence)
      old.evidence = { windows: [], note: `Only the last ${mostWithEvidence} steps keep their windows.` }
    return entry
  }

  const begin = (heading: Heading, requests: Entry["requests"]) => {
    current = add(entryOf(heading, "ran", requests))
  }

  const end = (entry: Entry, result: Entry["result"], window: WindowTarget | undefined) => {
    current = Object.assign(entry, { result, endedAt: now(), window: window ?? entry.window })
  }

  const hear = (event: ProgressEvent) => {
    switch (event._tag) {
      case "Planned":
        planned = event.steps
        return
      case "StepBegan":
        return begin(headingOf(event.planned, event.round), event.requests)
      case "StepSkipped":
        return void add(entryOf(headingOf(event.planned, event.round), "skipped"))
      case "StepEnded": {
        // A repeat is reported only at its end, and so is a wait that failed before it could send its action.
        const hasBegun = current?.label === event.planned.label && current.result === undefined
        const heading = headingOf(event.planned, event.round)
        const entry = (hasBegun && current) || add(entryOf(heading, "ran", [], now() - event.step.elapsed_ms))
        return end(entry, event.step, event.window)
      }
      case "Waiting":
        return void current?.awaited.push(event.description)
      case "Looked":
        return
    }
  }

  const hearLook = ({ line, verdict: { _tag: verdict, gaps, seen } }: Looked) => {
    if (current === undefined) return
    const { runs, ticks } = current
    const [at, last] = [now(), runs.at(-1)]
    if (last?.line === line && last.verdict === verdict) last.count++
    else runs.push({ verdict, line, at, count: 1 })
    // When there are too many runs, the second is dropped, because the first shows how things began. Ticks are dropped
    // at a moving index, which thins them out over the whole step.
    if (runs.length > mostRuns) runs.splice(1, 1)
    if (ticks.push({ verdict, at }) > mostTicks) ticks.splice(1 + (current.lookCount % (mostTicks - 2)), 1)
    current.lookCount++
    current.window = seen.window ?? current.window
    const nearMisses = verdict === "Holds" ? [] : nearMissesIn(seen.observation)
    current.lastLook = { gaps: verdict === "Unknown" ? gaps.slice(0, 10) : [], nearMisses }
  }

  /** Every step, with those that the run never reached. */
  const all = (): ReadonlyArray<Entry> => {
    const reached = Math.max(0, ...entries.map(({ label }) => Number.parseInt(label, 10)))
    return [...entries, ...planned.slice(reached).map((step) => entryOf(headingOf(step), "not reached"))]
  }

  /** Leaves the time that the trace itself took out of the timeline. */
  const discount = (ms: number) => {
    pausedMs += ms
  }

  return { begin, end, hear, hearLook, all, now, discount, current: () => current }
}

export type Recording = ReturnType<typeof make>

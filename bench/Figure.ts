import type { ContenderName } from "./Contender.js"

export type Samples = ReadonlyArray<number>
export type Results = { readonly deskwait: Samples } & Partial<Record<ContenderName, Samples>>

/** A bound on deskwait's median. */
export interface Target {
  /** Where the limit comes from, unless it is a plain number. */
  readonly says?: string | undefined
  readonly limit: number
  readonly isExclusive?: boolean
}

/** One line of the report. */
export interface Figure {
  readonly work: string
  readonly unit: "ms" | "calls" | "bytes" | "MB" | ""
  readonly results: Results
  /** What no wait could go below, and what that is. */
  readonly floor: readonly [value: number, what: string]
  readonly targets: ReadonlyArray<Target>
}

const sorted = (samples: Samples) => samples.toSorted((a, b) => a - b)

export const median = (samples: Samples = []) => {
  if (samples.length === 0) throw new Error("There are no samples to take a median of")
  const [middle, values] = [(samples.length - 1) / 2, sorted(samples)]
  return ((values[Math.floor(middle)] as number) + (values[Math.ceil(middle)] as number)) / 2
}

/** By nearest rank, so with fewer than 20 samples it is the worst. */
export const p95 = (samples: Samples) => sorted(samples)[Math.ceil(samples.length * 0.95) - 1] as number

export const atMost = (limit: number, says?: string): Target => ({ says, limit })
export const under = (limit: number, says?: string): Target => ({ says, limit, isExclusive: true })

/** At most one part in `parts` of another contender's median. */
export const shareOf = (results: Results, other: "xa11y" | "backoff", parts: number) => {
  const whose = other === "xa11y" ? "xa11y" : "hints off"
  return atMost(median(results[other]) / parts, parts === 1 ? whose : `1/${parts} of ${whose}`)
}

export const isMet = ({ results }: Figure, { limit, isExclusive }: Target) =>
  isExclusive ? median(results.deskwait) < limit : median(results.deskwait) <= limit

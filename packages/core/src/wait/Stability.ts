import { isSame } from "./Sameness.js"

const samplePeriodMs = 100

/** One successful read. A failed one is no sample: it ends the run. */
export interface Sample {
  readonly fingerprint: unknown
  readonly startedAt: number
  readonly endedAt: number
}

/** Samples in a row with one fingerprint. */
export interface Run {
  readonly fingerprint: unknown
  /** The end of the first read. Time spent in that read, or in the latest, is not known to have been quiet. */
  readonly quietSince: number
  readonly quietMs: number
}

export const extend = (run: Run | undefined, { endedAt, fingerprint, startedAt }: Sample): Run =>
  run !== undefined && isSame(run.fingerprint, fingerprint)
    ? { ...run, quietMs: Math.max(0, startedAt - run.quietSince) }
    : { fingerprint, quietSince: endedAt, quietMs: 0 }

/** Adding and subtracting fractional milliseconds leaves a little noise. */
export const hasLasted = (run: Run, periodMs: number) => run.quietMs >= periodMs - 0.001

/** About every 100 ms, less often where reads are slow, and at the very moment that the period would be over. */
export const nextSampleAt = (run: Run | undefined, periodMs: number, now: number, costMs: number) => {
  const routine = now + Math.max(samplePeriodMs, costMs)
  const due = run === undefined ? Number.POSITIVE_INFINITY : run.quietSince + periodMs
  // A read that would still be running when the period ends would only delay the one that counts.
  return routine + costMs >= due ? due : routine
}

import { isSame } from "./Sameness.js"

const samplePeriodMs = 100

/** One successful read. After a failed read, the caller drops its run and starts a new one. */
export interface Sample {
  readonly fingerprint: unknown
  readonly startedAt: number
  readonly endedAt: number
}

/** Consecutive samples that have the same fingerprint. */
export interface Run {
  readonly fingerprint: unknown
  /**
   * When the first read ended. The quiet time runs from then to the start of the latest read, because something may
   * have changed during either of the two.
   */
  readonly quietSince: number
  readonly quietMs: number
}

export const extend = (run: Run | undefined, { endedAt, fingerprint, startedAt }: Sample): Run =>
  run !== undefined && isSame(run.fingerprint, fingerprint)
    ? { ...run, quietMs: Math.max(0, startedAt - run.quietSince) }
    : { fingerprint, quietSince: endedAt, quietMs: 0 }

/** Whether a run has been quiet for the period. The tolerance is for rounding errors in fractional milliseconds. */
export const hasLasted = (run: Run, periodMs: number) => run.quietMs >= periodMs - 0.001

/** When to sample next: in 100 ms, or later if reads are slow, but always at the moment that the period would end. */
export const nextSampleAt = (run: Run | undefined, periodMs: number, now: number, costMs: number) => {
  const routine = now + Math.max(samplePeriodMs, costMs)
  const due = run === undefined ? Number.POSITIVE_INFINITY : run.quietSince + periodMs
  // A read that would still be running when the period ends would only delay the one that counts.
  return routine + costMs >= due ? due : routine
}

/**
 * Tells when an app last did something of its own, by the CPU time of its main thread. An app can't change what it
 * shows without running, so this needs no event and no drawing, and costs the app nothing.
 */

/** An app takes less than this to tidy up after answering calls, and more to change and draw anything. */
const slightMs = 0.3
/** A change could well begin and end during a longer read, so such a read counts as the app's own doing. */
const longestExcusedMs = 100

export class Activity {
  private reads = 0
  private readsBeganAt = 0
  private usedMs: number | undefined
  private noticedAt = 0

  /** `cpuMs` gives undefined where the time is not known, and the app then always counts as active. */
  constructor(private readonly cpuMs: () => number | undefined) {}

  /** The latest time at which the app may have done something. */
  get lastAt() {
    if (this.reads > 0 ? this.isReadingLong : this.hasRun()) this.noticedAt = performance.now()
    return this.noticedAt
  }

  /** Runs a read of the app. The work of answering it is not counted, and so neither is a change that comes meanwhile. */
  async excusing<A>(read: () => Promise<A>) {
    if (this.reads++ === 0) {
      if (this.hasRun()) this.noticedAt = performance.now()
      this.readsBeganAt = performance.now()
    }
    try {
      return await read()
    } finally {
      if (this.isReadingLong) this.noticedAt = performance.now()
      if (--this.reads === 0) this.usedMs = this.cpuMs()
    }
  }

  private get isReadingLong() {
    return performance.now() - this.readsBeganAt > longestExcusedMs
  }

  /** Slight uses add up, until they count too. */
  private hasRun() {
    const usedMs = this.cpuMs()
    if (usedMs !== undefined && this.usedMs !== undefined && usedMs - this.usedMs < slightMs) return false
    this.usedMs = usedMs
    return true
  }
}

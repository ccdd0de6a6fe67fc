import type { Session } from "../../../Session.js"

/**
 * How long an unused device is kept. It is long enough for the next action in a series, and for reading what a hover
 * has opened.
 */
const idleMs = 30_000

/**
 * How long to wait after plugging a pointer in. If the seat had none before, apps get no events until they have heard
 * of it and asked for them.
 */
export const plugInMs = 300

/** A virtual device that is slow to plug in, so it is kept for a while after the action that needed it. */
export class Lingering<A extends { readonly isOpen: boolean }> {
  private readonly kept = new WeakMap<Session, { device: A; life: AbortController; timer?: NodeJS.Timeout }>()

  constructor(private readonly connect: (session: Session, life: AbortSignal) => Promise<A | string>) {}

  /**
   * Gives the device, or why there is none. The caller must call `rest` when it is done. If `interrupted` aborts while
   * the device is being plugged in, that is given up.
   */
  async take(session: Session, interrupted: AbortSignal) {
    const kept = this.kept.get(session)
    clearTimeout(kept?.timer)
    if (kept?.device.isOpen) return kept.device
    kept?.life.abort()
    const life = new AbortController()
    const unplug = () => life.abort()
    session.signal.addEventListener("abort", unplug, { signal: life.signal })
    interrupted.addEventListener("abort", unplug)
    let device: A | string | undefined
    try {
      device = await this.connect(session, life.signal)
      return device
    } finally {
      interrupted.removeEventListener("abort", unplug)
      if (typeof device === "object") this.kept.set(session, { device, life })
      else unplug()
    }
  }

  /** Starts the timer that unplugs the device, unless it is taken again first. */
  rest(session: Session) {
    const kept = this.kept.get(session)
    if (kept === undefined) return
    clearTimeout(kept.timer)
    kept.timer = setTimeout(() => kept.life.abort(), idleMs).unref()
  }
}

import type { Session } from "../../../Session.js"

/** Long enough for the next action of a job, and for what a hover opens to be read. */
const idleMs = 30_000

/** If a pointer is the seat's first, apps have to hear of it and ask for its events before they get any. */
export const plugInMs = 300

/** A virtual device that is slow to plug in, so it is kept for a while after the action that needed it. */
export class Lingering<A extends { readonly isOpen: boolean }> {
  private readonly kept = new WeakMap<Session, { device: A; life: AbortController; timer?: NodeJS.Timeout }>()

  constructor(private readonly connect: (session: Session, life: AbortSignal) => Promise<A | string>) {}

  /** The device, or why there is none. `rest` must follow. An interruption gives up on one that is being plugged in. */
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

  rest(session: Session) {
    const kept = this.kept.get(session)
    if (kept === undefined) return
    clearTimeout(kept.timer)
    kept.timer = setTimeout(() => kept.life.abort(), idleMs).unref()
  }
}

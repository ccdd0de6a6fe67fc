/** The processes that draw the pages embedded in an app. They announce their own changes, and the app does not. */
import type { Peer } from "../../atspi/Peer.js"
import * as Log from "../../io/Log.js"

/** A load is taken to have ended after this long. Its end is never announced if its frame is removed. */
const longestLoadMs = 30_000
const mostRemembered = 64

class WebProcesses {
  /** Their names on the bus. */
  private readonly names = new Set<string>()
  private readonly followers = new Set<(name: string) => Promise<unknown>>()
  /** When each began a load that has not ended. WebKit announces that, and no state shows it. */
  private readonly loadingSince = new Map<string, number>()

  meet(name: string) {
    if (this.names.has(name)) return
    if (this.names.size === mostRemembered) this.names.clear()
    this.names.add(name)
    for (const follower of this.followers) follower(name).catch(Log.ignoring("listening to a web process"))
  }

  /** Calls `follower` for each process that has been met, and for each that is met until the signal aborts. */
  async follow(signal: AbortSignal, follower: (name: string) => Promise<unknown>) {
    if (signal.aborted) return
    this.followers.add(follower)
    signal.addEventListener("abort", () => {
      this.followers.delete(follower)
      // With no follower left, the end of a load would go unheard, so the loads are forgotten.
      if (this.followers.size === 0) this.loadingSince.clear()
    })
    await Promise.all([...this.names].map(follower))
  }

  noteLoad(name: string, isLoading: boolean) {
    if (isLoading) this.loadingSince.set(name, performance.now())
    else this.loadingSince.delete(name)
  }

  isLoading(name: string) {
    return performance.now() - (this.loadingSince.get(name) ?? Number.NEGATIVE_INFINITY) < longestLoadMs
  }
}

const byApp = new WeakMap<Peer, WebProcesses>()

export const of = (app: Peer) => {
  const processes = byApp.get(app) ?? new WebProcesses()
  byApp.set(app, processes)
  return processes
}

/** The PNG that goes with a result. One that can't be taken is noted, and fails nothing. */
import * as Effect from "effect/Effect"
import * as Port from "../desktop/Port.js"
import type { Desktop, DesktopError, WindowFacts } from "../port/index.js"
import { once } from "../read/Once.js"
import { appOf, namesApp, type Target } from "../request/Arguments.js"
import type { WindowTarget } from "../request/Results.js"

export interface Screenshot {
  readonly image?: Uint8Array | undefined
  /** Why there is no image, or what is amiss with it. */
  readonly note?: string | undefined
}

export const captureMs = 3_000
const findMs = 1_000

const none = (why: string): Screenshot => ({ note: `There is no screenshot: ${why}.` })

export const ofWindow = (window: WindowFacts | undefined): Effect.Effect<Screenshot, DesktopError, Desktop> =>
  Effect.gen(function* () {
    if (window === undefined) return {}
    const { gaps, value } = yield* (yield* Port.desktop).capture(window, captureMs)
    const detail = gaps[0]?.detail
    if (value === undefined) return none(detail ?? "it could not be taken")
    return detail === undefined ? { image: value } : { image: value, note: `About the screenshot: ${detail}.` }
  })

/**
 * The window that a wait looked in, else one that the target names, else the app's front one: after a timeout on a
 * wrong title, that is the window that explains it. `why` says why there is none, if there is none.
 */
export const windowOf = (target: Target, lookedIn?: WindowTarget) => {
  const { title, title_contains, window } = target
  const app = namesApp(target) || lookedIn === undefined ? appOf(target) : { pid: lookedIn.pid }
  const listed = once({ ...app, title, title_contains, window }, (resolver, look) => resolver.windows(look), findMs)
  return Effect.map(listed, ({ all, gaps, seen, value }) => {
    const shown = [...value, ...all].find(({ isOnScreen }) => isOnScreen)
    const chosen = all.find(({ id }) => id === lookedIn?.window) ?? shown ?? all[0]
    return { chosen, all, why: gaps[0]?.detail ?? seen.summary }
  })
}

export const ofTarget = (target: Target, lookedIn?: WindowTarget): Effect.Effect<Screenshot, never, Desktop> =>
  windowOf(target, lookedIn).pipe(
    Effect.flatMap(({ chosen, why }) => (chosen ? ofWindow(chosen) : Effect.succeed(none(why)))),
    Effect.catchAll(({ message }) => Effect.succeed(none(message.replace(/\.$/, "")))),
  )

/** One look at the desktop. Each result lists its `gaps`: what the look could not see. */
import * as Effect from "effect/Effect"
import type { Desktop, DesktopError } from "./port/index.js"
import * as Contents from "./read/Contents.js"
import * as Inspection from "./read/Inspection.js"
import * as State from "./read/State.js"
import * as Arguments from "./request/Arguments.js"
import * as ReadRequests from "./request/ReadRequests.js"
import type * as Results from "./request/Results.js"
import { argumentsOf, check, type Target } from "./Target.js"

type Read<A> = Effect.Effect<A, DesktopError, Desktop>

/** `image` is a PNG of the window. */
type Pictured<A> = A & { readonly image?: Uint8Array | undefined }

const pictured = <A>({ image, result }: Results.Answer<A>): Pictured<A> => ({ ...result, image })

export const apps = (target: Target = {}): Read<Results.AppsResult> =>
  Effect.flatMap(check(ReadRequests.Windows, argumentsOf(target)), Contents.apps)

export const windows = (target: Target = {}): Read<Results.WindowsResult> =>
  Effect.flatMap(check(ReadRequests.Windows, argumentsOf(target)), Contents.windows)

export const dialogs = (target: Target): Read<Results.DialogsResult> =>
  Effect.flatMap(check(ReadRequests.Dialogs, argumentsOf(target)), Contents.dialogs)

export const text = (target: Target): Read<Results.TextResult> =>
  Effect.flatMap(check(Arguments.Target, argumentsOf(target)), Contents.text)

export const inspect = (
  target: Target,
  options: { readonly screenshot?: boolean | undefined } = {},
): Read<Pictured<Results.InspectResult>> =>
  check(ReadRequests.Inspect, { ...argumentsOf(target), ...options }).pipe(
    Effect.flatMap(Inspection.ofTarget),
    Effect.map(pictured),
  )

export const app = (target: Target) => ({
  /** The window as indented text. With `settleMs`, once it has been quiet that long, or after 5 s regardless. */
  getAXState: (
    options: { readonly settleMs?: number | undefined; readonly screenshot?: boolean | undefined } = {},
  ): Read<Pictured<Results.StateResult>> =>
    check(ReadRequests.State, {
      ...argumentsOf(target),
      settle_ms: options.settleMs,
      screenshot: options.screenshot,
    }).pipe(Effect.flatMap(State.state), Effect.map(pictured)),
})

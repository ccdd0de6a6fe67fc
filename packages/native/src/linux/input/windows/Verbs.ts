/** The actions whose target is a window or an app, and no element. They work on an app that publishes no tree too. */
import { type Action, AppOutput, DesktopError, type Outcome, type Sending, type WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import type { Apps } from "../../apps/Apps.js"
import { acting, type Deadline } from "../../io/Deadline.js"
import type { Session } from "../../Session.js"
import { toolkitOf } from "../../toolkits/index.js"
import type { FrameFinder } from "../../windows/FrameFinder.js"
import type { Windows } from "../../windows/Windows.js"
import * as Devices from "../devices/Devices.js"
import * as Open from "../open/Open.js"

export type Verb = Action<"ClickAt" | "Key" | "Focus" | "Close" | "Quit" | "Open" | "Run">

export interface Context {
  readonly session: Session
  readonly windows: Windows
  readonly apps: Apps
  readonly frameFinder: FrameFinder
}

/** An outcome, or what went wrong. */
type Result = Outcome | string

const outcomeOf = ({ hasLanded }: Devices.Devices): Outcome =>
  hasLanded ? {} : { unconfirmed: "the app has not shown that it read the input, and may be busy" }

/** Types and presses in a window that has the focus. `hasFocus` is asked until a key that may rightly move the focus. */
export const keys = async (
  devices: Devices.Devices,
  { chords, text }: Pick<Action<"Key">, "chords" | "text">,
  hasFocus?: () => Promise<boolean>,
): Promise<Result> => (await devices.keys(text, chords, hasFocus)) ?? outcomeOf(devices)

const clickAt = async (
  { apps, windows }: Context,
  devices: Devices.Devices,
  { button, clicks, point, window }: Action<"ClickAt">,
  deadline: Deadline,
): Promise<Result> => {
  // Raising the window may have moved it, so its bounds are read again.
  const { value } = await windows.list([apps.factsOf(window.pid)], deadline)
  const bounds = value.find(({ id }) => id === window.id)?.bounds
  if (bounds === undefined) return "the window has closed, so nothing was sent"
  if (bounds === null) return "this desktop does not tell where the window is, so nothing was sent; click an element"
  const onScreen = { x: bounds.x + point.x, y: bounds.y + point.y }
  return (await devices.click(onScreen, { button, clicks, inPopup: true })) ?? outcomeOf(devices)
}

const close = (session: Session, window: WindowFacts, deadline: Deadline) =>
  Devices.use({ session, window, deadline }, (devices) => devices.close())

/** Closes each window, so that the app can ask about unsaved work. A dialog is left for the caller to answer. */
const quit = async (session: Session, { windows }: Action<"Quit">, deadline: Deadline): Promise<Result> => {
  const main = windows.filter(({ dialog }) => dialog === undefined)
  const asked = main.length > 0 ? main : windows
  if (asked.length === 0) return "the app has no window to close, and is never killed, so nothing was sent"
  const problems: Array<string> = []
  for (const window of asked) {
    const problem = await close(session, window, deadline)
    if (problem !== undefined) problems.push(problem)
  }
  const [first] = problems
  if (first === undefined || problems.length === asked.length) return first ?? {}
  return { unconfirmed: `${problems.length} of its ${asked.length} windows were not asked to close` }
}

/**
 * How long to spend finding out an app's toolkit. No toolkit drops early input for longer, so after this long there is
 * no more need to hold input back.
 */
const identifyWithinMs = 250

const holdFor = async ({ frameFinder }: Context, window: WindowFacts, deadline: Deadline) => {
  const found = await frameFinder.recallOrFind(window, deadline.atMost(identifyWithinMs))
  return "peer" in found ? toolkitOf(found.peer).dropsEarlyInputMs : undefined
}

const onWindow = async (
  context: Context,
  action: Action<"ClickAt" | "Key" | "Focus">,
  devices: Devices.Devices,
  deadline: Deadline,
): Promise<Result> => {
  // A window is not brought forward for input that can't follow.
  const lack = action._tag === "Focus" ? undefined : await devices.lacks(action._tag === "Key" ? "keyboard" : "pointer")
  const problem = lack === undefined ? await devices.raise() : `${lack}, so nothing was sent`
  if (problem !== undefined || action._tag === "Focus") return problem ?? {}
  return action._tag === "Key" ? keys(devices, action) : clickAt(context, devices, action, deadline)
}

export const perform = (context: Context, action: Verb, { withinMs }: Sending): Effect.Effect<Outcome, DesktopError> =>
  Effect.gen(function* () {
    const { session } = context
    const outputFor = yield* AppOutput
    const result = yield* acting(withinMs, async (deadline): Promise<Result | undefined> => {
      switch (action._tag) {
        case "Open":
          return Open.open(action, { env: session.env, outputFor, deadline })
        case "Run":
          return Open.run(action, { env: session.env, outputFor, deadline })
        case "Close":
          return close(session, action.window, deadline)
        case "Quit":
          return quit(session, action, deadline)
        default: {
          const { window } = action
          const holdMs = action._tag === "Focus" ? undefined : await holdFor(context, window, deadline)
          return Devices.use({ session, window, deadline, holdMs }, (devices) =>
            onWindow(context, action, devices, deadline),
          )
        }
      }
    })
    if (typeof result !== "string") return result ?? {}
    return yield* new DesktopError({ reason: "action_failed", message: `The action failed: ${result}.` })
  })

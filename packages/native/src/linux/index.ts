/** The Desktop and Actions services for Linux: AT-SPI2 over D-Bus, and X11. */
import { Actions, Desktop } from "deskwait/port"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Diagnosis } from "../Diagnosis.js"
import * as Backend from "./Backend.js"
import * as Diagnose from "./Diagnose.js"
import { within } from "./io/Deadline.js"
import { Session } from "./Session.js"
import type { Env } from "./session/Env.js"

export interface Options {
  /** The variables that lead to the desktop; `process.env` by default. */
  readonly env?: Env | undefined
  /** With `false` nothing is listened to, and waits go by their Schedule alone. */
  readonly hints?: boolean | undefined
}

const diagnoseWithinMs = 5_000

const open = ({ env = process.env }: Options) =>
  Effect.acquireRelease(
    Effect.sync(() => new Session(env)),
    (session) => Effect.sync(() => session.close()),
  )

/** Connects when it is first used, and again after a fault. */
export const layer = (options: Options = {}): Layer.Layer<Desktop | Actions> =>
  Layer.scopedContext(
    Effect.map(open(options), (session) => {
      const { actions, desktop } = Backend.make(session, { hints: options.hints ?? true })
      return Context.make(Desktop, desktop).pipe(Context.add(Actions, actions))
    }),
  )

/** Checks the display and the bus, and gives the variables that lead to them. */
export const diagnose = (options: Options = {}): Effect.Effect<Diagnosis> =>
  Effect.scoped(
    Effect.flatMap(open(options), (session) =>
      within(diagnoseWithinMs, (deadline) => Diagnose.diagnose(session, deadline)),
    ),
  )

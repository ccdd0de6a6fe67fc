/** The Desktop and Actions services for Linux: AT-SPI2 over D-Bus, and X11. */
import { Actions, Desktop } from "deskwait/port"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Diagnosis } from "../Diagnosis.js"
import * as Backend from "./Backend.js"
import { type Deadline, within } from "./io/Deadline.js"
import { Session } from "./Session.js"
import type { Env } from "./session/Env.js"

export interface Options {
  /** The variables that lead to the desktop; `process.env` by default. */
  readonly env?: Env | undefined
  /** With `false` nothing is listened to, and waits go by their Schedule alone. */
  readonly hints?: boolean | undefined
}

const diagnoseWithinMs = 10_000

const open = ({ env = process.env }: Options) =>
  Effect.acquireRelease(
    Effect.sync(() => new Session(env)),
    (session) => Effect.sync(() => session.close()),
  )

/** The services for a Linux desktop. They connect when they are first used, and again after a connection is lost. */
export const layer = (options: Options = {}): Layer.Layer<Desktop | Actions> =>
  Layer.scopedContext(
    Effect.map(open(options), (session) => {
      const { actions, desktop } = Backend.make(session, { hints: options.hints ?? true })
      return Context.make(Desktop, desktop).pipe(Context.add(Actions, actions))
    }),
  )

const once = <A>(options: Options, ms: number, work: (session: Session, deadline: Deadline) => Promise<A>) =>
  Effect.scoped(Effect.flatMap(open(options), (session) => within(ms, (deadline) => work(session, deadline))))

/** Checks the display and the bus, and gives the variables that lead to them. */
export const diagnose = (options: Options = {}): Effect.Effect<Diagnosis> =>
  once(options, diagnoseWithinMs, async (session, deadline) => {
    const Diagnose = await import("./Diagnose.js")
    const grant = once(options, Number.POSITIVE_INFINITY, Diagnose.grant)
    return { ...(await Diagnose.diagnose(session, deadline)), grant }
  })

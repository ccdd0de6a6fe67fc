/** Notes, from outside core, when each action got its turn and when it last read its element. */
import { Actions, Desktop } from "deskwait/port"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { now } from "../support/clock.js"

export interface Times {
  turnAt?: number
  checkedAt?: number
  isSent?: boolean
}

/** Provided to each call, which fills it in. */
export class Stopwatch extends Context.Reference<Stopwatch>()("Stopwatch", { defaultValue: (): Times => ({}) }) {}

const note = (write: (times: Times) => void) => Effect.map(Stopwatch, write)

export const timed = Layer.map((services: Context.Context<Desktop | Actions>) => {
  const desktop = Context.get(services, Desktop)
  const { perform, turn = Effect.void } = Context.get(services, Actions)
  const tree: typeof desktop.tree = (window, query) =>
    note((times) => {
      if (query.root !== undefined && times.turnAt !== undefined && !times.isSent) times.checkedAt = now()
    }).pipe(Effect.zipRight(desktop.tree(window, query)))
  return Context.make(Desktop, { ...desktop, tree }).pipe(
    Context.add(Actions, {
      turn: Effect.zipRight(
        turn,
        note((times) => Object.assign(times, { turnAt: now(), checkedAt: now() })),
      ),
      perform: (action, sending) =>
        Effect.ensuring(
          perform(action, sending),
          note((times) => Object.assign(times, { isSent: true })),
        ),
    }),
  )
})

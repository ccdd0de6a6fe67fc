import { FileSystem } from "@effect/platform/FileSystem"
import type { Action, ActionsService, DesktopError, Outcome } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type { Helper } from "../Helper.js"
import * as Protocol from "../Protocol.js"
import * as Failures from "./Failures.js"
import * as Hand from "./Hand.js"
import * as Opening from "./Opening.js"
import * as Pointing from "./Pointing.js"
import * as Pressing from "./Pressing.js"
import * as Typing from "./Typing.js"

const inWindow = (
  hand: Hand.Hand,
  action: Extract<Action, { window: unknown }>,
): Effect.Effect<Outcome, DesktopError> => {
  switch (action._tag) {
    case "Click":
      return Pressing.click(hand, action)
    case "ClickAt":
      return Pointing.atPoint(hand, action)
    case "Type":
      return Typing.type(hand, action)
    case "Key":
      return Typing.key(hand, action)
    case "Select":
      return Pressing.select(hand, action)
    case "Scroll":
      return Pointing.scroll(hand, action)
    case "Reveal":
      return Pointing.reveal(hand, action)
    case "Hover":
      return Pointing.at(hand, action.element.ref, {})
    case "Focus":
      return Typing.focus(hand, action.element)
    case "ShowMenu":
      return Pressing.showMenu(hand, action)
    case "Close":
      return Pressing.close(hand)
  }
}

const lockMs = 4_000

export const make = (helper: Helper) =>
  Effect.map(FileSystem, (fs): ActionsService => {
    const lock = (isWanted: boolean) =>
      Effect.catchTag(helper.read(Protocol.turn({ isWanted }), lockMs), "Fault", () =>
        Failures.notSent("the lock that keeps two programs from acting at once could not be taken"),
      )
    return {
      // The release is registered before the lock is requested, because an interruption may come after the helper has
      // taken the lock and before its reply arrives.
      turn: Effect.addFinalizer(() => Effect.ignoreLogged(lock(false))).pipe(
        Effect.andThen(
          Effect.repeat(lock(true), { until: ({ isHeld }) => isHeld, schedule: Schedule.spaced("50 millis") }),
        ),
        Effect.asVoid,
      ),
      perform: (action, sending) => {
        if (action._tag === "Open") return Opening.open(helper, fs, action, sending.withinMs)
        if (action._tag === "Run") return Opening.run(action)
        if (action._tag !== "Quit") {
          return Effect.flatMap(Hand.make(helper, action.window, sending), (hand) => inWindow(hand, action))
        }
        return helper.act(Protocol.quit({ pid: action.app.pid }), sending.withinMs).pipe(
          Effect.catchTag("Fault", (fault) =>
            fault.reason === "unsupported"
              ? Failures.notSent("it is not an app that can be asked to quit")
              : Failures.ofFault(fault),
          ),
          Effect.as({}),
        )
      },
    }
  })

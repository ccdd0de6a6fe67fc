import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Port from "../desktop/Port.js"
import * as Snapshots from "../locate/Snapshots.js"
import * as ToResult from "../locate/ToResult.js"
import type { Actions, Desktop, DesktopError } from "../port/index.js"
import type { ActionRequest } from "../request/ActionRequest.js"
import { appOf, namesApp, type Target } from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import type { ActionResult, Answer, FoundElement } from "../request/Results.js"
import * as WaitRequest from "../request/WaitRequest.js"
import { runWait } from "../run/RunWait.js"
import * as Limits from "../wait/Limits.js"
import * as Locate from "./Locate.js"
import * as Typing from "./Typing.js"

/** An action's `expect`, on the action's app unless it names another. */
export const expectation = ({ expect }: ActionRequest, app: Target, timeoutMs: number) =>
  expect === undefined
    ? Either.right(undefined)
    : Either.mapLeft(
        WaitRequest.decode({ ...(namesApp(expect) ? {} : appOf(app)), ...expect }, timeoutMs),
        Decode.inside("`expect`"),
      )

export interface Prepared {
  readonly element: FoundElement
  /** Sends the action, once. */
  readonly send: Effect.Effect<Answer<ActionResult>, DesktopError, Desktop | Actions>
}

/** Checks the request and finds its element. Nothing is sent yet, so a wait can still be armed. */
export const prepare = (request: ActionRequest, known?: Locate.Known): Effect.Effect<Prepared, DesktopError, Desktop> =>
  Effect.gen(function* () {
    const { element, element_id = 0, snapshot = "", text, timeout_ms } = request
    const source =
      element === undefined ? (known ?? (yield* Snapshots.find(snapshot, element_id))) : { target: request, element }
    const expect = yield* expectation(request, source.target, yield* Limits.defaultTimeout)
    yield* Limits.refuseAboveCap(expect?.timeout_ms)
    let located = yield* "path" in source
      ? Locate.byId(source)
      : Locate.byMatcher(request, source.element, text === undefined, timeout_ms)

    const act = Effect.gen(function* () {
      const click = { _tag: "Click", ...located, button: "left", clicks: 1 } as const
      if (text === undefined) yield* (yield* Port.actions).perform(click, { withinMs: 5_000, recheck: Effect.void })
      else located = yield* Typing.type(located, text)
    }).pipe(Effect.withSpan(text === undefined ? "deskwait.click" : "deskwait.type", { captureStackTrace: false }))

    const send = Effect.gen(function* () {
      const waited = expect === undefined ? yield* Effect.as(act, undefined) : yield* runWait(expect, act)
      return {
        result: { element: ToResult.found(located), ...(waited && { expect: waited.result }) },
        image: waited?.image,
      }
    })
    return { element: ToResult.found(located), send }
  })

/** Finding the element and waiting for `expect` share the cap, so that the call ends before its client gives up. */
export const perform = (request: ActionRequest, known?: Locate.Known) =>
  Effect.flatMap(Limits.MaxTimeout, (cap) =>
    Effect.flatMap(prepare(request, known), ({ send }) => send).pipe(Limits.sharing(cap, { replacesDefault: false })),
  )

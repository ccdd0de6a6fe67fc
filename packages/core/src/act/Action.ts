/** An action from its request to its result: find, arm `expect`, send, and report. */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as ToResult from "../locate/ToResult.js"
import type { Element, WindowFacts } from "../port/index.js"
import * as State from "../read/State.js"
import type { ActionRequest } from "../request/ActionRequest.js"
import { appOf, namesApp, namesWindow, type Target } from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import { noted } from "../request/Note.js"
import type { ActionResult, ActResult, Answer } from "../request/Results.js"
import * as WaitRequest from "../request/WaitRequest.js"
import { runWait } from "../run/RunWait.js"
import * as Limits from "../wait/Limits.js"
import * as ReadBack from "./ReadBack.js"
import type { Known } from "./Recheck.js"
import type { Acting } from "./Subject.js"
import * as Verbs from "./Verbs.js"

/** An action's `expect`, on the action's app unless it names another. */
export const expectation = ({ expect }: Pick<ActionRequest, "expect">, app: Target, timeoutMs: number) =>
  expect === undefined
    ? Either.right(undefined)
    : Either.mapLeft(
        WaitRequest.decode({ ...(namesApp(expect) ? {} : appOf(app)), ...expect }, timeoutMs),
        Decode.inside("`expect`", "expect"),
      )

export interface Prepared {
  /** The window or app that the action is on. Undefined for `open`, whose result says what was started. */
  readonly target: Target | undefined
  /** Sends the action, once. */
  readonly send: Acting<Answer<ActResult>>
}

type Sent = Verbs.On & ReadBack.Done

/** A click at a point has no element but its window. */
const windowElement = ({ bounds, dialog, id, title }: WindowFacts): Element => {
  const role = dialog ? "dialog" : "window"
  return {
    ref: `window ${id}`,
    role,
    nativeRole: role,
    title,
    bounds: bounds ?? undefined,
    states: ["enabled"],
    children: [],
  }
}

const resultOf = ({ do: verb }: ActionRequest, sent: Sent): ActResult => {
  const { after, app, remark, target, unconfirmed, window } = sent
  // For `type`, the result's `element` is the element after the action, because callers read the new value from it.
  const element =
    verb === "type" ? (after ?? sent.element) : (sent.element ?? (verb === "click" && window && windowElement(window)))
  return {
    target,
    ...(app && { app: ToResult.app(app) }),
    ...(window && !element && { window: ToResult.window(window) }),
    ...(window && element && { element: ToResult.found({ window, element }) }),
    ...(window && after && { after: ToResult.found({ window, element: after }) }),
    confirmed: unconfirmed === undefined,
    ...noted(unconfirmed && `It was sent, but ${unconfirmed}. Look before sending it again.`, remark),
  }
}

/** The app as the request names it, which may cover several processes, or else the one that was found. */
const appFor = (request: ActionRequest, { target }: Verbs.On) => appOf(namesApp(request) ? request : target)

/** Replaces the dummy pid that a wait was checked with by the action's app, and its window if the wait names none. */
const retargeted = (wait: WaitRequest.WaitRequest, { window, ...app }: Target) => {
  const takesWindow = window !== undefined && "window" in WaitRequest.cases[wait.until] && !namesWindow(wait)
  return { ...wait, pid: undefined, ...app, ...(takesWindow && { window }) } as WaitRequest.WaitRequest
}

const sendAndExpect = (request: ActionRequest, { on, send }: Verbs.Ready, wait: WaitRequest.WaitRequest | undefined) =>
  Effect.gen(function* () {
    if (wait === undefined) return { sent: yield* send }
    const namesOwnApp = namesApp(request.expect ?? {})
    if (on === undefined && !namesOwnApp) {
      // An app that has not started can't be looked at before the action, so this wait is not armed.
      const sent = yield* send
      return { sent, waited: yield* runWait(retargeted(wait, sent.target)) }
    }
    const sendOnce = yield* Effect.cached(send)
    const waited = yield* runWait(
      on === undefined || namesOwnApp ? wait : retargeted(wait, appFor(request, on)),
      sendOnce,
    )
    return { sent: yield* sendOnce, waited }
  })

/**
 * Reads the window before the action, and gives a function that says afterwards what has changed. `open` has no window
 * beforehand, so its changes are the whole state of the new one.
 */
const tracking = (request: ActionRequest, on: Verbs.On | undefined) => {
  if (on === undefined)
    return Effect.succeed(({ target }: Sent) =>
      Effect.map(
        State.state({ ...target, settle_ms: WaitRequest.quietPeriod(), screenshot: false }),
        ({ result }) => result,
      ),
    )
  const { snapshot, web_accessibility } = request as Partial<ActionRequest<"click">>
  return Effect.promise(() => import("../read/Since.js")).pipe(
    Effect.flatMap((Since) => Since.track({ ...on.target, web_accessibility }, snapshot)),
    Effect.map((changes) => (_: Sent) => changes),
  )
}

/** Checks the request and finds its subject. Nothing is sent yet, so a wait can still be armed. */
export const prepare = (request: ActionRequest, known?: Known): Acting<Prepared> =>
  Effect.gen(function* () {
    // A mistake in `expect` must stop the action. The app may not be known yet, so it is checked with a dummy pid.
    const expect = yield* expectation(request, { pid: 1 }, yield* Limits.defaultTimeout)
    yield* Effect.forEach([request.timeout_ms, expect?.timeout_ms], Limits.refuseAboveCap)
    const ready = yield* Verbs.prepare(request, known)
    const { target, window } = ready.on ?? {}

    const send = Effect.gen(function* () {
      const traced = Effect.withSpan(ready.send, `deskwait.${request.do}`, { captureStackTrace: false })
      const changesIn = request.changes ? yield* tracking(request, ready.on) : undefined
      const { sent, waited } = yield* sendAndExpect(request, { ...ready, send: traced }, expect)
      const changes = changesIn && (yield* Effect.either(changesIn(sent)))
      // The element is read again, unless the action has read it back and nothing was waited for since. `type` always
      // keeps what it read back.
      const isOutdated = sent.after === undefined || (request.do !== "type" && (waited ?? changes) !== undefined)
      const { element: acted } = sent
      const after = isOutdated && window && acted ? yield* ReadBack.glance({ window, element: acted }) : sent.after
      const done = resultOf(request, { ...sent, after })
      const result = {
        ...done,
        // The action has been sent, so a read that fails now must not pass for its failure.
        ...(changes &&
          Either.match(changes, {
            onRight: (changes) => ({ changes }),
            onLeft: ({ message }) => noted(done.note, `What changed could not be read. ${message}`),
          })),
        ...(waited && { expect: waited.result }),
      }
      return { result, image: waited?.image }
    })
    return { target, send }
  })

/** Finding the element and waiting for `expect` share the cap, so that the call ends before its client gives up. */
export const perform = (request: ActionRequest, known?: Known): Acting<Answer<ActResult>> =>
  Effect.flatMap(Limits.MaxTimeout, (cap) =>
    Effect.flatMap(prepare(request, known), ({ send }) => send).pipe(Limits.sharing(cap, { replacesDefault: false })),
  )

/** `perform` for `click` and `type`, whose results always have an element. */
export const performOnElement = (request: ActionRequest<"click" | "type">) =>
  perform(request) as Acting<Answer<ActionResult>>

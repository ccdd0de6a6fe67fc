/** The steps that actions are made of, on one window and under one deadline. */
import type { DesktopError, ElementRef, Outcome, Sending, WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schedule from "effect/Schedule"
import { countdown, type Helper } from "../Helper.js"
import * as Protocol from "../Protocol.js"
import * as Failures from "./Failures.js"

/** The longest that one request may take, so that a hung app does not use up all the time of a long action. */
const longestCallMs = 4_000

/**
 * One way to do a step. It gives None if the element does not offer that way. Nothing was sent then, so another way can
 * be tried.
 */
export type Attempt = Effect.Effect<Option.Option<Outcome>, DesktopError>

/** Takes the first of these ways that the element offers, and `orElse` if it offers none. */
export const firstOf = (attempts: ReadonlyArray<Attempt>, orElse: Effect.Effect<Outcome, DesktopError>) =>
  attempts.reduceRight<Effect.Effect<Outcome, DesktopError>>(
    (rest, attempt) => Effect.flatMap(attempt, Option.match({ onNone: () => rest, onSome: Effect.succeed })),
    orElse,
  )

/**
 * Repeats a check for about a second and a half, and says whether it came true. An app takes a moment to show what it
 * was asked for.
 */
export const comesTrue = <E>(check: Effect.Effect<boolean, E>) =>
  Effect.repeat(check, {
    until: (isTrue) => isTrue,
    schedule: Schedule.passthrough(Schedule.intersect(Schedule.spaced("50 millis"), Schedule.recurs(30))),
  }) as Effect.Effect<boolean, E>

export const make = (helper: Helper, window: WindowFacts, { recheck, withinMs }: Sending) =>
  Effect.map(countdown(withinMs), (left) => {
    const { pid } = window
    const share = Effect.map(left, (ms) => Math.min(ms, longestCallMs))
    /** Addresses a request to an element, or with no ref to the window itself. */
    const on = (ref: ElementRef | undefined) => ({ pid, window: window.id, ref })

    const ask = <A>(request: Protocol.Request<A>) =>
      Effect.flatMap(share, (ms) => helper.read(request, ms)).pipe(
        Effect.catchTag("Fault", (fault) => Failures.notSent(Failures.explain(fault))),
      )

    const send = (request: Protocol.Request<Protocol.Receipt>) =>
      Effect.gen(function* () {
        const ms = yield* share
        if (ms === 0) return yield* new Protocol.Fault({ reason: "deadline" })
        return yield* Failures.ofReceipt(yield* helper.act(request, ms))
      })

    const attempt = (request: Protocol.Request<Protocol.Receipt>): Attempt =>
      Effect.catchTag(Effect.asSome(send(request)), "Fault", (fault) =>
        fault.reason === "unsupported" ? Effect.succeedNone : Failures.ofFault(fault),
      )

    const describe = (ref: ElementRef | undefined, ...names: ReadonlyArray<string>) =>
      ask(Protocol.describe({ ...on(ref), names }))
    const perform = (ref: ElementRef | undefined, name: string) => attempt(Protocol.perform({ ...on(ref), name }))
    const write = (ref: ElementRef | undefined, name: string, value: Protocol.Value) =>
      attempt(Protocol.write({ ...on(ref), name, value }))

    const isInFront = Effect.map(ask(Protocol.front(on(undefined))), ({ isInFront }) => isInFront)
    const yes = { flag: true }

    /**
     * Brings the window forward, and says whether it came. That takes time, so afterwards `recheck` makes sure that the
     * element is still the one that was asked for.
     */
    const tryForward = Effect.gen(function* () {
      if (!window.isMinimized && (yield* isInFront)) return true
      const steps = [
        ...(window.isMinimized ? [write(undefined, "AXMinimized", { flag: false })] : []),
        write(undefined, "AXMain", yes),
        perform(undefined, "AXRaise"),
        attempt(Protocol.write({ pid, name: "AXFrontmost", value: yes })),
      ]
      // A window may refuse any one of these and come forward all the same.
      yield* Effect.forEach(steps, Effect.ignoreLogged)
      return yield* Effect.zipLeft(comesTrue(isInFront), recheck)
    })
    const forward = Effect.filterOrFail(tryForward, Boolean, () =>
      Failures.notSent("the window did not come forward, so another app or a dialog may be holding the focus"),
    )

    return { window, left, recheck, on, ask, send, describe, perform, write, tryForward, forward, helper }
  })

export type Hand = Effect.Effect.Success<ReturnType<typeof make>>

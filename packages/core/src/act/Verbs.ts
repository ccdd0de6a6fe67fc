/** What each verb finds, what it sends, and how it is confirmed. */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Search from "../locate/Search.js"
import * as Snapshots from "../locate/Snapshots.js"
import * as ToResult from "../locate/ToResult.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import type { AppFacts, Element, Outcome, Role, WindowFacts } from "../port/index.js"
import type { ActionRequest, Verb } from "../request/ActionRequest.js"
import type { Target } from "../request/Arguments.js"
import * as Chords from "../request/Chords.js"
import * as Decode from "../request/Decode.js"
import * as Apps from "../until/Apps.js"
import * as Windows from "../until/Windows.js"
import * as Secrets from "../wait/Secrets.js"
import * as Leaving from "./Leaving.js"
import * as Locate from "./Locate.js"
import * as Opening from "./Opening.js"
import * as ReadBack from "./ReadBack.js"
import type { Known } from "./Recheck.js"
import * as Refusal from "./Refusal.js"
import * as Subject from "./Subject.js"
import * as Turn from "./Turn.js"
import * as Typing from "./Typing.js"

/** The app, window or element that an action is aimed at. */
export interface On {
  readonly target: Target
  readonly app?: AppFacts | undefined
  readonly window?: WindowFacts | undefined
  readonly element?: Element | undefined
}

/** An action whose subject has been found. Nothing has been sent yet. */
export interface Ready {
  /** Undefined for `open`, whose app is known only afterwards. */
  readonly on: On | undefined
  readonly send: Subject.Acting<On & ReadBack.Done>
}

type Prepare<V extends Verb> = (request: ActionRequest<V>, known: Known | undefined) => Subject.Acting<Ready>

type AtElement = Omit<ActionRequest<"select">, "do">
type AtWindow = Subject.Rechecks & { readonly window: WindowFacts; readonly element?: Element }

const shown = { isEnabled: true, mayBeInMenu: false }
const choosable = { isEnabled: true, mayBeInMenu: true }
const anyShown = { isEnabled: false, mayBeInMenu: false }

const ready = <Found extends { readonly window: WindowFacts; readonly element?: Element }>(
  { found, reach }: Subject.Subject<Found>,
  act: (at: Found & Subject.Rechecks) => Subject.Acting<ReadBack.Done>,
): Ready => {
  const on = ({ element, window }: Found): On => ({ target: ToResult.target(window), window, element })
  return { on: on(found), send: reach((at) => Effect.map(act(at), (done) => ({ ...on(at), ...done }))) }
}

const onElement = (
  request: AtElement,
  known: Known | undefined,
  needs: Locate.Needs,
  act: (at: Subject.Reached) => Subject.Acting<ReadBack.Done>,
) =>
  Effect.gen(function* () {
    const { element, element_id = 0, snapshot = "", timeout_ms } = request
    const subject =
      element === undefined
        ? yield* Subject.known(known ?? (yield* Snapshots.find(snapshot, element_id)), needs)
        : yield* Subject.matching(request, element, needs, timeout_ms)
    return ready(subject, act)
  })

const onElementOrWindow = (
  request: AtElement,
  known: Known | undefined,
  act: (at: AtWindow) => Subject.Acting<ReadBack.Done>,
) =>
  (request.element ?? request.snapshot ?? known) === undefined
    ? Effect.map(Subject.window(request, "front", request.timeout_ms), (subject) => ready(subject, act))
    : onElement(request, known, shown, act)

const isChosen = (element: Element) => Elements.is(element, "selected") || Elements.is(element, "checked")

const choose = ({ recheck, ...at }: Subject.Reached) =>
  Effect.flatMap(Turn.send({ _tag: "Select", ...at }, recheck), (outcome) =>
    ReadBack.state(at, outcome, isChosen, "it does not show as selected"),
  )

/** Activating a row acts on whichever row is selected, so the row must first be seen to be selected. */
const selectFirst = (at: Subject.Reached) =>
  Effect.gen(function* () {
    const name = Fingerprint.name(at.element)
    const { unconfirmed } = yield* choose(at)
    if (unconfirmed !== undefined)
      return yield* Refusal.failed(`The ${name} was not activated. It had to be selected first, but ${unconfirmed}.`)
    yield* Effect.mapError(at.recheck, Refusal.after(`The ${name} was selected, but not activated.`))
  })

const toggles: ReadonlyArray<Role.Role> = ["check_box", "switch", "radio_button"]

const confirmToggle = (at: Search.Located, outcome: Outcome) => {
  const wanted = at.element.role === "radio_button" || !Elements.is(at.element, "checked")
  const isToggled = (now: Element) => Elements.is(now, "checked") === wanted
  return ReadBack.state(at, outcome, isToggled, `it is still ${wanted ? "not checked" : "checked"}`)
}

const click: Prepare<"click"> = (request, known) => {
  const { button = "left", x, y } = request
  const buttons = { button, clicks: request.clicks === 2 ? 2 : 1 } as const
  if (x !== undefined && y !== undefined) {
    return Effect.map(Subject.window(request, "front", request.timeout_ms), (subject) =>
      ready(subject, ({ recheck, window }) => {
        const { bounds } = window
        return bounds !== null && (x >= bounds.width || y >= bounds.height)
          ? Refusal.refused(`The point ${x},${y} is outside the window, which is ${bounds.width} by ${bounds.height}.`)
          : Turn.send({ _tag: "ClickAt", window, point: { x, y }, ...buttons }, recheck)
      }),
    )
  }
  const isPress = button === "left" && buttons.clicks === 1
  return onElement(request, known, isPress ? choosable : shown, (at) =>
    Effect.gen(function* () {
      const { element, recheck, window } = at
      if (isPress && element.isSelectable) yield* selectFirst(at)
      const outcome = yield* Turn.send({ _tag: "Click", window, element, ...buttons }, recheck)
      return isPress && toggles.includes(element.role) ? yield* confirmToggle(at, outcome) : outcome
    }),
  )
}

const key: Prepare<"key"> = (request, known) =>
  Effect.gen(function* () {
    const chords = yield* Either.mapLeft(Chords.parse(request.keys ?? ""), (problem) => Decode.invalid(problem))
    const text = (request.text ?? "").replace(/\r\n?/g, "\n")
    yield* Secrets.remember(text)
    return yield* onElementOrWindow(request, known, ({ element, recheck, window }) =>
      Effect.flatMap(Turn.send({ _tag: "Key", window, element, text, chords }, recheck), (outcome) =>
        element && chords.length === 0
          ? Typing.confirmKeys({ window, element }, text, outcome)
          : Effect.succeed(outcome),
      ),
    )
  })

const scroll: Prepare<"scroll"> = (request, known) =>
  onElement(request, known, anyShown, ({ recheck, ...at }) => {
    const { direction, pages = 1 } = request
    return Turn.send(direction ? { _tag: "Scroll", ...at, direction, pages } : { _tag: "Reveal", ...at }, recheck)
  })

const focus: Prepare<"focus"> = (request, known) =>
  onElementOrWindow(request, known, ({ element, recheck, window }) =>
    Effect.gen(function* () {
      const outcome = yield* Turn.send({ _tag: "Focus", window, element }, recheck)
      if (outcome.isVerified) return {}
      const inFront = yield* ReadBack.inFront(window)
      if (element === undefined || inFront.unconfirmed !== undefined) return inFront
      const isFocused = (now: Element) => Elements.is(now, "focused")
      return yield* ReadBack.state({ window, element }, outcome, isFocused, "it does not show as focused")
    }),
  )

const close: Prepare<"close"> = (request) =>
  Effect.map(Subject.window(request, "only", request.timeout_ms), ({ found: { window }, reach }) => {
    const on = { target: ToResult.target(window), window }
    const send = reach((at) => Turn.send({ _tag: "Close", window: at.window }, at.recheck))
    const asked = Leaving.ask(send, Windows.isGone(on.target), window.pid, "the window is still open")
    return { on, send: Effect.map(asked, (done) => ({ ...on, ...done })) }
  })

const quit: Prepare<"quit"> = (request) =>
  Effect.map(Locate.orRefuse(Locate.soleApp(request), request.timeout_ms), ({ app, windows }) => {
    const on = { target: { pid: app.pid }, app }
    const send = Turn.take(Turn.send({ _tag: "Quit", app, windows }))
    const asked = Leaving.ask(send, Apps.quit(on.target), app.pid, "it is still running")
    return { on, send: Effect.map(asked, (done) => ({ ...on, ...done })) }
  })

const open: Prepare<"open"> = ({ app, command: [program, ...args] = [], file, timeout_ms }) =>
  Effect.succeed({
    on: undefined,
    send: Opening.open(
      program === undefined ? { _tag: "Open", app, file } : { _tag: "Run", command: [program, ...args] },
      timeout_ms,
    ),
  })

const verbs: { readonly [V in Verb]: Prepare<V> } = {
  click,
  type: (request, known) => onElement(request, known, shown, (at) => Typing.type(at, request.text)),
  open,
  key,
  select: (request, known) => onElement(request, known, choosable, choose),
  scroll,
  hover: (request, known) =>
    onElement(request, known, anyShown, ({ recheck, ...at }) => Turn.send({ _tag: "Hover", ...at }, recheck)),
  focus,
  close,
  quit,
}

export const prepare = <V extends Verb>(request: ActionRequest<V>, known: Known | undefined) =>
  verbs[request.do](request, known)

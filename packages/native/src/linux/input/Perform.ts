/** Finds the element of an action again, and performs the action by the rules of the toolkit that draws the element. */
import { type Action, DesktopError, type Element, type Outcome, type Sending } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Runtime from "effect/Runtime"
import { CallBatch } from "../atspi/CallBatch.js"
import { acting, type Deadline } from "../io/Deadline.js"
import type { Node } from "../node/Node.js"
import { Texts } from "../node/Texts.js"
import type { Visit } from "../node/Toolkit.js"
import * as Ancestors from "../tree/Ancestors.js"
import * as Refs from "../tree/Refs.js"
import * as Scaling from "../windows/Scaling.js"
import { type Attempt, failure, orFail, refusal } from "./Attempt.js"
import * as Devices from "./devices/Devices.js"
import * as Keyboard from "./Keyboard.js"
import { plain } from "./Plain.js"
import * as Verbs from "./windows/Verbs.js"

type OnElement = Action<"Click" | "Type" | "Select" | "Scroll" | "Reveal" | "Hover" | "Focus" | "Key" | "ShowMenu"> & {
  readonly element: Element
}

/** A browser reads keys a moment before it reports that they moved the focus in its page. */
const reportsFocusWithinMs = 150

const dispatch = async (action: OnElement, node: Node, attempt: Attempt): Promise<Outcome> => {
  const { devices, rules } = attempt
  switch (action._tag) {
    case "Click": {
      const { button, clicks } = action
      if (button === "left" && clicks === 1) return rules.press(node, attempt)
      return rules.click(node, attempt, { button, clicks })
    }
    case "Type":
      if (action.text.includes("\0")) throw refusal(attempt, "the text holds a NUL character")
      return rules.type(node, attempt, action.text)
    case "Select":
      return rules.select(node, attempt)
    case "Scroll":
      return rules.scroll(node, attempt, action)
    case "Reveal":
      return rules.reveal(node, attempt)
    case "Hover":
      return rules.hover(node, attempt)
    case "Focus":
      await orFail(devices.raise())
      return rules.focus(node, attempt)
    case "Key": {
      const { hasFocus } = await Keyboard.on(node, attempt)
      const outcome = await Verbs.keys(devices, action, hasFocus)
      if (typeof outcome === "string") throw failure(outcome)
      // Enter, Tab and chords may rightly move the focus, so it is checked only after plain text. A field that is full
      // may pass the focus on too, so a move leaves the action unconfirmed and does not fail it.
      const isPlainText = action.chords.length === 0 && !/[\n\t]/.test(action.text)
      const hasStrayed =
        isPlainText &&
        (await attempt.calls.until(async () => !(await hasFocus()), node.isInPage ? reportsFocusWithinMs : 0))
      return hasStrayed ? { unconfirmed: Keyboard.strayed } : outcome
    }
    case "ShowMenu":
      return rules.showMenu(node, attempt, action.isShown)
  }
}

/**
 * Actions report a failure by throwing a `DesktopError`, which this turns into a value. Anything else that is thrown is
 * a bug in deskwait.
 */
const asValue = (error: unknown) => {
  if (error instanceof DesktopError) return error
  throw error
}

const tryOnce = async (
  { frameFinder, session }: Verbs.Context,
  action: OnElement,
  recheck: Attempt["recheck"],
  deadline: Deadline,
) => {
  const { element, window } = action
  const known = frameFinder.recall(window)
  const found = await (known ? frameFinder.rescaled(known, window, deadline) : frameFinder.find(window, deadline))
  if (!("peer" in found)) return failure(`${found.detail}, so nothing was sent`)
  const { frame, peer, scale } = found
  return CallBatch.run(peer, deadline, async (calls) => {
    const query = { fields: [], closedMenus: true, withinMs: deadline.leftMs }
    const visit: Visit = { calls, window, scale, query, texts: new Texts(calls), isWhole: false, hasPopups: false }
    const place = Refs.parse(peer, element.ref)
    const node = place && (await Ancestors.trace(visit, place.at, frame))
    if (node === undefined) return refusal(visit, "the element has gone")
    const rules = { ...plain, ...(await node.toolkit.input?.()) }
    const mayMisplace = () => Scaling.isSuspect(found, calls)
    return Devices.use({ session, window, deadline, holdMs: node.toolkit.dropsEarlyInputMs, mayMisplace }, (devices) =>
      dispatch(action, node, { ...visit, session, frame, rules, devices, recheck }).catch(asValue),
    )
  })
}

const onElement = (parts: Verbs.Context, action: OnElement, sending: Sending) =>
  Effect.gen(function* () {
    const runtime = yield* Effect.runtime<never>()
    const recheck = () =>
      Runtime.runPromise(runtime, Effect.either(sending.recheck)).then(Either.getOrThrowWith((error) => error))
    const outcome = yield* acting(sending.withinMs, (deadline) => tryOnce(parts, action, recheck, deadline))
    return outcome instanceof DesktopError ? yield* outcome : outcome
  })

const isOnElement = (action: Action): action is OnElement => "element" in action && action.element !== undefined

export const perform = (
  parts: Verbs.Context,
  action: Action,
  sending: Sending,
): Effect.Effect<Outcome, DesktopError> =>
  isOnElement(action) ? onElement(parts, action, sending) : Verbs.perform(parts, action, sending)

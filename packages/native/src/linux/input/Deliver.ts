/** Sends the calls of the accessibility API that change something. */
import type { Outcome } from "deskwait/port"
import * as Processes from "../apps/Processes.js"
import { Accessible, Action, type Reference } from "../atspi/Protocol.js"
import { Refused } from "../dbus/Connection.js"
import type { Method } from "../dbus/Message.js"
import type { Node } from "../node/Node.js"
import { type Attempt, failure, refusal } from "./Attempt.js"
import * as Nearby from "./Nearby.js"

const answerWithinMs = 500
const mostActions = 32

/** How long an app may take to show the effect of something that it has been sent. */
export const effectWithinMs = 1_500

/**
 * Sends one call, on a connection of its own where the app offers one: if the call opens a modal dialog, GTK 3 reads no
 * more from that connection until the dialog closes. Undefined if the app answers that it will not do it.
 */
export const offer = async (attempt: Attempt, at: Reference, method: Method<unknown>): Promise<Outcome | undefined> => {
  const { calls } = attempt
  const { deadline, peer } = calls
  const done = new AbortController()
  try {
    const own = at.owner === peer.name ? await deadline.race(peer.connect(done.signal), answerWithinMs) : undefined
    if (calls.gap !== undefined || deadline.leftMs === 0) throw refusal(attempt, "time ran out")
    const sent = own?.call(undefined, at.path, method) ?? peer.bus.call(at.owner, at.path, method)
    const answered = sent.then(
      (answer) => (answer === false ? "refused" : "done"),
      (error) => (error instanceof Refused && !error.message.endsWith(".NoReply") ? "refused" : "lost"),
    )
    let result = await deadline.race(answered, answerWithinMs)
    // Qt answers only once the dialog that the action opened has closed, but answers other calls meanwhile.
    if (result === undefined && (await calls.ask(peer.root, Accessible.role)) !== undefined) {
      result = own ? await deadline.race(answered, answerWithinMs) : ((await deadline.race(answered, 0)) ?? "done")
    }
    if (result === "refused") return undefined
    // An app that is told to quit may do so before it answers.
    const hasQuit = result === "lost" && (await deadline.pause(100)) && Processes.find(peer.pid) === undefined
    return result === "done" || hasQuit ? {} : { unconfirmed: `${peer.label} did not answer` }
  } finally {
    done.abort()
  }
}

/** As `offer`, but throws if the app refuses. It is for a call that has no fallback. */
export const call = async (attempt: Attempt, at: Reference, method: Method<unknown>) => {
  const outcome = await offer(attempt, at, method)
  if (outcome === undefined) throw failure(`${attempt.calls.peer.label} refused it`)
  return outcome
}

/** The call that performs the first of these actions that the node has. Their names are given in lower case. */
export const actionAmong = async (node: Node, attempt: Attempt, wanted: ReadonlyArray<string>) => {
  const { calls } = attempt
  const count = (await Nearby.offers(node, attempt, "Action")) ? await calls.ask(node.at, Action.count) : 0
  const asked = Array.from({ length: Math.min(mostActions, count ?? 0) }, (_, index) => Action.name(index))
  const names = await Promise.all(asked.map(async (method) => (await calls.ask(node.at, method))?.toLowerCase()))
  const index = wanted.map((name) => names.indexOf(name)).find((each) => each >= 0)
  return index === undefined ? undefined : Action.perform(index)
}

/** Performs the first of these actions that the node has. Undefined if it has none. */
export const action = async (node: Node, attempt: Attempt, wanted: ReadonlyArray<string>) => {
  const perform = await actionAmong(node, attempt, wanted)
  return perform && call(attempt, node.at, perform)
}

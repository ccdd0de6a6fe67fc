/** Lets one process at a time act on a desktop. A turn lasts as long as a connection, so a killed holder frees it. */
import { DesktopError } from "deskwait/port"
import * as Effect from "effect/Effect"
import { Connection } from "../../dbus/Connection.js"
import { method } from "../../dbus/Message.js"
import * as Types from "../../dbus/Types.js"
import { Deadline, within } from "../../io/Deadline.js"
import * as Faults from "../../io/Faults.js"
import type { Session } from "../../Session.js"
import * as Reads from "../../x11/Requests.js"
import { Client } from "./x11/Client.js"
import * as Requests from "./x11/Requests.js"

const name = "deskwait.Turn"
const askAgainMs = 20

const joinQueue = method("org.freedesktop.DBus", "RequestName", Types.uint, {
  signature: "su",
  write: (body) => body.string(name).int(0),
})

/** Takes the turn by requesting a name on the bus, which queues all who ask for the name and hands it on in order. */
const onBus = async (address: string, held: AbortSignal) => {
  const connection = await Connection.toBus(address, held)
  await new Promise<void>((resolve, reject) => {
    connection.onSignal = ({ body, member, signature }) => {
      if (member === "NameAcquired" && signature === "s" && body.string() === name) resolve()
    }
    connection.closed.then(() => reject(new Error("the accessibility bus closed")))
    connection.call("org.freedesktop.DBus", "/org/freedesktop/DBus", joinQueue).catch(reject)
  })
}

/**
 * Takes the turn on a display that has no accessibility bus, and yet takes keys. There the turn is an X selection,
 * which has no queue and so is polled for.
 */
const onDisplay = async (session: Session, held: AbortSignal) => {
  const client = await Client.open(session)
  if (held.aborted) return client.close()
  held.addEventListener("abort", () => client.close())
  const selection = await client.atom(name)
  const take = async () => {
    const isFree = (await client.get(Reads.selectionOwner(selection))) === 0
    if (isFree) client.tell(Requests.takeSelection(client.helper, selection))
    return isFree
  }
  while (!(await client.alone(take)) && (await Deadline.none(held).pause(askAgainMs)));
}

const wait = async (session: Session, deadline: Deadline, held: AbortSignal) => {
  const { problem, value: address } = await session.bus.use(deadline, async (bus) => bus.address)
  // If the bus is only slow, other processes still queue on it, so the X selection would not keep them out.
  if (problem !== undefined && session.bus.isOpen) throw new Error(problem)
  await (address === undefined ? onDisplay(session, held) : onBus(address, held))
}

/** The port's `turn`. */
export const take = (session: Session) =>
  Effect.gen(function* () {
    const held = yield* Effect.acquireRelease(
      Effect.sync(() => new AbortController()),
      (controller) => Effect.sync(() => controller.abort()),
    )
    const problem = yield* within(Number.POSITIVE_INFINITY, (deadline) =>
      wait(session, deadline, held.signal).then(() => undefined, Faults.messageOf),
    )
    if (problem === undefined) return
    const message = `The action failed: it could not get its turn on the desktop (${problem}), so nothing was sent.`
    return yield* new DesktopError({ reason: "action_failed", message })
  })

/** A running RemoteDesktop session: the keyboard and the pointer that the user has consented to. */
import { type Connection, Refused } from "../dbus/Connection.js"
import { method } from "../dbus/Message.js"
import * as Types from "../dbus/Types.js"
import type { Writer } from "../dbus/Wire.js"
import { Deadline, silenceMs } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as Portal from "./Portal.js"
import * as RemoteDesktop from "./RemoteDesktop.js"

/**
 * A start that takes longer than this has raised a prompt, because the user took the consent back. Closing the
 * connection removes the prompt.
 */
const startWithinMs = 15_000

const grantAdvice = "run `deskwait doctor --grant` once, and accept its prompt"

export class Remote {
  constructor(
    readonly connection: Connection,
    private readonly handle: string,
    private readonly life: AbortSignal,
  ) {
    // The user can end the session from the desktop's top bar.
    connection.onSignal = ({ member, path }) => {
      if (member === "Closed" && path === handle) connection.close()
    }
  }

  get isOpen() {
    return this.connection.isOpen
  }

  /** Presses the keys in order, and releases them in reverse. `between` runs while all are down. */
  async chord(keysyms: ReadonlyArray<number>, between?: () => Promise<unknown>) {
    for (const keysym of keysyms) await this.notify("KeyboardKeysym", "iu", (body) => body.int(keysym).int(1))
    await between?.()
    for (const keysym of keysyms.toReversed())
      await this.notify("KeyboardKeysym", "iu", (body) => body.int(keysym).int(0))
  }

  moveBy(dx: number, dy: number) {
    return this.notify("PointerMotion", "dd", (body) => body.double(dx).double(dy))
  }

  button(code: number, isDown: boolean) {
    return this.notify("PointerButton", "iu", (body) => body.int(code).int(Number(isDown)))
  }

  wheel(axis: "vertical" | "horizontal", notches: number) {
    return this.notify("PointerAxisDiscrete", "ui", (body) => body.int(axis === "vertical" ? 0 : 1).int(notches))
  }

  /**
   * Sends one input event. Each must be awaited before the next is sent, since the portal may handle its calls on
   * several threads.
   */
  private async notify(what: string, signature: string, write: (body: Writer) => unknown) {
    const call = method("org.freedesktop.portal.RemoteDesktop", `Notify${what}`, Types.nothing, {
      signature: `oa{sv}${signature}`,
      write: (body) => write(Portal.writeOptions(body.string(this.handle), {})),
    })
    const answered = this.connection.call(Portal.portal, Portal.portalPath, call).then(() => true)
    try {
      if (!(await Deadline.none(this.life).race(answered, 2 * silenceMs))) throw new Error("the portal does not answer")
    } catch (error) {
      // Ending the session releases any key that is down.
      this.connection.close()
      throw error
    }
  }
}

/**
 * Starts a RemoteDesktop session, or says why it can't. Without a stored token it asks nothing of the portal, so that
 * an action raises no prompt.
 */
export const connect = async (session: Session, life: AbortSignal) => {
  if (!RemoteDesktop.wasGranted(session.env)) return `this desktop takes input only with consent; ${grantAdvice}`
  const connection = await session.connectSessionBus(life)
  try {
    const started = await Deadline.none(life).race(RemoteDesktop.start(connection, session.env), startWithinMs)
    if (started?.outcome !== "granted") return `the desktop no longer honours your consent to input; ${grantAdvice}`
    await connection.askBus(
      "AddMatch",
      Types.nothing,
      `type='signal',sender='${Portal.portal}',path='${started.session}'`,
    )
    return new Remote(connection, started.session, life)
  } catch (error) {
    if (error instanceof Refused) return `this desktop's portal offers no input (${error.message})`
    throw error
  }
}

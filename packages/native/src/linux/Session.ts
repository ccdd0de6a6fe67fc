import { setMaxListeners } from "node:events"
import { Bus } from "./atspi/Bus.js"
import { Connection } from "./dbus/Connection.js"
import { Flag, method } from "./dbus/Message.js"
import * as Types from "./dbus/Types.js"
import { Deadline, silenceMs } from "./io/Deadline.js"
import * as Faults from "./io/Faults.js"
import * as Log from "./io/Log.js"
import { Reconnecting } from "./io/Reconnecting.js"
import { type Env, sessionBusAddress, systemBusAddress, waylandSocket } from "./session/Env.js"
import type { Lock } from "./session/Lock.js"
import type { Wayland } from "./wayland/Wayland.js"
import * as Server from "./x11/Server.js"

const getAddress = method("org.a11y.Bus", "GetAddress", Types.string)

/** The servers of one desktop. Nothing is connected or loaded until it is used, and all of it ends with `close`. */
export class Session {
  /** The variables that were given, completed by `locate`. */
  env: Env
  x: Reconnecting<Server.Server>
  readonly bus = new Reconnecting("the accessibility bus", () => this.connectBus())
  readonly sessionBus = new Reconnecting("the session bus", async () => ({
    connection: await this.connectSessionBus(this.signal),
  }))
  private readonly life = new AbortController()
  readonly signal: AbortSignal = this.life.signal
  private loadedWayland: Promise<Wayland> | undefined
  private loadedLock: Promise<Lock> | undefined

  constructor(readonly given: Env) {
    setMaxListeners(0, this.signal)
    this.env = given
    this.x = this.newX()
  }

  /** False before the first use and after a logout, when the session has to be located. */
  get isConnected() {
    return this.x.isOpen || (this.bus.isOpen && !this.env.DISPLAY)
  }

  /**
   * Looks for the user's session, unless the current variables already lead to a whole desktop. If it looked and chose
   * no session, it returns the reason.
   */
  async locate(deadline: Deadline) {
    const { env, given } = this
    const { value: x } = await this.x.use(deadline, async (server) => server)
    const isWhole = x ? !x.isXwayland || waylandSocket(env) : !env.DISPLAY && waylandSocket(env)
    if (isWhole) return undefined
    const Discovery = await import("./session/Discovery.js")
    const found = await Discovery.find(given, deadline)
    const completed = found.env ? Discovery.complete(given, found.env, x !== undefined && env === given) : given
    if (JSON.stringify(completed) !== JSON.stringify(this.env)) {
      this.env = completed
      if (x === undefined) this.x = this.newX()
      this.loadedWayland = undefined
    }
    return found.refusal
  }

  /** Whether there may be windows that X knows nothing of. */
  hasWayland(x: Server.Server | undefined) {
    return !this.env.DISPLAY || !!this.env.WAYLAND_DISPLAY || this.env.XDG_SESSION_TYPE === "wayland" || !!x?.isXwayland
  }

  /** Loads the Wayland support. Undefined on an X11 desktop, which never needs it. */
  wayland(x?: Server.Server) {
    if (!this.hasWayland(x)) return this.loadedWayland
    this.loadedWayland ??= import("./wayland/Wayland.js").then(({ Wayland }) => new Wayland(this))
    return this.loadedWayland
  }

  /** Loads the reader of the screen lock. Undefined where there is no system bus, and so no logind to ask. */
  lock() {
    const address = this.loadedLock ? undefined : systemBusAddress(this.env)
    if (address) this.loadedLock = import("./session/Lock.js").then(({ Lock }) => new Lock(this, address))
    return this.loadedLock
  }

  close() {
    this.life.abort()
  }

  async connectX(signal: AbortSignal) {
    const { DISPLAY, XAUTHORITY, HOME } = this.env
    if (!DISPLAY) throw new Error("DISPLAY is not set")
    return Server.connect(DISPLAY, XAUTHORITY || (HOME && `${HOME}/.Xauthority`), signal)
  }

  async connectSessionBus(signal: AbortSignal) {
    const address = sessionBusAddress(this.env)
    if (!address) throw new Error("DBUS_SESSION_BUS_ADDRESS is not set")
    return Connection.toBus(address, signal)
  }

  private newX() {
    const { DISPLAY } = this.env
    return new Reconnecting(`the X server${DISPLAY ? ` at ${DISPLAY}` : ""}`, () => this.connectX(this.signal))
  }

  /** Asks the session bus, which starts the accessibility bus if need be, as it does for any app. */
  private async askLauncher() {
    const session = await this.connectSessionBus(this.signal)
    try {
      return await session.call("org.a11y.Bus", "/org/a11y/bus", getAddress, Flag.none)
    } catch (error) {
      throw new Error(`the session bus gave no address for it (${Faults.messageOf(error)}); install at-spi2-core`)
    } finally {
      session.close()
    }
  }

  /**
   * Looks for the bus's address where toolkits do, in the same order. The address on the X root window stays there
   * after its bus has ended, so a failure to connect to that one is not final.
   */
  private async connectBus() {
    const { signal } = this
    const connect = (address: string) => Bus.connect(address, signal)
    if (this.env.AT_SPI_BUS_ADDRESS) return connect(this.env.AT_SPI_BUS_ADDRESS)
    const posted = await this.x.use(new Deadline(silenceMs / 2, signal), (x) => x.text(x.root, "AT_SPI_BUS"))
    const bus = posted.value
      ? await connect(posted.value).catch(Log.ignoring("trying the bus that the display names"))
      : undefined
    return bus ?? connect(await this.askLauncher())
  }
}

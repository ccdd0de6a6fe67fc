import { setMaxListeners } from "node:events"
import { Bus } from "./atspi/Bus.js"
import { Connection } from "./dbus/Connection.js"
import { Flag, method } from "./dbus/Message.js"
import * as Types from "./dbus/Types.js"
import { Deadline, silenceMs } from "./io/Deadline.js"
import * as Faults from "./io/Faults.js"
import * as Log from "./io/Log.js"
import { Reconnecting } from "./io/Reconnecting.js"
import * as Server from "./x11/Server.js"

export type Env = Readonly<Record<string, string | undefined>>

/** The variables that lead to a desktop. */
export const variables = [
  "DISPLAY",
  "XAUTHORITY",
  "WAYLAND_DISPLAY",
  "XDG_RUNTIME_DIR",
  "DBUS_SESSION_BUS_ADDRESS",
  "AT_SPI_BUS_ADDRESS",
] as const

const getAddress = method("org.a11y.Bus", "GetAddress", Types.string)

/** The two servers of one desktop. Nothing is connected until it is used, and all of it ends with `close`. */
export class Session {
  readonly x: Reconnecting<Server.Server>
  readonly bus = new Reconnecting("the accessibility bus", () => this.connectBus())
  private readonly life = new AbortController()

  constructor(readonly env: Env) {
    setMaxListeners(0, this.life.signal)
    this.x = new Reconnecting(`the X server${env.DISPLAY ? ` at ${env.DISPLAY}` : ""}`, () =>
      this.connectX(this.life.signal),
    )
  }

  /** Whether there may be windows that X knows nothing of. */
  hasWayland(x: Server.Server | undefined) {
    return !this.env.DISPLAY || !!this.env.WAYLAND_DISPLAY || this.env.XDG_SESSION_TYPE === "wayland" || !!x?.isXwayland
  }

  close() {
    this.life.abort()
  }

  async connectX(signal: AbortSignal) {
    const { DISPLAY, XAUTHORITY, HOME } = this.env
    if (!DISPLAY) throw new Error("DISPLAY is not set")
    return Server.connect(DISPLAY, XAUTHORITY || (HOME && `${HOME}/.Xauthority`), signal)
  }

  /** Asks the session bus, which starts the accessibility bus if need be, as it does for any app. */
  private async askLauncher() {
    const { DBUS_SESSION_BUS_ADDRESS: given, XDG_RUNTIME_DIR: folder } = this.env
    const address = given || (folder && `unix:path=${encodeURIComponent(folder)}/bus`)
    if (!address) throw new Error("DBUS_SESSION_BUS_ADDRESS is not set")
    const session = await Connection.toBus(address, this.life.signal)
    try {
      return await session.call("org.a11y.Bus", "/org/a11y/bus", getAddress, Flag.none)
    } catch (error) {
      throw new Error(`the session bus gave no address for it (${Faults.messageOf(error)}); install at-spi2-core`)
    } finally {
      session.close()
    }
  }

  /** Tries the places that toolkits try, in their order. An address on the root window outlives its bus. */
  private async connectBus() {
    const { signal } = this.life
    const connect = (address: string) => Bus.connect(address, signal)
    if (this.env.AT_SPI_BUS_ADDRESS) return connect(this.env.AT_SPI_BUS_ADDRESS)
    const posted = await this.x.use(new Deadline(silenceMs / 2, signal), (x) => x.text(x.root, "AT_SPI_BUS"))
    const bus = posted.value
      ? await connect(posted.value).catch(Log.ignoring("trying the bus that the display names"))
      : undefined
    return bus ?? connect(await this.askLauncher())
  }
}

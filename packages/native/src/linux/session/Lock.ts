import type { Gap } from "deskwait/port"
import { Connection } from "../dbus/Connection.js"
import * as Types from "../dbus/Types.js"
import type { Watcher } from "../hints/Watcher.js"
import type { Deadline } from "../io/Deadline.js"
import { Reconnecting } from "../io/Reconnecting.js"
import type { Session } from "../Session.js"
import * as Logind from "./Logind.js"

const answerWithinMs = 500
/**
 * How long the login that was found is remembered. A long-lived process, such as an MCP server, may run on into the
 * next login.
 */
const findAgainMs = 5_000

const locked: Gap = { reason: "locked", detail: "the screen is locked" }

/** Whether the login that this desktop belongs to is locked. */
export class Lock {
  private readonly systemBus: Reconnecting<{ readonly connection: Connection }>
  private found: { readonly login: Logind.Login | undefined; readonly at: number } | undefined

  constructor(
    private readonly session: Session,
    private readonly address: string,
  ) {
    this.systemBus = new Reconnecting("the system bus", async () => ({
      connection: await Connection.toBus(address, session.signal),
    }))
  }

  /**
   * Gives a gap while the screen is locked. If logind does not answer, there is no gap, because apps can be read behind
   * a lock too.
   */
  async gaps(deadline: Deadline): Promise<ReadonlyArray<Gap>> {
    const { value } = await this.systemBus.use(deadline.atMost(answerWithinMs), async ({ connection }) => {
      const login = await this.login(connection, deadline)
      return login && Logind.isLocked(connection, login)
    })
    return value ? [locked] : []
  }

  readonly watch: Watcher = async (_, hint, signal) => {
    const connection = await Connection.toBus(this.address, signal)
    connection.onSignal = () => hint()
    await connection.askBus("AddMatch", Types.nothing, Logind.changes)
    hint()
    await connection.closed
  }

  private async login(connection: Connection, deadline: Deadline) {
    if (this.found && performance.now() - this.found.at < findAgainMs) return this.found.login
    const { env } = this.session
    const [all = [], x] = await Promise.all([
      Logind.graphical(connection),
      this.session.x.use(deadline, async (x) => x),
    ])
    // An Xvfb that was started from a login is not behind that login's lock.
    const isShownBy = ({ display, type }: Logind.Login) =>
      type === "wayland"
        ? (x.value?.isXwayland ?? true)
        : display === "" || display === env.DISPLAY?.replace(/\.\d+$/, "")
    const own = all.filter((login) => login.uid === process.getuid?.() && isShownBy(login))
    // A terminal that systemd starts has no XDG_SESSION_ID, so the user's only login is taken instead.
    const login = own.find(({ id }) => id === env.XDG_SESSION_ID) ?? (own.length === 1 ? own[0] : undefined)
    this.found = { login, at: performance.now() }
    return login
  }
}

/** The logins on this machine, and whether one is locked, as systemd-logind or elogind has them. */
import { type Connection, unlessRefused } from "../dbus/Connection.js"
import { type Decoder, method } from "../dbus/Message.js"
import * as Types from "../dbus/Types.js"

export interface Login {
  readonly id: string
  readonly uid: number
  readonly user: string
  readonly path: string
  readonly type: string
  /** The X display, where the display manager has told logind. */
  readonly display: string
}

const logind = "org.freedesktop.login1"

const listSessions = method(
  `${logind}.Manager`,
  "ListSessions",
  Types.array({
    signature: "(susso)",
    read: (body) => ({
      id: body.string(),
      uid: body.uint(),
      user: body.string(),
      seat: body.string(),
      path: body.path(),
    }),
  }),
)

const get = <A>(connection: Connection, path: string, name: string, type: Decoder<A>) =>
  connection.call(logind, path, Types.property(`${logind}.Session`, name, type)).catch(unlessRefused(undefined))

/** Everyone's logins to a desktop. Undefined if logind is not running. */
export const graphical = async (connection: Connection): Promise<ReadonlyArray<Login> | undefined> => {
  const listed = await connection.call(logind, "/org/freedesktop/login1", listSessions).catch(unlessRefused(undefined))
  const logins = listed?.map(async (login) => {
    const [type = "unspecified", kind, state, display = ""] = await Promise.all(
      ["Type", "Class", "State", "Display"].map((name) => get(connection, login.path, name, Types.string)),
    )
    // A session that is "closing" has been logged out of, and only has processes left.
    const isGraphical = !["tty", "unspecified"].includes(type) && kind?.startsWith("user") && state !== "closing"
    return isGraphical ? [{ ...login, type, display }] : []
  })
  return logins && (await Promise.all(logins)).flat()
}

/** Undefined if the login has ended. */
export const isLocked = (connection: Connection, { path }: Login) => get(connection, path, "LockedHint", Types.boolean)

/** The signals that come with a lock, an unlock, a login and a logout. */
export const changes = `type='signal',sender='${logind}',path_namespace='/org/freedesktop/login1'`

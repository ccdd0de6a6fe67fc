/** The portal's sessions for real keys and a real pointer. */
import { existsSync } from "node:fs"
import { mkdir, readFile, writeFile } from "node:fs/promises"
import { dirname } from "node:path"
import type { Connection } from "../dbus/Connection.js"
import type { Env } from "../session/Env.js"
import * as Portal from "./Portal.js"

const keyboardAndPointer = 3
const untilRevoked = 2

const tokenFile = ({ HOME, XDG_STATE_HOME }: Env) =>
  `${XDG_STATE_HOME || `${HOME}/.local/state`}/deskwait/remote-desktop-token`

export const wasGranted = (env: Env) => existsSync(tokenFile(env))

/**
 * Starts a session that lasts until `connection` closes, and gives its path. It raises a prompt unless an earlier
 * session has left a token that is still valid. A token can be used only once, so each session stores a new one for the
 * next.
 */
export const start = async (connection: Connection, env: Env) => {
  const created = await Portal.request(
    connection,
    "RemoteDesktop.CreateSession",
    {},
    { session_handle_token: "deskwait" },
  )
  const session = created.results.get("session_handle")
  if (session === undefined) return { outcome: "failed" } as const

  const file = tokenFile(env)
  const restore: Portal.Options = wasGranted(env) ? { restore_token: await readFile(file, "utf8") } : {}
  const devices = { types: keyboardAndPointer, persist_mode: untilRevoked, ...restore }
  await Portal.request(connection, "RemoteDesktop.SelectDevices", { session }, devices)
  const { outcome, results } = await Portal.request(connection, "RemoteDesktop.Start", { session, hasParent: true })
  const token = results.get("restore_token")
  if (token !== undefined) {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 })
    await writeFile(file, token, { mode: 0o600 })
  }
  return { outcome, session, isRemembered: token !== undefined }
}

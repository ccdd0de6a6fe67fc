import { readFile, rm } from "node:fs/promises"
import { fileURLToPath } from "node:url"
import * as Processes from "../apps/Processes.js"
import { appIdIn } from "../apps/Units.js"
import { type Connection, unlessRefused } from "../dbus/Connection.js"
import { Flag, method } from "../dbus/Message.js"
import * as Types from "../dbus/Types.js"
import * as Portal from "./Portal.js"

const store = "org.freedesktop.impl.portal.PermissionStore"

/**
 * The app id under which the portal stores this process's consent. It is that of the app which started the process,
 * such as an editor, or "" in a plain terminal.
 */
export const consentHolder = () => appIdIn(Processes.file(process.pid, "cgroup")) ?? ""

/** What the user has answered before, read from where the portal keeps it. Reading it raises no prompt. */
export const consent = async (connection: Connection) => {
  const lookUp = method(
    store,
    "GetPermission",
    Types.array(Types.string),
    Types.strings("screenshot", "screenshot", consentHolder()),
  )
  const [answer] = await connection
    .call(store, `/${store.replaceAll(".", "/")}`, lookUp, Flag.none)
    .catch(unlessRefused([]))
  return answer === "yes" ? "given" : answer === "no" ? "denied" : "not asked"
}

/**
 * Takes a PNG of all screens, which raises a prompt if there is no consent. The portal saves the file among the user's
 * pictures, so it is removed once it has been read.
 */
export const take = async (connection: Connection) => {
  const { outcome, results } = await Portal.request(
    connection,
    "Screenshot.Screenshot",
    { hasParent: true },
    { interactive: false },
  )
  const uri = results.get("uri")
  if (outcome !== "granted" || !uri?.startsWith("file:///")) return undefined
  const file = fileURLToPath(uri)
  return readFile(file).finally(() => rm(file, { force: true }))
}

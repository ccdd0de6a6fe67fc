/** Requests to xdg-desktop-portal, through which a Wayland desktop asks its user for consent. */
import type { Connection } from "../dbus/Connection.js"
import { type Decoder, Flag, method } from "../dbus/Message.js"
import * as Types from "../dbus/Types.js"
import type { Writer } from "../dbus/Wire.js"

export const portal = "org.freedesktop.portal.Desktop"
export const portalPath = "/org/freedesktop/portal/desktop"
export const requestsPath = `${portalPath}/request`

/** The options of a request. A number is sent as an unsigned integer. */
export type Options = Readonly<Record<string, string | number | boolean>>

export interface Response {
  readonly outcome: "granted" | "declined" | "failed"
  /** Those of its results that are text. */
  readonly results: ReadonlyMap<string, string>
}

export const writeOptions = (body: Writer, options: Options) =>
  body.array(8, Object.entries(options), ([name, value]) => {
    body.align(8).string(name)
    if (typeof value === "string") body.signature("s").string(value)
    else body.signature(typeof value === "number" ? "u" : "b").int(Number(value))
  })

const response: Decoder<Response> = {
  signature: "ua{sv}",
  read: (body) => {
    const outcome = (["granted", "declined"] as const)[body.uint()] ?? "failed"
    const results = new Map<string, string>()
    body.array(8, () => {
      const [name, type] = [body.string(), body.signature()]
      if (type === "s" || type === "o") results.set(name, body.string())
      else body.skip(type)
    })
    return { outcome, results }
  },
}

const objectPath: Decoder<string> = { signature: "o", read: (body) => body.path() }

let requestsMade = 0

/**
 * Makes a request and waits for its response, which may wait on the user. `connection` must be the caller's own:
 * closing it is what withdraws the request and ends any session. `lead` are the arguments before the options.
 */
export const request = async (
  connection: Connection,
  name: `${string}.${string}`,
  lead: { readonly session?: string; readonly hasParent?: boolean },
  options: Options = {},
) => {
  const [iface, member = ""] = name.split(".")
  const token = `deskwait${++requestsMade}`
  const path = `${requestsPath}/${connection.name.slice(1).replaceAll(".", "_")}/${token}`
  const answered = new Promise<Response | undefined>((resolve) => {
    connection.onSignal = ({ body, member, path: from, signature }) => {
      if (member === "Response" && from === path && signature === response.signature) resolve(response.read(body))
    }
    connection.closed.then(() => resolve(undefined))
  })
  await connection.askBus("AddMatch", Types.nothing, `type='signal',sender='${portal}',path='${path}'`)
  const call = method(`org.freedesktop.portal.${iface}`, member, objectPath, {
    signature: `${lead.session ? "o" : ""}${lead.hasParent ? "s" : ""}a{sv}`,
    write: (body) => {
      if (lead.session) body.string(lead.session)
      if (lead.hasParent) body.string("")
      writeOptions(body, { ...options, handle_token: token })
    },
  })
  await connection.call(portal, portalPath, call, Flag.none)
  const answer = await answered
  if (answer === undefined) throw new Error("the portal did not answer")
  return answer
}

import type { NetConnectOpts } from "node:net"

const unescapeBytes = (text: string) =>
  text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString())

/** Where to connect for each of an address's alternatives. Only local sockets are used. */
export const sockets = (address: string): Array<NetConnectOpts> =>
  address.split(";").flatMap((alternative) => {
    const [, kind, escaped] = /^unix:(?:.*,)?(path|abstract)=([^,]+)/.exec(alternative) ?? []
    if (escaped === undefined) return []
    const name = unescapeBytes(escaped)
    return [{ path: kind === "path" ? name : `\0${name}` }]
  })

/** What to add to the message when connecting to this address has failed. */
export const advice = (address: string) => {
  if (!address.includes("unix:")) return "; only unix: addresses are supported"
  const isTooOld = Number.parseInt(process.versions.node, 10) < 22
  return address.includes("abstract=") && isTooOld ? "; an abstract socket needs Node 22 or later" : ""
}

/** The sockets of an address that are files. */
export const paths = (address: string) =>
  sockets(address).flatMap((place) => ("path" in place && place.path.startsWith("/") ? place.path : []))

export const ofPath = (path: string) => `unix:path=${path.split("/").map(encodeURIComponent).join("/")}`

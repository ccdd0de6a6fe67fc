/** Keeps the helper's raw replies about one app, so that a run on a real Mac can be replayed as a test. */
import * as Effect from "effect/Effect"
import type { Recorder } from "../Diagnosis.js"
import { type Exchange, Tape } from "./Connection.js"
import { type Node, type Surfaces, type Tree, type Values, version } from "./Protocol.js"

/** The replies to these requests say nothing about any app, so they are always kept. */
const general = ["status", "layout", "turn"]
const ofApps = ["apps", "process", "processes"]

const isOf = (pid: number | undefined) => (item: { readonly pid: number }) => item.pid === pid

/** Removes from an exchange all that concerns other apps. Gives an empty list if nothing is left. */
const narrow = (exchange: Exchange, pid: number | undefined): ReadonlyArray<Exchange> => {
  const { ok, request } = exchange
  if (general.includes(request.op)) return [exchange]
  if (ofApps.includes(request.op) && (request.pid ?? pid) === pid) {
    return [{ ...exchange, ok: Array.isArray(ok) ? ok.filter(isOf(pid)) : undefined }]
  }
  if (request.op === "surfaces" && pid !== undefined && request.pids?.includes(pid)) {
    const reply = ok as Surfaces | undefined
    const own = reply && { ...reply, surfaces: reply.surfaces.filter(isOf(pid)) }
    return [{ ...exchange, request: { ...request, pids: [pid] }, ok: own }]
  }
  return request.pid === pid && pid !== undefined ? [exchange] : []
}

const nodesOf = ({ ok, request }: Exchange) => (request.op === "tree" && ok ? (ok as Tree).nodes : [])

/** A file panel shows the user's folders and files in elements with these roles. */
const fileListRoles = ["AXOutline", "AXTable", "AXList", "AXGrid", "AXBrowser", "AXRow", "AXCell", "AXPopUpButton"]

const isFileMenu = (title: Node | undefined) => title?.role === "AXMenuBarItem" && title.values.AXTitle === "File"

/**
 * Whether an element may show something personal. Menus name the user's recent documents, devices and account, and a
 * submenu repeats the title of its item, so only the File menu's own items, which a replay needs, are kept. `lineage`
 * runs from the window down to the element.
 */
const isPersonal = (lineage: ReadonlyArray<Node>) =>
  lineage.some(
    ({ role }, depth) => fileListRoles.includes(role) || (role === "AXMenuItem" && !isFileMenu(lineage[depth - 2])),
  )

/**
 * The refs of the elements that are known to show nothing personal. Only a tree of a whole window or sheet counts,
 * because a tree that starts lower down does not show what its root lies in.
 */
const harmlessRefs = (exchanges: ReadonlyArray<Exchange>) => {
  const refs = new Set<string>()
  for (const nodes of exchanges
    .map(nodesOf)
    .filter(([root]) => root?.role === "AXWindow" || root?.role === "AXSheet")) {
    const lineage: Array<Node> = []
    for (const node of nodes) {
      lineage.splice(node.depth, lineage.length, node)
      if (!isPersonal(lineage)) refs.add(node.ref)
    }
  }
  return refs
}

const structural = ["AXRole", "AXParent", "AXDefaultButton"]
const withoutTexts = (values: Values) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => {
      const isText = typeof value === "string" && value !== "" && !structural.includes(name)
      return [name, isText ? "(withheld)" : value]
    }),
  )

const withhold = (exchanges: ReadonlyArray<Exchange>) => {
  const harmless = harmlessRefs(exchanges)
  const clean = (node: Node) => (harmless.has(node.ref) ? node : { ...node, values: withoutTexts(node.values) })
  return exchanges.map((exchange) =>
    nodesOf(exchange).length === 0
      ? exchange
      : { ...exchange, ok: { ...exchange.ok, nodes: nodesOf(exchange).map(clean) } },
  )
}

export const make = (): Recorder => {
  const exchanges: Array<Exchange> = []
  return {
    during: (self) => Effect.provideService(self, Tape, exchanges),
    about: (pid) => ({ helper: version, exchanges: withhold(exchanges.flatMap((each) => narrow(each, pid))) }),
  }
}

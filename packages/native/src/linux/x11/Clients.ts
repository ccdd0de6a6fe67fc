/** Which top-level windows there are, and whose. */
import * as Requests from "./Requests.js"
import type { Kind, Server } from "./Server.js"

export interface Client {
  readonly id: number
  /** Undefined for a client on another machine that does not state its pid. */
  readonly pid: number | undefined
  /** The app's ids, the most specific first. */
  readonly ids: ReadonlyArray<string>
  /** Undefined if the window has no _NET_WM_WINDOW_TYPE that is known here. */
  readonly kind: Kind | undefined
}

export interface Clients {
  /** Front first. */
  readonly all: ReadonlyArray<Client>
  readonly active: number | undefined
  readonly workspace: number | undefined
  readonly isManaged: boolean
  /** The pid of each connection to the server, by the base of its ids. */
  readonly pids: ReadonlyMap<number, number>
}

const withdrawn = 0
const deepestFrame = 3

const isManaged = async (x: Server, id: number) => ((await x.numbers(id, "WM_STATE"))?.[0] ?? withdrawn) !== withdrawn

/**
 * Finds the apps' windows when no window manager lists them. As ICCCM describes, they are the ones with WM_STATE,
 * somewhere inside the manager's frames. A plain visible child of the root counts too, for when there is no manager.
 */
const search = async (x: Server, parent: number, depth: number): Promise<Array<number>> => {
  const found = ((await x.connection.ask(Requests.children(parent))) ?? []).map(async (id) => {
    const [managed, attributes] = await Promise.all([isManaged(x, id), x.connection.ask(Requests.attributes(id))])
    if (managed) return [id]
    if (!attributes?.isDrawn) return []
    const inside = depth < deepestFrame ? await search(x, id, depth + 1) : []
    return inside.length === 0 && depth === 1 && attributes.isViewable && !attributes.isPopup ? [id] : inside
  })
  return (await Promise.all(found)).flat()
}

const stillShows = async (x: Server, id: number) => {
  const [managed, attributes] = await Promise.all([isManaged(x, id), x.connection.ask(Requests.attributes(id))])
  return managed || attributes?.isMapped === true
}

/**
 * Undefined for a window that has gone, or is only a helper. The pid is the one that the window claims in _NET_WM_PID.
 */
const identify = async (x: Server, id: number): Promise<Client | undefined> => {
  const [pid, types, gtkId, kdeId, classes] = await Promise.all([
    x.numbers(id, "_NET_WM_PID"),
    x.numbers(id, "_NET_WM_WINDOW_TYPE"),
    x.text(id, "_GTK_APPLICATION_ID"),
    x.text(id, "_KDE_NET_WM_DESKTOP_FILE"),
    x.text(id, "WM_CLASS"),
  ])
  // Types are listed in order of preference, and may begin with a desktop's own.
  const kind = types?.map((type) => x.kinds.get(type)).find(Boolean)
  if (classes === undefined || kind === "helper") return undefined
  // Chromium adds its profile's folder to the first part of its class.
  const ids = [gtkId, kdeId, ...(classes?.replace(/ \(.*\)/, "").split("\0") ?? [])].flatMap((each) => each || [])
  return { id, pid: pid?.[0], ids, kind }
}

/**
 * Whether the window manager is alive. One that was killed leaves its lists on the root window, but its
 * _NET_SUPPORTING_WM_CHECK window, which names itself, is destroyed.
 */
const vouches = async (x: Server, id: number | undefined) =>
  id !== undefined && (await x.numbers(id, "_NET_SUPPORTING_WM_CHECK"))?.[0] === id

const lastSeen = new WeakMap<Server, { readonly voucher: number | undefined; readonly ids: ReadonlyArray<number> }>()

/**
 * Lists the top-level windows. Those that were there last time are asked about at the same time as the lists, so a
 * desktop that has not changed takes one round trip.
 */
export const list = async (x: Server): Promise<Clients> => {
  const last = lastSeen.get(x) ?? { voucher: undefined, ids: [] }
  const [check, stacked, listed, active, workspace, focus, pids = new Map<number, number>(), stillVouches, again] =
    await Promise.all([
      x.numbers(x.root, "_NET_SUPPORTING_WM_CHECK"),
      x.numbers(x.root, "_NET_CLIENT_LIST_STACKING"),
      x.numbers(x.root, "_NET_CLIENT_LIST"),
      x.numbers(x.root, "_NET_ACTIVE_WINDOW"),
      x.numbers(x.root, "_NET_CURRENT_DESKTOP"),
      x.connection.ask(Requests.focus),
      x.resources === 0 ? undefined : x.connection.ask(Requests.clientPids(x.resources)),
      vouches(x, last.voucher),
      Promise.all(last.ids.map((id) => identify(x, id))),
    ])
  const [voucher] = check ?? []
  const isAlive = voucher === last.voucher ? stillVouches : await vouches(x, voucher)
  const named = isAlive && (stacked ?? listed) ? [...(stacked ?? []), ...(listed ?? [])] : await search(x, x.root, 1)

  // A window manager that is starting has yet to list the windows that it is taking over. So a window that has left the
  // list is kept for as long as it is still managed or mapped.
  const dropped = last.ids.filter((id) => !named.includes(id))
  const kept = await Promise.all(dropped.map(async (id) => ((await stillShows(x, id)) ? [id] : [])))
  const ids = [...new Set([...kept.flat(), ...named])]
  lastSeen.set(x, { voucher, ids })

  const found = await Promise.all(ids.toReversed().map((id) => again[last.ids.indexOf(id)] ?? identify(x, id)))
  // A sandboxed app claims the pid that it has inside its sandbox, so the server's word comes first.
  const all = found.flatMap((client) =>
    client ? { ...client, pid: pids.get(client.id & ~x.idMask) ?? client.pid } : [],
  )
  // GTK gives the focus to a child of its window, whose id is the next.
  const focused = all.find(({ id }) => id === focus) ?? all.find(({ id }) => id + 1 === focus)
  return isAlive
    ? { all, active: active?.[0] ?? focused?.id, workspace: workspace?.[0], isManaged: true, pids }
    : { all, active: focused?.id, workspace: undefined, isManaged: false, pids }
}

/** Whether a process draws through this server, even if it has nothing on the screen now. */
export const drawsHere = async (x: Server, { pids }: Clients, pid: number) => {
  const own = [...pids].filter(([, each]) => each === pid)
  const answers = await Promise.all(own.map(([base]) => x.connection.ask(Requests.hasWindows(x.resources, base))))
  return answers.includes(true)
}

/** Menus, tooltips and the like: what an app puts on the screen without the window manager, which lists none of it. */
import type { Bounds } from "deskwait/port"
import * as Requests from "./Requests.js"
import type { Server } from "./Server.js"

export interface Popup {
  readonly id: number
  readonly bounds: Bounds
  readonly isTooltip: boolean
  /** It has the plain type "menu", which GTK 4 gives to all of its popups, tooltips too. */
  readonly mayBeTooltip: boolean
  /** The window that it says it belongs to. */
  readonly owner: number | undefined
}

/** Toolkits keep tiny windows mapped to hold a grab or a selection. */
const smallestSide = 12

const typeAtoms = new WeakMap<Server, Promise<ReadonlyArray<number | undefined>>>()

const tooltipAndMenuTypes = (x: Server) => {
  const ask = (type: string) => x.connection.ask(Requests.atom(`_NET_WM_WINDOW_TYPE_${type}`))
  const atoms = typeAtoms.get(x) ?? Promise.all(["TOOLTIP", "MENU"].map(ask))
  typeAtoms.set(x, atoms)
  return atoms
}

const describe = async (x: Server, id: number): Promise<Popup | undefined> => {
  const attributes = await x.connection.ask(Requests.attributes(id))
  if (!attributes?.isPopup || !attributes.isViewable || !attributes.isDrawn) return undefined
  const [bounds, types, owners, [tooltip, menu]] = await Promise.all([
    x.connection.ask(Requests.geometry(id)),
    x.numbers(id, "_NET_WM_WINDOW_TYPE"),
    x.numbers(id, "WM_TRANSIENT_FOR"),
    tooltipAndMenuTypes(x),
  ])
  if (bounds === undefined || Math.min(bounds.width, bounds.height) < smallestSide) return undefined
  const isOnScreen = bounds.x + bounds.width > 0 && bounds.y + bounds.height > 0
  const hasType = (wanted: number | undefined) => types?.some((type) => type === wanted) === true
  return isOnScreen
    ? { id, bounds, isTooltip: hasType(tooltip), mayBeTooltip: hasType(menu), owner: owners?.[0] }
    : undefined
}

/**
 * The listings that are under way, by the base of the client's ids. The windows of one app are read at the same time,
 * and share one listing.
 */
const underWay = new WeakMap<Server, Map<number, Promise<ReadonlyArray<Popup>>>>()

const ofClient = (x: Server, base: number) => {
  const lists = underWay.get(x) ?? new Map<number, Promise<ReadonlyArray<Popup>>>()
  const list = async () => {
    const own = ((await x.connection.ask(Requests.children(x.root))) ?? []).filter((id) => (id & ~x.idMask) === base)
    return (await Promise.all(own.map((id) => describe(x, id)))).filter((popup) => popup !== undefined)
  }
  const popups = lists.get(base) ?? list().finally(() => lists.delete(base))
  underWay.set(x, lists.set(base, popups))
  return popups
}

/** The popups of a window's app, but for those that belong to another of its windows. */
export const of = async (x: Server, window: number) => {
  const popups = await ofClient(x, window & ~x.idMask)
  const foreign = popups.map(async ({ owner }) => {
    // Some apps name a hidden leader window, or another popup, as the owner. Only a real, managed window has WM_STATE.
    return owner !== undefined && owner !== window && Boolean(await x.numbers(owner, "WM_STATE"))
  })
  const areForeign = await Promise.all(foreign)
  return popups.filter((_, index) => !areForeign[index])
}

import type { Bounds, WindowFacts } from "deskwait/port"
import type { Client, Clients } from "./Clients.js"
import * as Requests from "./Requests.js"
import type { Server } from "./Server.js"

export interface Window {
  readonly facts: WindowFacts
  /**
   * The boxes that a toolkit may report as the window's own: the drawn part, that part with its shadow, and the whole
   * with the window manager's decoration.
   */
  readonly outlines: ReadonlyArray<Bounds>
}

const iconic = 3
export const everyWorkspace = 0xffff_ffff

const grown = ({ x, y, width, height }: Bounds, margins: ReadonlyArray<number> | null | undefined, sign: 1 | -1) => {
  const [left = 0, right = 0, top = 0, bottom = 0] = (margins ?? []).map((margin) => margin * sign)
  return { x: x - left, y: y - top, width: width + left + right, height: height + top + bottom }
}

/** The X window's own rectangle, and the part of it that is not shadow. Undefined if the window has gone. */
export const measure = async (x: Server, id: number) => {
  const [origin, size, shadow] = await Promise.all([
    x.connection.ask(Requests.origin(id, x.root)),
    x.connection.ask(Requests.geometry(id)),
    x.numbers(id, "_GTK_FRAME_EXTENTS"),
  ])
  const whole = origin && size && { ...size, ...origin }
  return whole && { whole, drawn: grown(whole, shadow, -1) }
}

/** Undefined if the window has gone, or is only a helper. */
export const describe = async (x: Server, clients: Clients, client: Client): Promise<Window | undefined> => {
  const { id, kind, pid = 0 } = client
  const [place, attributes, title, oldTitle, state, flags, workspace, transientFor, decoration] = await Promise.all([
    measure(x, id),
    x.connection.ask(Requests.attributes(id)),
    x.text(id, "_NET_WM_NAME"),
    x.text(id, "WM_NAME"),
    x.numbers(id, "WM_STATE"),
    x.numbers(id, "_NET_WM_STATE"),
    x.numbers(id, "_NET_WM_DESKTOP"),
    x.numbers(id, "WM_TRANSIENT_FOR"),
    x.numbers(id, "_NET_FRAME_EXTENTS"),
  ])
  // Answers come in order, so if the window still existed for the last request, it existed for all of them.
  if (place === undefined || attributes === undefined || decoration === undefined) return undefined
  if (place.whole.width <= 1 && place.whole.height <= 1) return undefined

  const [own = everyWorkspace] = workspace ?? []
  const isElsewhere = own !== everyWorkspace && own !== (clients.workspace ?? own)
  // Some managers also call a window on another workspace iconic; only a minimized one is "hidden".
  const isHidden = flags?.includes(x.atoms._NET_WM_STATE_HIDDEN) || (state?.[0] === iconic && !isElsewhere)
  const isMinimized = clients.isManaged && isHidden
  const isModal = flags?.includes(x.atoms._NET_WM_STATE_MODAL) === true
  // EWMH: a transient window with no type is a dialog.
  const isDialog = isModal || kind === "dialog" || (kind === undefined && !!transientFor)
  const owner = clients.all.find((other) => other.id === transientFor?.[0])?.id
  return {
    facts: {
      id,
      pid,
      title: title ?? oldTitle ?? "",
      bounds: place.drawn,
      isOnScreen: attributes.isViewable && !isMinimized && !isElsewhere,
      isMinimized,
      isKey: clients.active === id,
      ...(kind === "splash" && { isSplash: true }),
      dialog: isDialog ? { isModal, owner } : undefined,
    },
    outlines: [place.drawn, place.whole, grown(place.whole, decoration, 1)],
  }
}

/** A window under KWin or sway, which list their windows and take requests about them. */
import type { Compositor, Toplevel } from "../../../compositors/Compositor.js"
import * as WindowId from "../../../windows/WindowId.js"
import { holds } from "../../Point.js"
import type { Target } from "../Devices.js"
import { closed, covered, unfocused } from "../Seat.js"
import { outside, type Shown } from "./Shown.js"

export const of = (compositor: Compositor, { deadline, session, window }: Target): Shown => {
  let key: string | undefined

  /** Neither compositor's list has X's ids, so an XWayland window is first known by its process, title and place. */
  const pick = (toplevels: ReadonlyArray<Toplevel>) => {
    if (key !== undefined) return toplevels.find((each) => each.key === key)
    if (WindowId.isWayland(window)) return toplevels.find((each) => WindowId.derive(each.key) === window.id)
    const own = toplevels.filter(({ isX, pid }) => isX && pid === window.pid)
    const alike = own.length > 1 ? own.filter(({ title }) => title === window.title) : own
    return alike.length > 1
      ? alike.find(({ bounds }) => bounds.x === window.bounds?.x && bounds.y === window.bounds.y)
      : alike[0]
  }

  const look = async () => {
    const { problem = `${compositor.name} did not list its windows`, value: layout } = await compositor.layout(deadline)
    if (layout === undefined) return problem
    const own = pick(layout.toplevels)
    key ??= own?.key
    return own === undefined ? closed : { own, ...layout }
  }

  const request = async (what: "focus" | "close") => {
    const found = await look()
    if (typeof found === "string") return found
    if (what === "focus" && found.own.isActive) return undefined
    return (await compositor.request(what, found.own, deadline)).problem
  }

  return {
    raise: () => request("focus"),
    close: () => request("close"),
    lacksFocus: async () => {
      const found = await look()
      return typeof found === "string" ? found : found.own.isActive ? undefined : unfocused
    },
    // Popups are in neither list, so a menu can be clicked only where it lies over its own window.
    locate: async ({ x, y }) => {
      const found = await look()
      if (typeof found === "string") return found
      const { own, screen, toplevels } = found
      if (!own.isOnScreen || !holds(own.bounds, { x, y }) || !holds(screen, { x, y })) return outside
      const top = toplevels.find(({ bounds, isOnScreen }) => isOnScreen && holds(bounds, { x, y }))
      return top === own ? { x, y, screen } : covered
    },
    peer: async () => {
      const [found, bus] = await Promise.all([look(), session.bus.use(deadline, (server) => server.list(deadline))])
      return typeof found === "string" ? undefined : bus.value?.find(({ pid }) => pid === found.own.pid)
    },
  }
}

import type { Check, Diagnosis } from "../Diagnosis.js"
import type { Deadline } from "./io/Deadline.js"
import type { Session } from "./Session.js"
import { variables } from "./session/Env.js"
import * as Clients from "./x11/Clients.js"

const display = async (session: Session, deadline: Deadline): Promise<Check> => {
  const { DISPLAY, WAYLAND_DISPLAY } = session.env
  const name = "display"
  const wayland = "native Wayland windows are known only through the accessibility bus"
  if (!DISPLAY && WAYLAND_DISPLAY) return { name, ok: true, detail: `Wayland with no X server: ${wayland}` }
  const { problem, value } = await session.x.use(deadline, async (x) => ({ x, ...(await Clients.list(x)) }))
  if (problem !== undefined)
    return { name, ok: false, detail: `${problem}. Set DISPLAY and XAUTHORITY as in your desktop session.` }
  if (session.hasWayland(value.x)) return { name, ok: true, detail: `XWayland at ${DISPLAY}: ${wayland}` }
  return { name, ok: true, detail: `X11 at ${DISPLAY}, with ${value.isManaged ? "a" : "no"} window manager` }
}

export const diagnose = async (session: Session, deadline: Deadline): Promise<Diagnosis> => {
  const [screen, bus] = await Promise.all([
    display(session, deadline),
    session.bus.use(deadline, async ({ address }) => address),
  ])
  const next = "Set DBUS_SESSION_BUS_ADDRESS as in your desktop session; without the bus only windows can be waited on."
  const checks = [
    screen,
    {
      name: "accessibility bus",
      ok: bus.problem === undefined,
      detail: bus.value ?? `${bus.problem}. ${next}`,
    },
  ]
  const env = Object.fromEntries(variables.flatMap((name) => (session.env[name] ? [[name, session.env[name]]] : [])))
  return { checks, env }
}

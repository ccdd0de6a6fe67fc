import * as Effect from "effect/Effect"
import type { Check, Diagnosis } from "../Diagnosis.js"
import * as Pictures from "../pictures/index.js"
import { wouldChangeSetting } from "./atspi/Events.js"
import type { Deadline } from "./io/Deadline.js"
import * as RemoteDesktop from "./portal/RemoteDesktop.js"
import * as Screenshot from "./portal/Screenshot.js"
import type { Session } from "./Session.js"
import * as Discovery from "./session/Discovery.js"
import { type Env, variables, waylandSocket } from "./session/Env.js"
import { isShell } from "./toolkits/Shell.js"
import * as Screenshots from "./wayland/Screenshots.js"
import * as Clients from "./x11/Clients.js"

export { grant } from "./portal/Grant.js"

const display = async (session: Session, refusal: string | undefined, deadline: Deadline): Promise<Check> => {
  const { DISPLAY, WAYLAND_DISPLAY } = session.env
  const name = "display"
  const how = session.env === session.given ? "" : ", found in the running session"
  if (!DISPLAY && WAYLAND_DISPLAY) {
    return waylandSocket(session.env)
      ? { name, ok: true, detail: `Wayland at ${WAYLAND_DISPLAY}, with no X server${how}` }
      : {
          name,
          ok: false,
          detail: `there is no Wayland socket ${WAYLAND_DISPLAY}. Set WAYLAND_DISPLAY and XDG_RUNTIME_DIR as in your desktop session.`,
        }
  }
  const { problem, value } = await session.x.use(deadline, async (x) => ({ x, ...(await Clients.list(x)) }))
  if (problem !== undefined) {
    const why = refusal ? `${problem}, and ${refusal}` : problem
    return {
      name,
      ok: false,
      detail: `${why}. Set DISPLAY and XAUTHORITY as in your desktop session, or with no screen, use: deskwait desktop -- COMMAND`,
    }
  }
  if (session.hasWayland(value.x)) return { name, ok: true, detail: `Wayland, with XWayland at ${DISPLAY}${how}` }
  return { name, ok: true, detail: `X11 at ${DISPLAY}, with ${value.isManaged ? "a" : "no"} window manager${how}` }
}

const accessibilityBus = async (session: Session, deadline: Deadline): Promise<Check> => {
  const { problem, value } = await session.bus.use(deadline, async ({ address }) => address)
  const next = session.env.AT_SPI_BUS_ADDRESS
    ? "AT_SPI_BUS_ADDRESS names that address: unset it, or set it as in your desktop session"
    : "Set DBUS_SESSION_BUS_ADDRESS as in your desktop session"
  const detail = value ?? `${problem}. ${next}; without the bus only windows can be waited on.`
  return { name: "accessibility bus", ok: problem === undefined, detail }
}

const windows = async (session: Session, deadline: Deadline): Promise<Check> => {
  const name = "windows"
  const wayland = await session.wayland()
  const [compositor, layout] = [await wayland?.compositor(deadline), await wayland?.layout(deadline)]
  if (layout?.problem !== undefined) return { name, ok: false, detail: layout.problem }
  if (layout?.value)
    return { name, ok: true, detail: `${compositor?.value?.name} lists them all, with their titles and bounds` }
  const hasShell = (await session.bus.use(deadline, (bus) => bus.list(deadline))).value?.some(isShell)
  const source = `${hasShell ? "GNOME Shell" : "this compositor"} does not list them, so each app is asked for its own`
  return { name, ok: false, detail: `${source}; those of an app that hangs or is off the bus are unknown` }
}

const screenshots = async (session: Session, deadline: Deadline): Promise<Check> => {
  const name = "screenshots"
  if (await Screenshots.hasGrim(session, deadline)) return { name, ok: true, detail: "through grim" }
  const { problem, value } = await session.sessionBus.use(deadline, ({ connection }) => Screenshot.consent(connection))
  if (value === "given") return { name, ok: true, detail: "through the desktop's portal, with your consent" }
  return { name, ok: false, detail: value ? Screenshots.withoutConsent(value) : problem }
}

const abilities = async (session: Session, deadline: Deadline) => {
  const x = await session.x.use(deadline, async (server) => server)
  const isWayland = (x.value || waylandSocket(session.env)) && (await session.wayland(x.value))
  const found = isWayland ? await Promise.all([windows(session, deadline), screenshots(session, deadline)]) : []
  const [locked] = (await (await session.lock())?.gaps(deadline)) ?? []
  const isDeaf = (await session.bus.use(deadline, (bus) => wouldChangeSetting(bus, deadline.signal))).value
  const deaf =
    "not asked for, because this at-spi2 would turn on your toolkit-accessibility setting; waits look on a timer instead"
  return [
    ...found,
    ...(isWayland && RemoteDesktop.wasGranted(session.env)
      ? [{ name: "input", ok: true, detail: "you have consented to it" }]
      : []),
    await Effect.runPromise(Pictures.ocrCheck(session.given), { signal: deadline.signal }),
    ...(locked ? [{ name: "lock", ok: false, detail: `${locked.detail}, so nothing counts as gone` }] : []),
    ...(isDeaf ? [{ name: "change events", ok: false, detail: deaf }] : []),
  ]
}

const only = (env: Env, names: ReadonlyArray<string>) =>
  Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, env[name]]] : [])))

/**
 * The fewest variables that an MCP server must be given to find this session, both now and after the next login, when
 * some of them will have other values.
 */
const forClient = async ({ env }: Session, deadline: Deadline) => {
  const leadsHere = async (names: ReadonlyArray<string>) => {
    const found = (await Discovery.find(only(env, ["HOME", "DBUS_SYSTEM_BUS_ADDRESS", ...names]), deadline)).env
    const isSame = (name: string) => !env[name] || found?.[name] === env[name]
    return found !== undefined && ["DISPLAY", "WAYLAND_DISPLAY"].every(isSame) && !env.AT_SPI_BUS_ADDRESS
  }
  if (await leadsHere([])) return {}
  const isFolderEnough = env.WAYLAND_DISPLAY && (await leadsHere(["XDG_RUNTIME_DIR"]))
  return only(env, isFolderEnough ? ["XDG_RUNTIME_DIR"] : variables)
}

export const diagnose = async (session: Session, deadline: Deadline): Promise<Diagnosis> => {
  const refusal = await session.locate(deadline)
  const checks = await Promise.all([display(session, refusal, deadline), accessibilityBus(session, deadline)])
  const [able, env] = await Promise.all([abilities(session, deadline), forClient(session, deadline)])
  return { checks, abilities: able, env, session: session.env }
}

/** Finds the user's graphical session for a process that was not told of it, such as an MCP server. */
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs"
import * as Processes from "../apps/Processes.js"
import * as Address from "../dbus/Address.js"
import { Connection } from "../dbus/Connection.js"
import * as Types from "../dbus/Types.js"
import type { Deadline } from "../io/Deadline.js"
import * as Log from "../io/Log.js"
import * as Socket from "../io/Socket.js"
import * as Display from "../x11/Display.js"
import * as Server from "../x11/Server.js"
import { type Env, isAccountsOwn, systemBusAddress } from "./Env.js"
import * as Logind from "./Logind.js"

/** The session's variables, or why none was chosen, as a clause. */
export type Found =
  { readonly env: Env; readonly refusal?: undefined } | { readonly env?: undefined; readonly refusal: string }

const answerWithinMs = 1_000
const usersFolder = `/run/user/${process.getuid?.()}`

/** Runs `work` with a signal that closes whatever it opened. Undefined if it fails or is slow. */
const briefly = async <A>(doing: string, deadline: Deadline, work: (signal: AbortSignal) => Promise<A>) => {
  const done = new AbortController()
  return deadline.race(work(done.signal).catch(Log.ignoring(doing)), answerWithinMs).finally(() => done.abort())
}

/**
 * Whether a server accepts connections at this socket. That the file exists proves nothing, since a crash leaves it
 * behind.
 */
const listens = (path: string, deadline: Deadline) =>
  briefly("trying a socket", deadline, async (signal) => Boolean(await Socket.open([{ path }], signal)))

const keepIf = async <A>(items: Iterable<A>, test: (item: A) => unknown) =>
  (await Promise.all([...items].map(async (item) => ((await test(item)) ? [item] : [])))).flat()

const logins = (given: Env, deadline: Deadline) => {
  const address = systemBusAddress(given)
  if (address === undefined) return undefined
  return briefly("asking logind", deadline, async (signal) => Logind.graphical(await Connection.toBus(address, signal)))
}

const environment = Types.property("org.freedesktop.systemd1.Manager", "Environment", Types.array(Types.string))

/** GNOME and Plasma give their variables to systemd's user manager, for the services that it starts. */
const ofManager = async (bus: string, deadline: Deadline) => {
  const all = await briefly("asking systemd", deadline, async (signal) =>
    (await Connection.toBus(bus, signal)).call("org.freedesktop.systemd1", "/org/freedesktop/systemd1", environment),
  )
  return (name: string) => all?.find((each) => each.startsWith(`${name}=`))?.slice(name.length + 1)
}

/** The variables of each of the user's processes that has this folder as its XDG_RUNTIME_DIR, the oldest first. */
const ofPrograms = (folder: string) => {
  const real = realpathSync(folder)
  return Processes.own()
    .sort((a, b) => Number(a.startedAt) - Number(b.startedAt))
    .map(({ pid }) => Processes.variables(pid))
    .filter((value) => {
      const own = value("XDG_RUNTIME_DIR")
      return own !== undefined && Processes.attempt(() => realpathSync(own)) === real
    })
}

const isLocalAndLive = (display: string, deadline: Deadline) => {
  const [place] = /^:\d+(\.\d+)?$/.test(display) ? Display.parse(display).sockets : []
  return place !== undefined && "path" in place && listens(place.path, deadline)
}

/** Mutter, KWin and GDM make a newly named cookie file at each login. */
const newestCookie = (folder: string) =>
  [...readdirSync(folder).filter((name) => /^(\.mutter-Xwaylandauth\.|xauth_)/.test(name)), "gdm/Xauthority"]
    .map((name) => `${folder}/${name}`)
    .filter(existsSync)
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)[0]

/**
 * Whether a display is the XWayland of the session in this folder. One that accepts the folder's cookie is, even if no
 * running program has it as its DISPLAY.
 */
const isXwaylandOf = async (folder: string, display: string | undefined, deadline: Deadline) => {
  const cookie = newestCookie(folder)
  if (!cookie || !display || !(await isLocalAndLive(display, deadline))) return false
  return briefly(
    "trying a display",
    deadline,
    async (signal) => (await Server.connect(display, cookie, signal)).isXwayland,
  )
}

const several = (names: ReadonlyArray<string>): Found => ({
  refusal: `this user has ${names.length} graphical sessions (${names.join(", ")}), and deskwait does not guess`,
})

const noneOf = (all: ReadonlyArray<Logind.Login> = []): Found => {
  const others = [...new Set(all.filter(({ uid }) => uid !== process.getuid?.()).map(({ user }) => user))]
  const whose = others.length > 0 ? `; the desktop here is ${others.join(" and ")}'s, so run deskwait as that user` : ""
  return { refusal: `this user has no graphical session${whose}` }
}

/**
 * Works out the variables of the session that uses this runtime folder. The Wayland socket is chosen first. The display
 * and its cookie then come from logind, from systemd's user manager, or from the session's running programs. Undefined
 * if the folder leads to neither a live socket nor a live display.
 */
const inFolder = async (folder: string, given: Env, login: Logind.Login | undefined, deadline: Deadline) => {
  const bus = Address.ofPath(`${folder}/bus`)
  const sockets = readdirSync(folder).filter((name) => /^wayland-[\w-]+$/.test(name))
  const [manager, live] = await Promise.all([
    ofManager(bus, deadline),
    keepIf(sockets, (name) => listens(`${folder}/${name}`, deadline)),
  ])
  // A compositor that runs in a window has a socket here too, so a socket that the caller or systemd names is
  // preferred.
  const named = [given.WAYLAND_DISPLAY, manager("WAYLAND_DISPLAY")].find((name) => live.includes(name ?? ""))
  const waylands = named ? [named] : login?.type === "x11" ? [] : live
  if (waylands.length > 1) return several(waylands)
  const [WAYLAND_DISPLAY] = waylands

  const isInSession = (value: (name: string) => string | undefined) =>
    value("DISPLAY") !== undefined && (WAYLAND_DISPLAY === undefined || value("WAYLAND_DISPLAY") === WAYLAND_DISPLAY)
  const managed = isInSession(manager) && (await isLocalAndLive(manager("DISPLAY") ?? "", deadline))
  const witnesses = managed ? [manager] : ofPrograms(folder).filter(isInSession)
  const claimed = login?.display ? [login.display] : witnesses.flatMap((value) => value("DISPLAY") ?? [])
  const displays = await keepIf(new Set(claimed), (display) => isLocalAndLive(display, deadline))
  if (WAYLAND_DISPLAY === undefined && displays.length > 1) return several(displays)
  const isGivenOurs =
    displays.includes(given.DISPLAY ?? "") || (WAYLAND_DISPLAY && (await isXwaylandOf(folder, given.DISPLAY, deadline)))
  const DISPLAY = isGivenOurs ? given.DISPLAY : displays[0]
  if (WAYLAND_DISPLAY === undefined && DISPLAY === undefined) return undefined

  const inherited = (name: string) => witnesses.find((value) => value("DISPLAY") === DISPLAY && value(name))?.(name)
  const cookie = inherited("XAUTHORITY")
  const env = {
    DISPLAY,
    XAUTHORITY: cookie && existsSync(cookie) ? cookie : newestCookie(folder),
    WAYLAND_DISPLAY,
    XDG_RUNTIME_DIR: folder,
    DBUS_SESSION_BUS_ADDRESS: inherited("DBUS_SESSION_BUS_ADDRESS") ?? bus,
  }
  return { env }
}

/** The one graphical session in the runtime folder that was given, or else in the account's. */
export const find = async (given: Env, deadline: Deadline): Promise<Found> => {
  const isGiven = given.XDG_RUNTIME_DIR !== undefined && existsSync(given.XDG_RUNTIME_DIR)
  if (!isGiven && !isAccountsOwn(given))
    return { refusal: "no session was looked for, as HOME is not this user's home" }
  const folder = (isGiven && given.XDG_RUNTIME_DIR) || usersFolder
  const all = await logins(given, deadline)
  const owner = statSync(folder, { throwIfNoEntry: false })?.uid
  if (owner === undefined) return noneOf(all)
  if (owner !== process.getuid?.())
    return { refusal: `${folder} is another user's (uid ${owner}), so run deskwait as that user` }

  const own = (all ?? []).filter(({ uid }) => uid === owner)
  const isChosen = given.DISPLAY || given.WAYLAND_DISPLAY
  if (own.length > 1 && !isChosen) return several(own.map(({ id, type }) => `${type} session ${id}`))
  return (await inFolder(folder, given, own.length === 1 ? own[0] : undefined, deadline)) ?? noneOf(all)
}

const isLive = (address: string | undefined) => Boolean(address) && Address.paths(address ?? "").every(existsSync)

/**
 * The given variables, completed from the session. A display that was named is never swapped for another: a script
 * whose Xvfb has died must not go on to click on the user's desktop. The exception is a cookie file from an earlier
 * login, which shows that the variables were copied from a session like this one.
 */
export const complete = (given: Env, found: Env, displayWorks: boolean): Env => {
  const { DISPLAY, XAUTHORITY = "", WAYLAND_DISPLAY } = given
  const wasCopied = !displayWorks && XAUTHORITY.startsWith(`${found.XDG_RUNTIME_DIR}/`) && !existsSync(XAUTHORITY)
  const isSame = DISPLAY
    ? DISPLAY.replace(/\.\d+$/, "") === found.DISPLAY?.replace(/\.\d+$/, "")
    : !WAYLAND_DISPLAY || WAYLAND_DISPLAY === found.WAYLAND_DISPLAY
  if (!isSame && !wasCopied) return given
  return {
    ...given,
    ...found,
    ...(displayWorks && { DISPLAY, XAUTHORITY: given.XAUTHORITY }),
    ...(isLive(given.DBUS_SESSION_BUS_ADDRESS) && { DBUS_SESSION_BUS_ADDRESS: given.DBUS_SESSION_BUS_ADDRESS }),
    AT_SPI_BUS_ADDRESS: isLive(given.AT_SPI_BUS_ADDRESS) ? given.AT_SPI_BUS_ADDRESS : undefined,
  }
}

import { writeFileSync } from "node:fs"
import { userInfo } from "node:os"
import { join } from "node:path"
import { eventually } from "./desktop.mjs"

/** Calls a method with dbus-send, whose syntax the arguments have, and gives the reply as text. */
export const call = async (desktop, bus, name, path, ...message) =>
  (await desktop.run("dbus-send", [`--bus=${bus}`, "--print-reply=literal", `--dest=${name}`, path, ...message])).trim()

export const askBus = (desktop, bus, method, ...values) =>
  call(desktop, bus, "org.freedesktop.DBus", "/org/freedesktop/DBus", `org.freedesktop.DBus.${method}`, ...values)

export const nameAppears = (desktop, bus, name) =>
  eventually(name, async () => (await askBus(desktop, bus, "NameHasOwner", `string:${name}`)).endsWith("true"))

const startBus = ({ startDaemon }, name, address, configuration, options) => {
  const args = [configuration, "--nofork", "--nopidfile", `--address=${address}`, "--print-address"]
  return startDaemon(name, "dbus-daemon", args, /^unix:.*\n/m, options)
}

/** The session bus and the accessibility bus. With `debian13`, the services that they start are Debian 13's too. */
export const startBuses = async (parts, { debian13 = false } = {}) => {
  const { desktop } = parts
  const session = `unix:path=${join(desktop.env.XDG_RUNTIME_DIR, "bus")}`
  await startBus(parts, "sessionBus", session, "--session", { debian13 })
  desktop.env.DBUS_SESSION_BUS_ADDRESS = session

  const pidOf = async (bus, name) =>
    Number((await askBus(desktop, bus, "GetConnectionUnixProcessID", `string:${name}`)).split(" ").at(-1))

  // Both start by activation, as on a real desktop, wherever the distribution keeps them.
  const accessibility = await call(desktop, session, "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
  await askBus(desktop, accessibility, "StartServiceByName", "string:org.a11y.atspi.Registry", "uint32:0")
  const [busLauncher, accessibilityBus, registry] = await Promise.all([
    pidOf(session, "org.a11y.Bus"),
    pidOf(accessibility, "org.freedesktop.DBus"),
    pidOf(accessibility, "org.a11y.atspi.Registry"),
  ])
  Object.assign(desktop.pids, { busLauncher, accessibilityBus, registry })
  desktop.accessibilityBusAddress = accessibility
}

const openPolicy = `<busconfig><listen>unix:tmpdir=/tmp</listen><auth>EXTERNAL</auth><policy context="default">
  <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>`

const login1 = "org.freedesktop.login1"

/** Changes properties of one of the mock logind's sessions. Values are in GVariant's text form, such as "true". */
export const updateSession = (desktop, id, properties) => {
  const entries = Object.entries(properties).map(([name, value]) => `'${name}': <${value}>`)
  const object = ["--system", "-d", login1, "-o", `/org/freedesktop/login1/session/${id}`]
  const update = ["-m", "org.freedesktop.DBus.Mock.UpdateProperties", `${login1}.Session`, `{${entries}}`]
  return desktop.run("gdbus", ["call", ...object, ...update], { debian13: true })
}

/** Adds a Wayland session to the mock logind. */
export const addSession = async (
  desktop,
  id,
  { uid, username } = /** @type {{ uid: number, username: string }} */ (userInfo()),
) => {
  const values = [`string:${id}`, "string:seat0", `uint32:${uid}`, `string:${username}`, "boolean:true"]
  const add = ["/org/freedesktop/login1", "org.freedesktop.DBus.Mock.AddSession", ...values]
  await call(desktop, desktop.env.DBUS_SYSTEM_BUS_ADDRESS, login1, ...add)
  await updateSession(desktop, id, { Type: "'wayland'" })
}

/** A system bus of the desktop's own, with a mock logind that knows of one session, "c1". */
export const startLogind = async (parts) => {
  const { desktop, folder } = parts
  const address = desktop.env.DBUS_SYSTEM_BUS_ADDRESS
  const configuration = join(folder, "system-bus.conf")
  writeFileSync(configuration, openPolicy)
  await startBus(parts, "systemBus", address, `--config-file=${configuration}`)
  desktop.spawn("python3", ["-m", "dbusmock", "--system", "--template", "logind"], { debian13: true })
  await nameAppears(desktop, address, login1)
  await addSession(desktop, "c1")
  desktop.env.XDG_SESSION_ID = "c1"
}

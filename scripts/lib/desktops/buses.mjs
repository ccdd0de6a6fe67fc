import { writeFileSync } from "node:fs"
import { userInfo } from "node:os"
import { join } from "node:path"
import * as Buses from "../../../packages/cli/src/desktop/Buses.ts"
import { commandOf, eventually } from "./desktop.mjs"

export const call = (desktop, ...args) => Buses.call(desktop.own, ...args)

export const askBus = (desktop, ...args) => Buses.askBus(desktop.own, ...args)

export const nameAppears = (desktop, bus, name) =>
  eventually(name, async () => (await askBus(desktop, bus, "NameHasOwner", `string:${name}`)).endsWith("true"))

/** The session bus and the accessibility bus. With `debian13`, the services that they start are Debian 13's too. */
export const startBuses = async (desktop, { debian13 = false } = {}) => {
  const { accessibility, session } = await Buses.start(desktop.own, commandOf("dbus-daemon", [], debian13))
  const pidOf = async (bus, name) =>
    Number((await askBus(desktop, bus, "GetConnectionUnixProcessID", `string:${name}`)).split(" ").at(-1))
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
export const startLogind = async (desktop) => {
  const address = desktop.env.DBUS_SYSTEM_BUS_ADDRESS
  const configuration = join(desktop.own.folder, "system-bus.conf")
  writeFileSync(configuration, openPolicy)
  await Buses.startBus(desktop.own, "systemBus", address, ["dbus-daemon", `--config-file=${configuration}`])
  desktop.spawn("python3", ["-m", "dbusmock", "--system", "--template", "logind"], { debian13: true })
  await nameAppears(desktop, address, login1)
  await addSession(desktop, "c1")
  desktop.env.XDG_SESSION_ID = "c1"
}

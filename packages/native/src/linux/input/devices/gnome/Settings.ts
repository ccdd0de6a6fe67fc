/** What GNOME's services tell any program about the keyboard and the screens. Nothing here changes anything. */
import { type Connection, unlessRefused } from "../../../dbus/Connection.js"
import { type Decoder, method } from "../../../dbus/Message.js"
import * as Types from "../../../dbus/Types.js"
import { portal, portalPath } from "../../../portal/Portal.js"

const sourceKinds: Decoder<Array<string>> = {
  signature: "v",
  read: (body) => {
    // The portal wraps a setting in a second variant.
    while (body.signature() === "v");
    return body.array(8, () => [body.string(), body.string()][0] ?? "")
  },
}

const sourcesSetting = Types.strings("org.gnome.desktop.input-sources", "sources")

/** The kind of each of the user's input sources: "xkb" for a layout, or "ibus" for an input method. */
export const inputSources = (connection: Connection) =>
  connection.call(portal, portalPath, method("org.freedesktop.portal.Settings", "Read", sourceKinds, sourcesSetting))

const remoteDesktop = "org.gnome.Mutter.RemoteDesktop"
const sessionsPath = "/org/gnome/Mutter/RemoteDesktop/Session"

/**
 * Mutter publishes the state of Caps Lock on each remote session, such as the one that the portal has opened for us.
 */
export const isCapsLocked = async (connection: Connection) => {
  const sessions = await connection.call(remoteDesktop, sessionsPath, Types.introspect)
  const state = Types.property(`${remoteDesktop}.Session`, "CapsLockState", Types.boolean)
  const answers = [...sessions.matchAll(/<node name="(\w+)"/g)].map(([, name]) =>
    connection.call(remoteDesktop, `${sessionsPath}/${name}`, state).catch(unlessRefused(false)),
  )
  return (await Promise.all(answers)).includes(true)
}

const monitors = "a((ssss)a(siiddada{sv})a{sv})"
const physicalLayout = 2

/** For each screen, by how much Mutter multiplies a move of the pointer. */
const pointerScales: Decoder<Array<number>> = {
  signature: `u${monitors}a(iiduba(ssss)a{sv})a{sv}`,
  read: (body) => {
    body.skip(`(u${monitors})`)
    const scales = body.array(8, () => {
      body.skip("(ii)")
      const scale = body.double()
      for (const type of ["u", "b", "a(ssss)", "a{sv}"]) body.skip(type)
      return scale
    })
    const modes = body.array(8, () => {
      const [name, type] = [body.string(), body.signature()]
      return name === "layout-mode" ? body.uint() : void body.skip(type)
    })
    return modes.includes(physicalLayout) ? scales : scales.map(() => 1)
  },
}

const displayConfig = "org.gnome.Mutter.DisplayConfig"

export const screens = (connection: Connection) =>
  connection.call(
    displayConfig,
    "/org/gnome/Mutter/DisplayConfig",
    method(displayConfig, "GetCurrentState", pointerScales),
  )

/**
 * Returns once the portal's GNOME backend has passed on all the input that it was given, since it answers calls in
 * order.
 */
export const portalCaughtUp = (connection: Connection) =>
  connection.call(
    "org.freedesktop.impl.portal.desktop.gnome",
    portalPath,
    Types.property("org.freedesktop.impl.portal.RemoteDesktop", "AvailableDeviceTypes", Types.uint),
  )

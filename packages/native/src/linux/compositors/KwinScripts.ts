/** The scripts that KWin runs for us. Each sends its news to `Caller` over D-Bus, and unloads itself in the end. */

export interface Caller {
  /** Our unique name on the session bus. */
  readonly address: string
  readonly path: string
  /** What KWin knows the script by. */
  readonly name: string
}

const prelude = (caller: Caller) => `
const { address, path, name } = ${JSON.stringify(caller)}
const tell = (text) => callDBus(address, path, "deskwait.Kwin", "Tell", text)
const unload = () => callDBus("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting", "unloadScript", name)
`

/** Sends the layout once, as JSON. Internal windows are KWin's own, such as its window switcher. */
export const layout = (caller: Caller) => `${prelude(caller)}
const box = ({ x, y, width, height }) =>
  ({ x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) })
let oldestFirst
const isHere = (places, here) => places.length === 0 || places.includes(here)
const describe = (window) => ({
  key: String(window.internalId),
  age: -oldestFirst.indexOf(window),
  pid: window.pid,
  appId: String(window.desktopFileName || window.resourceClass),
  title: window.captionNormal ?? window.caption,
  bounds: box(window.clientGeometry),
  withShadow: box(window.bufferGeometry),
  isOnScreen: !window.minimized && !window.hidden && isHere(window.desktops, workspace.currentDesktop)
    && isHere(window.activities, workspace.currentActivity),
  isMinimized: window.minimized,
  isActive: window.active,
  isModal: window.modal,
  owner: window.transientFor ? String(window.transientFor.internalId) : undefined,
  isX: String(window).includes("X11Window"),
})
const isToplevel = (window) => !window.deleted && !window.popupWindow && !String(window).includes("InternalWindow")
try {
  oldestFirst = Array.from(workspace.windowList())
  const toplevels = Array.from(workspace.stackingOrder).filter(isToplevel).map(describe).reverse()
  tell(JSON.stringify({ toplevels, screen: box(workspace.virtualScreenGeometry) }))
} catch (error) {
  tell("null")
}
unload()
`

/**
 * Sends "moved" when a window's box or its place in the stack changes, and "changed" for any other change. It unloads
 * itself once our connection has left the bus.
 */
export const changes = (caller: Caller) => `${prelude(caller)}
const changed = () => tell("changed")
const moved = () => tell("moved")
const follow = (window) => {
  for (const signal of ["caption", "minimized", "hidden", "desktops", "activities", "modal", "transient", "desktopFileName"])
    window[signal + "Changed"]?.connect(changed)
  for (const signal of ["clientGeometry", "stackingOrder"]) window[signal + "Changed"]?.connect(moved)
}
workspace.windowList().forEach(follow)
workspace.windowAdded.connect(follow)
for (const signal of ["windowAdded", "windowRemoved", "windowActivated", "currentDesktopChanged", "currentActivityChanged"])
  workspace[signal].connect(changed)
workspace.virtualScreenGeometryChanged.connect(moved)

const bus = "org.freedesktop.DBus"
const timer = new QTimer()
timer.timeout.connect(() => callDBus(bus, "/", bus, "NameHasOwner", address, (isThere) => isThere || unload()))
timer.start(2000)
changed()
`

/** Activates a window, which also restores it and goes to its workspace, or asks it to close. */
export const request = (what: "focus" | "close", key: string) => (caller: Caller) =>
  `${prelude(caller)}
const window = Array.from(workspace.windowList()).find((each) => String(each.internalId) === ${JSON.stringify(key)})
if (window) ${what === "focus" ? "workspace.activeWindow = window" : "window.closeWindow()"}
tell("null")
unload()
`

export const pointer = (caller: Caller) => `${prelude(caller)}
tell(JSON.stringify({ x: workspace.cursorPos.x, y: workspace.cursorPos.y }))
unload()
`

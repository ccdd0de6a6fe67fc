/** What GNOME adds to the portal's plain keyboard and pointer. */
import { CallBatch } from "../../../atspi/CallBatch.js"
import type { Peer } from "../../../atspi/Peer.js"
import { Accessible } from "../../../atspi/Protocol.js"
import type { Remote } from "../../../portal/Remote.js"
import { holds } from "../../Point.js"
import type { Target } from "../Devices.js"
import { covered, type Seat, type Spot } from "../Seat.js"
import { outside, type RawPointer, type Shown } from "../wayland/Shown.js"
import { GnomeWindow } from "./GnomeWindow.js"
import { InputSources } from "./InputSources.js"
import * as Settings from "./Settings.js"
import * as Stage from "./Stage.js"

/**
 * An XWayland window under GNOME. X tells everything about it except what lies over it, which the shell's tree does.
 * That tree does not say which X window is which, so this one is clicked only while it has the focus.
 */
const throughXwayland = (shell: Peer, { deadline, session, window }: Target, x: Seat): Shown => ({
  ...x,
  peer: async () =>
    (await session.bus.use(deadline, (bus) => bus.list(deadline))).value?.find(({ pid }) => pid === window.pid),
  locate: (spot: Spot) =>
    CallBatch.run(shell, deadline, async (calls) => {
      const [stage, obstacle] = await Promise.all([Stage.read(calls), x.lacksFocus()])
      const top = stage?.windows.find(({ box }) => holds(box, spot))
      if (stage === undefined || top === undefined || !window.bounds || !holds(window.bounds, spot)) return outside
      const isOurs = top.name === "X11 window" && !(await stage.isShellAt(spot))
      return obstacle ?? (isOurs ? { ...spot, screen: stage.screen } : covered)
    }),
})

/** Nothing tells where the pointer is, so it is first pushed into the bottom right corner, which is no hot corner. */
const mover =
  (remote: Remote): RawPointer["move"] =>
  async ({ screen, x, y }) => {
    const [scale = 1, ...others] = await Settings.screens(remote.connection)
    if (others.length > 0) return "with several screens, GNOME's portal gives no way to put the pointer at a place"
    await remote.moveBy(screen.width, screen.height)
    await remote.moveBy((x - (screen.x + screen.width - 1)) / scale, (y - (screen.y + screen.height - 1)) / scale)
    return undefined
  }

export const of = (shell: Peer, target: Target, remote: () => Promise<Remote | string>, x: Seat | undefined) => {
  const shown = x ? throughXwayland(shell, target, x) : new GnomeWindow(shell, target, remote)
  let sources: InputSources | undefined
  return {
    shown,
    mover,
    layouts: (portal: Remote) => (sources ??= new InputSources(shell, portal, target, () => shown.lacksFocus())),
    /**
     * Waits until the input that was sent has passed through the portal and then the shell, by making calls that queue
     * behind it in each.
     */
    flush: async () => {
      const portal = await remote()
      if (typeof portal !== "string") await target.deadline.race(Settings.portalCaughtUp(portal.connection))
      await CallBatch.run(shell, target.deadline, async (calls) => {
        for (let turn = 0; turn < 2; turn++) await calls.ask(shell.root, Accessible.role)
      })
    },
    release: async () => sources?.putBack(),
  }
}

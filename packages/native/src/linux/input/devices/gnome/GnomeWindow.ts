/**
 * A native window under GNOME, which takes no requests about windows. It is raised and closed with the shell's keyboard
 * shortcuts.
 */
import type { Bounds } from "deskwait/port"
import { CallBatch } from "../../../atspi/CallBatch.js"
import * as Frames from "../../../atspi/Frames.js"
import type { Peer } from "../../../atspi/Peer.js"
import { Accessible, Action } from "../../../atspi/Protocol.js"
import * as GnomeShell from "../../../compositors/GnomeShell.js"
import type { Remote } from "../../../portal/Remote.js"
import * as AppFrames from "../../../windows/AppFrames.js"
import { holds } from "../../Point.js"
import type { Target } from "../Devices.js"
import { closed, covered, type Obstacle, type Spot, underPopup, unfocused } from "../Seat.js"
import { keysymsOf, ofLiteral } from "../Strokes.js"
import { outside, type Shown } from "../wayland/Shown.js"
import * as Stage from "./Stage.js"

/** Shift+Alt+Escape activates the window that was used longest ago, so pressing it again and again reaches each one. */
const [nextWindow = [], closeWindow = []] = ofLiteral("alt+shift+escape alt+f4").map(keysymsOf)
const switchWithinMs = 2_000
const othersWithinMs = 1_000
const mostActions = 128

export class GnomeWindow implements Shown {
  private found: Promise<AppFrames.AppFrame | undefined> | undefined

  constructor(
    private readonly shell: Peer,
    private readonly target: Target,
    private readonly remote: () => Promise<Remote | string>,
  ) {}

  async peer() {
    return (await this.find())?.peer
  }

  /** Only the app itself says whether it has the keyboard. */
  async lacksFocus(): Promise<Obstacle> {
    const own = await this.find()
    if (own === undefined) return closed
    return CallBatch.run(own.peer, this.target.deadline, async (calls) => {
      const states = await calls.ask(own.frame.at, Accessible.states)
      if (states === undefined) return calls.gap?.detail ?? closed
      return states.has("active") ? undefined : unfocused
    })
  }

  async raise(): Promise<Obstacle> {
    const obstacle = await this.lacksFocus()
    if (obstacle !== unfocused || (await this.peer()) === this.shell)
      return obstacle === unfocused ? undefined : obstacle
    const remote = await this.remote()
    if (typeof remote === "string") return `the window is not in front, and ${remote}`
    const { deadline } = this.target
    const count = (await GnomeShell.read(this.shell, deadline))?.surfaces.length ?? 0
    const order = async (calls: CallBatch) => `${(await Stage.read(calls))?.windows.map(({ at }) => at.path)}`
    return CallBatch.run(this.shell, deadline, async (calls) => {
      const stage = await Stage.read(calls)
      // The Escape in the shortcut would close the shell's dialog or overview.
      if (await stage?.isShellModal()) return "GNOME Shell has a dialog or its overview open"
      const shown = stage?.windows.length ?? 0
      for (let turn = 0; turn < count + shown && deadline.leftMs > 0; turn++) {
        const before = await order(calls)
        await remote.chord(nextWindow)
        const hasFocus = async () => (await this.lacksFocus()) === undefined
        const hasMoved = await calls.until(
          async () => (await hasFocus()) || (await order(calls)) !== before,
          switchWithinMs,
        )
        if (await this.comesForward(calls)) return undefined
        if (!hasMoved) break
      }
      return "GNOME did not bring the window forward: it is on another workspace, or Shift+Alt+Escape no longer switches windows"
    })
  }

  /** Uses GTK 4's action "window.close", which needs no consent, and otherwise presses Alt+F4. */
  async close(): Promise<Obstacle> {
    const own = await this.find()
    if (own === undefined) return closed
    const { at } = own.frame
    const wasAsked = await CallBatch.run(own.peer, this.target.deadline, async (calls) => {
      const length = Math.min(mostActions, (await calls.ask(at, Action.count)) ?? 0)
      const names = await Promise.all(Array.from({ length }, (_, index) => calls.ask(at, Action.name(index))))
      const index = names.indexOf("window.close")
      return index >= 0 && (await calls.ask(at, Action.perform(index))) !== false
    })
    if (wasAsked) return undefined
    const remote = await this.remote()
    if (typeof remote === "string") return `only Alt+F4 can ask this window to close, and ${remote}`
    const obstacle = (await this.raise()) ?? (await this.lacksFocus())
    if (obstacle === undefined) await remote.chord(closeWindow)
    return obstacle
  }

  /**
   * The shell's boxes have no titles, so the window's own is found by its size. Of several with that size, the front
   * one is taken if the window is active. A box in front that fits no app's window is taken for one of this window's
   * popups.
   */
  async locate(spot: Spot) {
    const own = await this.find()
    if (own === undefined) return closed
    const [isActive, frame] = await Promise.all([this.lacksFocus().then((obstacle) => !obstacle), this.measure(own)])
    return CallBatch.run(this.shell, this.target.deadline, async (calls) => {
      const stage = await Stage.read(calls)
      if (stage === undefined || frame === undefined) return calls.gap?.detail ?? closed
      const { screen, windows } = stage
      if (own.peer === this.shell) return (await stage.isShellAt(spot)) ? { ...spot, screen } : covered
      const [mine, ...twins] = windows.filter(({ box }) => placesOf(frame, box).length > 0)
      if (mine === undefined || (twins.length > 0 && !isActive)) return "GNOME does not tell where the window is"
      // The elements of a window with no bounds are placed from its own corner.
      const corner = this.target.window.bounds ? undefined : placesOf(frame, mine.box)[0]?.bounds
      const point = { x: spot.x + (corner?.x ?? 0), y: spot.y + (corner?.y ?? 0) }
      const top = windows.slice(0, windows.indexOf(mine) + 1).find(({ box }) => holds(box, point))
      if (top === undefined || !holds(screen, point)) return outside
      if (await stage.isShellAt(point)) return "a part of GNOME Shell, such as a notification, lies over that point"
      if (top === mine) return { ...point, screen }
      const isPopup =
        isActive &&
        !(await this.frames()).some(
          (other) => other.frame.native !== "window" && placesOf(other.frame, top.box).length > 0,
        )
      if (!isPopup) return covered
      return spot.inPopup || spot.isPassing ? { ...point, screen } : underPopup
    })
  }

  /** An app hears that it has the focus a moment after the shell has put its window in front. */
  private async comesForward(calls: CallBatch) {
    const [own, stage] = await Promise.all([this.find(), Stage.read(calls)])
    const front = stage?.windows[0]
    const mayBeOurs = own && front && placesOf(own.frame, front.box).length > 0
    return calls.until(async () => (await this.lacksFocus()) === undefined, mayBeOurs ? switchWithinMs : 100)
  }

  private async measure({ frame, peer }: AppFrames.AppFrame) {
    return (await AppFrames.read(peer, this.target.deadline)).value.find(({ at }) => at.path === frame.at.path)
  }

  private async frames(pid?: number) {
    const { deadline, session } = this.target
    const peers = (await session.bus.use(deadline, (bus) => bus.list(deadline))).value ?? []
    const asked = peers.filter((peer) => pid === undefined || peer.pid === pid)
    return (await AppFrames.ofAll(asked, pid === undefined ? deadline.atMost(othersWithinMs) : deadline)).value
  }

  /** A portal's file dialog is listed under the app that asked for it, and drawn by another. */
  private find() {
    const { id, pid } = this.target.window
    const isIt = ({ frame }: AppFrames.AppFrame) => Frames.windowId(frame.at) === id
    this.found ??= this.frames(pid).then(async (own) => own.find(isIt) ?? (await this.frames()).find(isIt))
    return this.found
  }
}

/** Where the frame would lie if this box were its window's. */
const placesOf = (frame: Frames.Frame, box: Bounds) =>
  GnomeShell.candidates(frame, { surfaces: [{ box, isHidden: false }] })

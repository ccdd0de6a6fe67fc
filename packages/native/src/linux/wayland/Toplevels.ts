/** Turns a compositor's windows into the port's, and pairs them with their frames. */
import type { AppFacts, Gap, Reading, WindowFacts, WindowsQuery } from "deskwait/port"
import * as Processes from "../apps/Processes.js"
import type { Frame } from "../atspi/Frames.js"
import type { Peer } from "../atspi/Peer.js"
import type { Layout, Toplevel } from "../compositors/Compositor.js"
import type { Deadline } from "../io/Deadline.js"
import * as AppFrames from "../windows/AppFrames.js"
import * as Pairing from "../windows/Pairing.js"
import * as WindowId from "../windows/WindowId.js"
import type { Window } from "../x11/Window.js"

/** The compositor has already listed the windows, so a slow app is not waited for long. */
const framesWithinMs = 500

/** Bars and launchers draw on layers, which sway leaves out of its tree. */
const drawsLayers = (pid: number) => /layer-?shell/i.test(Processes.file(pid, "maps"))

export class Toplevels {
  /**
   * For each window's key, whether its accessible frame is a dialog. The frame has to be asked because Wayland has no
   * type for a dialog, and sway gives no owner either.
   */
  private readonly kinds = new Map<string, WindowFacts["dialog"]>()

  /** With `hasX`, XWayland's windows are left to X, which gives them the ids that they have everywhere else. */
  constructor(private readonly hasX: () => boolean) {}

  async list(
    layout: Layout,
    apps: ReadonlyArray<AppFacts>,
    peers: ReadonlyArray<Peer>,
    deadline: Deadline,
    { ignoresDialogs }: WindowsQuery,
  ): Promise<Reading<ReadonlyArray<WindowFacts>>> {
    for (const key of this.kinds.keys()) if (!layout.toplevels.some((each) => each.key === key)) this.kinds.delete(key)
    const asked = apps.map(async ({ pid }): Promise<Reading<ReadonlyArray<WindowFacts>>> => {
      const hasAny = layout.toplevels.some((each) => each.pid === pid)
      // An app answers nothing while it draws a new window for the first time.
      if (hasAny && ignoresDialogs) return { value: [], gaps: [] }
      const isKnown = hasAny && this.of(layout, pid).every(({ key }) => this.kinds.has(key))
      const own = isKnown ? [] : peers.filter((peer) => peer.pid === pid)
      const { gaps, value } = await AppFrames.ofAll(own, deadline.atMost(framesWithinMs))
      if (hasAny && gaps.length === 0) this.pair(layout, pid, new Map(value.map(({ frame, peer }) => [frame, peer])))
      if (hasAny || value.length === 0) return { value: [], gaps: [] }
      if (drawsLayers(pid)) return { value: value.map(AppFrames.toWindow), gaps }
      // The app has a frame, but the compositor lists no window for it. The window is opening or closing, or is shown
      // by another compositor than the one that was asked.
      const detail = `${value[0]?.peer.label} has a window that the compositor does not list`
      return { value: [], gaps: [{ reason: "partial_inventory", detail } satisfies Gap] }
    })
    const unlisted = await Promise.all(asked)
    const listed = this.native(layout).filter(({ pid }) => apps.some((app) => app.pid === pid))
    return {
      value: [...unlisted.flatMap(({ value }) => value), ...listed.map((toplevel) => this.facts(toplevel, layout))],
      gaps: unlisted.flatMap(({ gaps }) => gaps),
    }
  }

  /** Pairs all of one app's windows, and gives a way to look up each by its id. */
  pair(layout: Layout, pid: number, owners: ReadonlyMap<Frame, Peer>) {
    const toplevels = this.of(layout, pid).sort((a, b) => b.age - a.age)
    const windows = toplevels.map((toplevel) => this.outlined(toplevel, layout))
    // A Wayland app does not know where its windows are, and Qt makes up a position, so only sizes are compared.
    const frames = new Map(
      [...owners].map(([frame, peer]) => [
        { ...frame, extents: frame.extents && { ...frame.extents, x: 0, y: 0 } },
        peer,
      ]),
    )
    const { hasRivals, pairs } = Pairing.pair(windows, [...frames.keys()])

    // The windows still unpaired may be identical twins, or may differ from their frames in both name and size. GTK
    // lists its frames in the order in which they were made, so they are paired with the windows by age. Qt has no such
    // order.
    const loneWindows = windows.filter(({ facts }) => !pairs.has(facts.id))
    const loneFrames = [...frames].filter(([frame]) => ![...pairs.values()].some((pair) => pair.frame === frame))
    const isOrdered =
      loneFrames.length === 1 || loneFrames.every(([, peer]) => peer.identity?.toolkit.toLowerCase() === "gtk")
    if (isOrdered && loneFrames.length === loneWindows.length) {
      for (const [index, [frame]] of loneFrames.entries())
        pairs.set(loneWindows[index]?.facts.id ?? 0, { frame, isLasting: false })
    }
    for (const { key } of toplevels) {
      const pair = pairs.get(WindowId.derive(key))
      if (pair?.isLasting || (pair && AppFrames.dialogOf(pair.frame)))
        this.kinds.set(key, AppFrames.dialogOf(pair.frame))
    }

    return (id: number) => {
      const [window, pair] = [windows.find(({ facts }) => facts.id === id), pairs.get(id)]
      const peer = pair && frames.get(pair.frame)
      const scale = window && pair && Pairing.scaleOf(window, pair.frame)
      return { pair: pair && peer && { ...pair, peer, scale }, hasRivals: window !== undefined && hasRivals(window) }
    }
  }

  private native({ toplevels }: Layout) {
    return toplevels.filter(({ isX }) => !isX || !this.hasX())
  }

  private of(layout: Layout, pid: number) {
    return this.native(layout).filter((toplevel) => toplevel.pid === pid)
  }

  private outlined(toplevel: Toplevel, layout: Layout): Window {
    const sizes = [toplevel.bounds, toplevel.withShadow ?? toplevel.bounds]
    return {
      facts: this.facts(toplevel, layout),
      outlines: sizes.map(({ height, width }) => ({ x: 0, y: 0, width, height })),
    }
  }

  private facts(toplevel: Toplevel, layout: Layout): WindowFacts {
    const { bounds, isActive, isMinimized, isOnScreen, key, pid, title } = toplevel
    const kind = this.kinds.get(key)
    const isModal = toplevel.isModal || kind?.isModal === true
    const owner = this.native(layout).some((other) => other.key === toplevel.owner)
      ? WindowId.derive(toplevel.owner ?? "")
      : undefined
    const dialog = isModal || kind || toplevel.owner !== undefined ? { isModal, owner } : undefined
    return { id: WindowId.derive(key), pid, title, bounds, isOnScreen, isMinimized, isKey: isActive, dialog }
  }
}

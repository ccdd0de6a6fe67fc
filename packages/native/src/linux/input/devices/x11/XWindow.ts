/** One X window as input sees it: whether it would get keys or a click, and the requests that it answers. */
import type { Deadline } from "../../../io/Deadline.js"
import * as Popups from "../../../x11/Popups.js"
import * as Reads from "../../../x11/Requests.js"
import { everyWorkspace } from "../../../x11/Window.js"
import { closed, covered, type Obstacle, type OpenMenu, type Spot, underPopup, unfocused } from "../Seat.js"
import type { Client } from "./Client.js"
import * as Requests from "./Requests.js"

const Focus = { none: 0, followsPointer: 1 }
const toManager = Reads.Events.substructure | (1 << 20)
/** EWMH: the request comes from a tool that acts for the user, so it is not taken for an app that steals the focus. */
const fromPager = 2

/** GTK answers a ping to those who follow the root's children, and Qt to those who follow the root itself. */
const pingAnswers = Reads.Events.substructure | Reads.Events.structure
const answerWithinMs = 5_000
const checkEveryMs = 100
/** The time that an app which answers no ping, such as xterm, is given to read its keys. */
const blindPauseMs = 40

export class XWindow {
  private pings = 0

  constructor(
    private readonly client: Client,
    private readonly id: number,
    private readonly deadline: Deadline,
  ) {}

  /** Why keys would not reach it now. */
  async lacksFocus(): Promise<Obstacle> {
    const { client } = this
    const [focus, grab] = await Promise.all([client.get(Reads.focus), this.foreignGrab("keyboard")])
    const holders =
      focus === Focus.followsPointer
        ? await this.stackAt(await client.get(Requests.pointerPlace(client.x.root)))
        : await this.ancestry(focus)
    if (holders.includes(this.id) || (await this.popupAmong(holders))?.isTooltip === false) return grab
    return (await this.isOpen()) ? unfocused : closed
  }

  /** Why a click at the spot would not reach it. */
  async isCovered(spot: Spot): Promise<Obstacle> {
    const [stack, grab] = await Promise.all([this.stackAt(spot), this.foreignGrab("pointer")])
    if (stack.includes(this.id)) return grab
    const popup = await this.popupAmong(stack)
    if (popup) return spot.isPassing || (spot.inPopup && !popup.isTooltip) ? undefined : underPopup
    if (stack.length === 0) return "the window is not on the screen at that point"
    return covered
  }

  /** A popup that may be a tooltip counts only while the pointer is grabbed, as it is for every menu of GTK 4. */
  async openMenu(): Promise<OpenMenu | undefined> {
    const menus = (await this.popups()).filter(({ isTooltip }) => !isTooltip)
    const hasGrab = menus.length > 0 && (await this.isGrabbed("pointer"))
    const isOpen = hasGrab || menus.some(({ mayBeTooltip }) => !mayBeTooltip)
    return isOpen ? { hasGrab, boxes: menus.map(({ bounds }) => bounds) } : undefined
  }

  /**
   * Asks the window manager to activate the window. If there is no manager, it raises and focuses the window directly.
   */
  async raise() {
    const { client, id } = this
    const { x } = client
    if (!(await this.hasManager())) return client.tell(Requests.raise(id), Requests.setFocus(id))
    const [time, workspace, current] = await client.inTime(
      Promise.all([client.now(), x.numbers(id, "_NET_WM_DESKTOP"), x.numbers(x.root, "_NET_CURRENT_DESKTOP")]),
    )
    const [own = everyWorkspace] = workspace ?? []
    // Some managers would fetch the window to this workspace, and others would only mark it.
    if (own !== everyWorkspace && own !== current?.[0])
      client.tell(Requests.message(x.root, toManager, x.root, x.atoms._NET_CURRENT_DESKTOP, own, time))
    client.tell(Requests.message(x.root, toManager, id, x.atoms._NET_ACTIVE_WINDOW, fromPager, time))
    await client.sync()
  }

  /**
   * Sends the request to close straight to the app, because a window manager that is asked to close a window may kill
   * its app.
   */
  async close(): Promise<Obstacle> {
    if (!(await this.isOpen())) return closed
    if (!(await this.send("WM_DELETE_WINDOW", await this.client.now())))
      return "the window can't be asked to close, only killed"
    await this.client.sync()
  }

  /** An app answers a ping when it has read every event before it. */
  async landed(deadline = this.deadline) {
    const { client } = this
    const [ping, stamp] = [await client.atom("_NET_WM_PING"), ++this.pings]
    if (stamp === 1) client.tell(Reads.selectEvents(client.x.root, pingAnswers))
    const answered = client.next((event) => {
      const [kind, echoed, window] = Requests.messageIn(event)?.data ?? []
      return (kind === ping && echoed === stamp && window === this.id) || undefined
    })
    const patience = deadline.atMost(answerWithinMs)
    if (!(await this.send("_NET_WM_PING", stamp))) {
      await patience.pause(blindPauseMs)
      return true
    }
    while (!(await patience.race(answered, checkEveryMs))) {
      if (!(await this.isOpen())) return true
      if (patience.leftMs === 0) return false
    }
    return true
  }

  /** Waits until the window manager has read its events, by asking it how it would frame our helper. */
  async managerCaughtUp() {
    const { client } = this
    const { helper, x } = client
    const [request, supported] = await Promise.all([
      client.atom("_NET_REQUEST_FRAME_EXTENTS"),
      client.atom("_NET_SUPPORTED"),
    ])
    if (!(await this.hasManager()) || !(await client.ask(Reads.numbers(x.root, supported)))?.includes(request)) return
    const answered = client.next(Requests.timeIn)
    client.tell(Requests.message(x.root, toManager, helper, request))
    await this.deadline.race(answered)
  }

  /** Sends one of ICCCM's protocol messages, if the window says that it takes that one. */
  private async send(protocol: string, time: number) {
    const { client, id } = this
    const [protocols, wanted] = await Promise.all([client.atom("WM_PROTOCOLS"), client.atom(protocol)])
    const isTaken = (await client.ask(Reads.numbers(id, protocols)))?.includes(wanted) === true
    if (isTaken) client.tell(Requests.message(id, 0, id, protocols, wanted, time, id))
    return isTaken
  }

  private async isOpen() {
    const { client, id } = this
    const [attributes, state] = await client.inTime(
      Promise.all([client.ask(Reads.attributes(id)), client.x.numbers(id, "WM_STATE")]),
    )
    return attributes !== undefined && (attributes.isMapped || Boolean(state?.[0]))
  }

  private async hasManager() {
    const { client } = this
    const voucherOf = async (id: number) => (await client.inTime(client.x.numbers(id, "_NET_SUPPORTING_WM_CHECK")))?.[0]
    const voucher = await voucherOf(client.x.root)
    return voucher !== undefined && (await voucherOf(voucher)) === voucher
  }

  private popups() {
    return this.client.inTime(Popups.of(this.client.x, this.id))
  }

  private async popupAmong(windows: ReadonlyArray<number>) {
    return (await this.popups()).find(({ id }) => windows.includes(id))
  }

  private isGrabbed(device: "keyboard" | "pointer") {
    return this.client.get(Requests.isGrabbed(device, this.client.helper))
  }

  /**
   * Reports a grab, which takes input away from the focused window. X does not say whose a grab is, so it is taken for
   * the app's own only if the window has a menu open.
   */
  private async foreignGrab(device: "keyboard" | "pointer"): Promise<Obstacle> {
    if (!(await this.isGrabbed(device)) || (await this.openMenu())) return undefined
    return `something has grabbed the ${device}, such as a screen lock or another app's menu`
  }

  /** A window and those round it, as far as ours or the root. */
  private async ancestry(id: number | undefined): Promise<Array<number>> {
    if (id === undefined || id === Focus.none || id === this.client.x.root) return []
    return id === this.id ? [id] : [id, ...(await this.ancestry(await this.client.ask(Reads.parent(id))))]
  }

  /** The windows that hold a point, from the outermost, as far as ours. */
  private async stackAt(point: Pick<Spot, "x" | "y">, parent = this.client.x.root): Promise<Array<number>> {
    const child = await this.client.ask(Requests.childAt(this.client.x.root, parent, point))
    return !child ? [] : child === this.id ? [child] : [child, ...(await this.stackAt(point, child))]
  }
}

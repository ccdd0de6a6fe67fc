import type { AppFacts, Reading, WindowFacts, WindowsQuery } from "deskwait/port"
import type { Apps } from "../apps/Apps.js"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import type { Wayland } from "../wayland/Wayland.js"
import type { Window } from "../x11/Window.js"
import * as AppFrames from "./AppFrames.js"
import { Lending } from "./Lending.js"
import * as Pairing from "./Pairing.js"
import * as XWindows from "./XWindows.js"

type Listing = Reading<ReadonlyArray<WindowFacts>>

const partial = (detail: string): Listing => ({ value: [], gaps: [{ reason: "partial_inventory", detail }] })

/** Lists windows from X, then from the compositor, and for any app that neither knows, from the app itself. */
export class Windows {
  private readonly lending = new Lending()

  constructor(
    private readonly session: Session,
    private readonly apps: Apps,
  ) {}

  async list(apps: ReadonlyArray<AppFacts>, deadline: Deadline, query: WindowsQuery = {}): Promise<Listing> {
    const [{ gaps, value }, lock] = await Promise.all([
      this.withDialogs(apps, deadline, query),
      this.session.lock()?.then((found) => found.gaps(deadline)),
    ])
    return { value, gaps: [...(lock ?? []), ...gaps] }
  }

  /** The process whose tree has this window. */
  drawerOf(window: WindowFacts) {
    return this.lending.hostOf(window) ?? window.pid
  }

  /**
   * A portal's file dialog is drawn by another process, but to the user it belongs to the app that asked for it. So it
   * is listed under that app.
   */
  private async withDialogs(apps: ReadonlyArray<AppFacts>, deadline: Deadline, query: WindowsQuery): Promise<Listing> {
    const { gaps, value, wayland } = await this.own(apps, deadline, query)
    const loans = (await wayland?.loans(apps, deadline)) ?? { value: [], gaps: [] }
    // A lender's dialogs have to be told from its own windows.
    if (query.ignoresDialogs && loans.value.length > 0) return this.withDialogs(apps, deadline, {})
    const isAsked = (pid: number) => apps.some((app) => app.pid === pid)
    const lenders = new Set(loans.value.map(({ host }) => host))
    const hosts = [...lenders].filter((pid) => !isAsked(pid)).map((pid) => this.apps.factsOf(pid))
    const hosted = hosts.length > 0 ? await this.own(hosts, deadline, query) : { value: [], gaps: [] }
    const all = [...hosted.value, ...value.filter(({ id }) => !hosted.value.some((window) => window.id === id))]

    // X lists the portals' windows whether or not they were asked for.
    const { doubts, listed } = this.lending.reassign(all, loans.value, (pid) => lenders.has(pid) || !isAsked(pid))
    return {
      value: listed.filter(({ pid }) => isAsked(pid)),
      gaps: [...gaps, ...loans.gaps, ...hosted.gaps, ...doubts],
    }
  }

  private async own(
    apps: ReadonlyArray<AppFacts>,
    deadline: Deadline,
    query: WindowsQuery,
  ): Promise<Listing & { wayland?: Wayland | undefined }> {
    const { session } = this
    const x = await session.x.use(deadline, (server) => XWindows.list(server, apps))
    // If X can't be reached, nothing is listed. An X window would otherwise be listed by its frame under another id,
    // and so seem to have closed.
    if (session.env.DISPLAY && x.problem) return partial(x.problem)
    const { elsewhere = apps, strangers = [], windows = [] } = x.value ?? {}
    const wayland = await session.wayland(x.value?.server)
    const { gaps, value } = await this.beyondX(wayland, apps, elsewhere, strangers, deadline, query)
    // X and Wayland each order only their own windows, so the list that has the active window goes first.
    const isFront = windows.some(({ isKey }) => isKey) || !value.some(({ isKey }) => isKey)
    return { value: isFront ? [...windows, ...value] : [...value, ...windows], gaps, wayland }
  }

  private async beyondX(
    wayland: Wayland | undefined,
    apps: ReadonlyArray<AppFacts>,
    elsewhere: ReadonlyArray<AppFacts>,
    strangers: ReadonlyArray<Window>,
    deadline: Deadline,
    query: WindowsQuery,
  ): Promise<Listing> {
    const { problem, value: layout } = (await wayland?.layout(deadline)) ?? {}
    if (problem !== undefined) return partial(problem)
    if (layout === undefined && elsewhere.length === 0) return { value: [], gaps: [] }
    const bus = await this.session.bus.use(deadline, (server) => server.list(deadline))
    const peers = bus.value ?? []
    if (wayland && layout) return wayland.toplevels.list(layout, apps, peers, deadline, query)
    if (wayland && bus.problem) return partial(bus.problem)

    const asked = peers.filter(({ pid }) => elsewhere.some((app) => app.pid === pid))
    const { gaps, value } = await AppFrames.ofAll(asked, deadline)
    const frames = value
      .filter(({ frame }) => !strangers.some((window) => Pairing.areOne(window, frame)))
      .sort((a, b) => Number(b.frame.states.has("active")) - Number(a.frame.states.has("active")))
    if (wayland === undefined) return { value: frames.map(AppFrames.toWindow), gaps }
    const offBus = elsewhere.filter(({ pid }) => !asked.some((peer) => peer.pid === pid))
    const others = peers.filter(({ pid }) => !strangers.some(({ facts }) => facts.pid === pid))
    const completed = await wayland.completeFrames(
      { frames, offBus, peers: others, isEveryApp: this.apps.areAll(apps), apps: this.apps },
      deadline,
    )
    return { value: completed.value, gaps: [...gaps, ...completed.gaps] }
  }
}

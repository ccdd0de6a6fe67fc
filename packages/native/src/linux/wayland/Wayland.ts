/** All that a Wayland desktop needs beyond X and the accessibility bus. An X11 desktop never loads it. */
import type { AppFacts, WindowFacts } from "deskwait/port"
import type { Compositor, Layout, Told } from "../compositors/Compositor.js"
import * as Kwin from "../compositors/Kwin.js"
import * as Sway from "../compositors/Sway.js"
import type { Deadline } from "../io/Deadline.js"
import * as Loans from "../portal/Loans.js"
import type { Session } from "../Session.js"
import { appIdsOf, BusNames } from "./BusNames.js"
import { Clients } from "./Clients.js"
import * as Cover from "./Cover.js"
import * as FrameWindows from "./FrameWindows.js"
import { Toplevels } from "./Toplevels.js"

export class Wayland {
  readonly toplevels: Toplevels
  readonly completeFrames = FrameWindows.complete
  private readonly busNames = new BusNames()
  private readonly clients: Clients
  /**
   * The compositor that lists the windows, or none. The choice is never changed, because each source gives a window a
   * different id, and a window whose id changed would seem to have closed.
   */
  private chosen: Told<Compositor> | undefined

  constructor(private readonly session: Session) {
    this.toplevels = new Toplevels(() => Boolean(session.env.DISPLAY))
    this.clients = new Clients(session.env)
  }

  async compositor(deadline: Deadline): Promise<Told<Compositor>> {
    const { session } = this
    const sway = this.chosen ? undefined : Sway.find(session.env, session.signal)
    if (sway) this.chosen = { value: sway }
    if (this.chosen) return this.chosen
    const { problem, value } = await session.sessionBus.use(deadline, ({ connection }) =>
      Kwin.find(session, connection),
    )
    // With no session bus there is no KWin to ask. A bus that is only slow may have one, so that is a problem to
    // report.
    if (problem !== undefined) return session.sessionBus.isOpen || deadline.leftMs === 0 ? { problem } : {}
    this.chosen ??= { value }
    return this.chosen
  }

  async layout(deadline: Deadline): Promise<Told<Layout>> {
    const { problem, value } = await this.compositor(deadline)
    return value ? value.layout(deadline) : { problem }
  }

  /** What Wayland adds to a survey of the apps. */
  async survey(deadline: Deadline) {
    const [{ problem, value: layout }, names] = await Promise.all([
      this.layout(deadline),
      this.session.sessionBus.use(deadline, ({ connection }) => this.busNames.owners(connection)),
    ])
    const of = (pid: number) => layout?.toplevels.filter((toplevel) => toplevel.pid === pid) ?? []
    return {
      problem: problem ?? (this.session.sessionBus.isOpen ? names.problem : undefined),
      idsOf: (pid: number) => [...of(pid).map(({ appId }) => appId), ...appIdsOf(names.value ?? new Map(), pid)],
      isActive: layout && ((pid: number) => of(pid).some(({ isActive }) => isActive)),
      /** The processes that draw here. Those in `known` may be left out. */
      clients: (known: ReadonlySet<number>) =>
        layout?.toplevels.flatMap(({ isX, pid }) => (pid > 0 && !(isX && this.session.env.DISPLAY) ? pid : [])) ??
        this.clients.besides(known),
    }
  }

  mayBeCovered(window: WindowFacts, deadline: Deadline) {
    return Cover.mayBeCovered(this.session, window, deadline)
  }

  loans(apps: ReadonlyArray<AppFacts>, deadline: Deadline) {
    return Loans.find(this.session, this.busNames, apps, deadline)
  }
}

import type { AppFacts, Reading } from "deskwait/port"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as Clients from "../x11/Clients.js"
import * as Processes from "./Processes.js"
import * as Survey from "./Survey.js"

const mostIds = 16

/** All that a process has been called. No one source gives an app's id. */
class Names {
  /** Empty for a window whose process is out of sight, in another pid namespace. */
  readonly startedAt: string
  wasOnBus = false
  private readonly desktopIds: ReadonlyArray<string>
  private readonly ofProcess: ReadonlyArray<string>
  private readonly ofWindows = new Set<string>()
  private readonly onBus = new Set<string>()

  constructor(
    private readonly pid: number,
    process?: Processes.Process,
  ) {
    this.startedAt = process?.startedAt ?? ""
    this.desktopIds = process ? Processes.desktopIds(process) : []
    this.ofProcess = process ? Processes.names(process) : []
  }

  get areComplete() {
    return this.ofWindows.size > 0 && this.onBus.size > 0
  }

  learnFrom({ peersOf, windowsOf }: Survey.Survey) {
    for (const id of windowsOf(this.pid).flatMap(({ ids }) => ids))
      if (this.ofWindows.size < mostIds) this.ofWindows.add(id)
    for (const { identity } of peersOf(this.pid)) {
      this.wasOnBus = true
      if (identity?.name && this.onBus.size < mostIds) this.onBus.add(identity.name)
    }
    return this
  }

  facts(isActive?: boolean): AppFacts {
    const { desktopIds, ofProcess, ofWindows, onBus, pid, startedAt } = this
    const name = [...onBus][0] ?? [...ofWindows].at(-1) ?? ofProcess[0] ?? `pid ${pid}`
    return { pid, startedAt, name, ids: [...new Set([...desktopIds, ...ofWindows, ...onBus, ...ofProcess])], isActive }
  }
}

/** The apps of one desktop. An app keeps its names while it lives, so that losing a window or a bus is not quitting. */
export class Apps {
  private readonly known = new Map<number, Names>()

  constructor(private readonly session: Session) {}

  async list(deadline: Deadline): Promise<Reading<ReadonlyArray<AppFacts>>> {
    const { gaps, isActive, pids } = await this.survey(deadline)
    const listed = [...this.known].filter(([pid, { wasOnBus }]) => wasOnBus || pids.has(pid))
    return { value: await Promise.all(listed.map(async ([pid, names]) => names.facts(await isActive(pid)))), gaps }
  }

  async processes(sought: { readonly pid: number } | { readonly name: string }, deadline: Deadline) {
    if ("name" in sought) return { value: this.named(sought.name.toLowerCase()), gaps: [] }
    const process = Processes.find(sought.pid)
    return { value: process === undefined ? [] : [await this.one(process, deadline)], gaps: [] }
  }

  /** What an app is called, for messages. */
  factsOf(pid: number) {
    return (this.known.get(pid) ?? new Names(pid)).facts()
  }

  private namesOf(process: Processes.Process) {
    const names = this.known.get(process.pid)
    return names?.startedAt === process.startedAt ? names : new Names(process.pid, process)
  }

  private async one(process: Processes.Process, deadline: Deadline) {
    const { pid } = process
    const names = this.namesOf(process)
    // The bus has no more to say of it, and is at its busiest just after a change.
    if (names.areComplete) {
      const { value } = await this.session.x.use(deadline, Clients.list)
      return names.facts(value?.all.some((client) => client.pid === pid && client.id === value.active))
    }
    const { isActive } = await this.survey(deadline)
    return this.namesOf(process).facts(await isActive(pid))
  }

  private named(name: string) {
    return Processes.own()
      .map((process) => this.namesOf(process).facts())
      .filter(({ ids }) => ids.some((id) => id.toLowerCase() === name))
  }

  private async survey(deadline: Deadline) {
    const survey = await Survey.take(this.session, deadline)
    for (const pid of new Set([...survey.pids, ...this.known.keys()])) {
      const process = Processes.find(pid)
      const names = process === undefined ? new Names(pid) : this.namesOf(process)
      if (survey.pids.has(pid)) this.known.set(pid, names.learnFrom(survey))
      else if (names !== this.known.get(pid)) this.known.delete(pid)
    }
    return survey
  }
}

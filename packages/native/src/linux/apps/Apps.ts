import type { AppFacts, Gap, Reading, SoughtProcess } from "deskwait/port"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as Clients from "../x11/Clients.js"
import { DesktopEntries } from "./DesktopEntries.js"
import { Names } from "./Names.js"
import * as Processes from "./Processes.js"
import * as Survey from "./Survey.js"

/**
 * The apps of one desktop. An app's names are remembered for as long as its process lives, so that an app which closes
 * its windows or leaves the bus is not taken to have quit.
 */
export class Apps {
  private readonly known = new Map<number, Names>()
  private readonly installed: DesktopEntries
  private latest: Survey.Survey | undefined

  constructor(private readonly session: Session) {
    this.installed = new DesktopEntries(session.env)
  }

  async list(deadline: Deadline): Promise<Reading<ReadonlyArray<AppFacts>>> {
    const { gaps, isActive, pids } = await this.survey(deadline)
    const listed = [...this.known].filter(([pid, { wasOnBus }]) => wasOnBus || pids.has(pid))
    return { value: await Promise.all(listed.map(async ([pid, names]) => names.facts(await isActive(pid)))), gaps }
  }

  async processes(sought: SoughtProcess, deadline: Deadline) {
    if ("name" in sought) return this.named(sought.name.toLowerCase(), this.latest ?? (await this.survey(deadline)))
    const process = Processes.find(sought.pid)
    return { value: process === undefined ? [] : [await this.one(process, deadline, sought.ignoresActivity)], gaps: [] }
  }

  /** What an app is called, for messages. */
  factsOf(pid: number) {
    return (this.known.get(pid) ?? new Names(this.installed, pid)).facts()
  }

  desktopEntriesOf(pid: number) {
    return this.known.get(pid)?.desktopEntries ?? []
  }

  /** Whether these are all the apps that were on the desktop when it was last surveyed. */
  areAll(apps: ReadonlyArray<AppFacts>) {
    return [...(this.latest?.pids ?? [])].every((pid) => apps.some((app) => app.pid === pid))
  }

  private namesOf(process: Processes.Process) {
    const names = this.known.get(process.pid)
    return names?.startedAt === process.startedAt ? names : new Names(this.installed, process.pid, process)
  }

  private async one(process: Processes.Process, deadline: Deadline, ignoresActivity = false) {
    const { pid } = process
    const names = this.namesOf(process)
    if (names.areComplete && ignoresActivity) return names.facts()
    // X alone can say whether one of its windows is active. The bus is at its busiest just after a change.
    if (names.areComplete && names.hasXWindow) {
      const { value } = await this.session.x.use(deadline, Clients.list)
      return names.facts(value?.all.some((client) => client.pid === pid && client.id === value.active))
    }
    const { isActive } = await this.survey(deadline)
    return this.namesOf(process).facts(await isActive(pid))
  }

  /**
   * The user's processes that have this name. If there is none, each app that has not yet said its name is a gap, since
   * it could be the one that is sought.
   */
  private named(name: string, survey: Survey.Survey): Reading<ReadonlyArray<AppFacts>> {
    const value = Processes.own()
      .map((process) => this.namesOf(process).learnFrom(survey).facts())
      .filter(({ ids }) => ids.some((id) => id.toLowerCase() === name))
    const unnamed = survey.unnamed.filter(({ kind, pid }) => kind === "asked" && Processes.find(pid) !== undefined)
    const gaps = unnamed.map(({ pid }): Gap => {
      const how = Processes.isStopped(pid) ? "is stopped" : "does not answer"
      return {
        reason: "unresponsive",
        detail: `${this.factsOf(pid).name} (pid ${pid}) ${how}, and has not said its name`,
      }
    })
    return { value, gaps: value.length > 0 ? [] : gaps }
  }

  private async survey(deadline: Deadline) {
    const survey = await Survey.take(this.session, deadline)
    for (const pid of new Set([...survey.pids, ...this.known.keys()])) {
      const process = Processes.find(pid)
      const names = process === undefined ? new Names(this.installed, pid) : this.namesOf(process)
      if (survey.pids.has(pid)) this.known.set(pid, names.learnFrom(survey))
      else if (names !== this.known.get(pid)) this.known.delete(pid)
    }
    this.latest = survey
    return survey
  }
}

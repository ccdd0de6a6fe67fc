import { setTimeout as sleep } from "node:timers/promises"
import { startPrivateDesktop } from "../scripts/lib/private-desktop.mjs"
import { withDescendants } from "../scripts/lib/processes.mjs"
import { type Server, startServer } from "../test/load/server.js"
import { now } from "../test/support/clock.js"
import { type LinuxApp, launchApp, type PrivateDesktop, type Toolkit } from "../test/support/linux-apps.js"
import { seeded } from "../test/support/random.js"
import type { WindowSpec } from "../test/support/Stage.js"
import { Contender, type ContenderName, contenderNames } from "./Contender.js"
import type { Figure, Results } from "./Figure.js"
import { type Floor, startFloor } from "./Floor.js"
import type { Setting } from "./settings.js"
import { lastButtonOf, smallWindow } from "./windows.js"

export type Row = (rig: Rig) => Promise<ReadonlyArray<Figure>>

export interface Effort {
  /** One sample of everything: it shows that a row runs, and no more. */
  readonly isQuick: boolean
  /** Multiplies the samples. */
  readonly repeat: number
}

export const timed = async (work: () => Promise<unknown>) => {
  const began = now()
  await work()
  return now() - began
}

/** The desktop, the contenders and the means of measuring, which all rows share. */
export class Rig {
  private readonly random = seeded("bench")

  private constructor(
    readonly desktop: PrivateDesktop,
    readonly effort: Effort,
    readonly floor: Floor,
    readonly contenders: ReadonlyArray<Contender>,
  ) {}

  static async start(desktop: PrivateDesktop, effort: Effort) {
    const contenders: Array<Contender> = []
    for (const name of Object.keys(contenderNames))
      contenders.push(await Contender.start(desktop, name as ContenderName))
    return new Rig(desktop, effort, startFloor(desktop), contenders)
  }

  /** Runs `use` on the small window of a setting. A Wayland window gets a desktop and contenders of its own. */
  async inSetting<A>({ isWayland, toolkit }: Setting, use: (app: LinuxApp, rig: Rig) => Promise<A>) {
    const run = (rig: Rig) => rig.withApp(toolkit, smallWindow, (app) => use(app, rig))
    if (!isWayland) return run(this)
    const desktop = await startPrivateDesktop({ display: "sway" })
    return Rig.start(desktop, this.effort)
      .then(run)
      .finally(() => desktop.stop())
  }

  /** Runs `use` on an app that has finished starting, and that each of `readers` has read once. */
  async withApp<A>(
    toolkit: Toolkit,
    window: WindowSpec,
    use: (app: LinuxApp) => Promise<A>,
    readers = this.contenders,
  ) {
    const app = await launchApp(this.desktop, toolkit, window)
    try {
      for (const contender of readers) {
        await contender.attach(app.pid)
        await contender.matches({ pid: app.pid, until: "button_appears", title: lastButtonOf(window) })
      }
      await this.quiet(app)
      return await use(app)
    } finally {
      await app.quit()
    }
  }

  async withServer<A>(use: (server: Server) => Promise<A>, nodeFlags?: ReadonlyArray<string>) {
    const server = await startServer(this.desktop, nodeFlags)
    return use(server).finally(server.stop)
  }

  async samples<A>(count: number, take: () => Promise<A>) {
    const taken: Array<A> = []
    while (taken.length < this.scaled(count)) taken.push(await take())
    return taken
  }

  /**
   * Takes each contender's samples in turns, spread evenly over the run so that drift falls on all alike. `place` lies
   * in 0–1: each sample draws it from a slice of its own, and contenders with as many samples get the same ones.
   */
  async interleave(
    counts: Partial<Record<ContenderName, number>>,
    take: (contender: Contender, place: number) => Promise<number>,
  ) {
    const jitters: Array<number> = []
    const turns = this.contenders.flatMap((contender) => {
      const count = this.scaled(counts[contender.name] ?? 0)
      return Array.from({ length: count }, (_, index) => {
        jitters[index] ??= this.random.fraction()
        return { contender, place: (index + jitters[index]) / count, order: (index + this.random.fraction()) / count }
      })
    })
    const results: Partial<Record<ContenderName, Array<number>>> = {}
    for (const { contender, place } of turns.sort((a, b) => a.order - b.order)) {
      results[contender.name] = [...(results[contender.name] ?? []), await take(contender, place)]
    }
    return results as Results
  }

  /** The CPU, in milliseconds, that these processes and their descendants use while `work` runs. */
  async cpuDuring<A>(pids: ReadonlyArray<number>, work: () => Promise<A>) {
    const before = await this.floor.cpu(withDescendants(pids))
    const value = await work()
    const after = await this.floor.cpu(withDescendants(pids))
    const cpu = Object.entries(after).reduce((sum, [pid, used]) => sum + used - (before[Number(pid)] ?? 0), 0)
    return { cpu, value }
  }

  /** Waits, within reason, for an app to finish what it was doing, so that no sample pays for the one before. */
  async quiet({ pid }: LinuxApp) {
    for (let tries = 0; tries < 50; tries++) {
      if ((await this.cpuDuring([pid], () => sleep(150))).cpu < 5) return
    }
  }

  private scaled(count: number) {
    return this.effort.isQuick ? Math.min(count, 1) : count * this.effort.repeat
  }
}

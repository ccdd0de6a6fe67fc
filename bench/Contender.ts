import { bundle } from "../scripts/lib/bundle.mjs"
import { type Channel, overPipes } from "../test/support/app-channel.js"
import type { PrivateDesktop } from "../test/support/linux-apps.js"
import type { Question } from "./contenders/Waiter.js"

export const contenderNames = { deskwait: "deskwait", xa11y: "xa11y", backoff: "Hints off" } as const
export type ContenderName = keyof typeof contenderNames

const commands = {
  deskwait: ["bench/contenders/deskwait.ts"],
  xa11y: ["bench/contenders/xa11y.ts"],
  backoff: ["bench/contenders/deskwait.ts", "--no-hints"],
} as const

/** A contender's process. Times are its own readings of the monotonic clock, so the pipe adds nothing to them. */
export class Contender {
  private constructor(
    readonly name: ContenderName,
    private readonly channel: Channel,
  ) {}

  static async start(desktop: PrivateDesktop, name: ContenderName) {
    const [entry, ...args] = commands[name]
    const child = desktop.spawn(process.execPath, [await bundle(entry), ...args], { stdio: "pipe" })
    return new Contender(name, overPipes(child))
  }

  get pid() {
    return this.channel.child.pid as number
  }

  attach(pid: number) {
    return this.channel.send("attach", pid)
  }

  matches(question: Omit<Question, "timeoutMs">) {
    // deskwait's cap; xa11y has none, and on a slow machine needs longer for the long page.
    return this.wait({ ...question, timeoutMs: this.name === "xa11y" ? 300_000 : 45_000 }, true)
  }

  timesOut(question: Question) {
    return this.wait(question, false)
  }

  async calls() {
    return (await this.channel.send("calls")).value as number
  }

  /** A wrong answer has no speed worth reporting, so it ends the run. */
  private async wait(question: Question, shouldMatch: boolean) {
    const { value, ...timing } = await this.channel.send("wait", question)
    if (value === shouldMatch) return timing
    throw new Error(`${this.name} ${value ? "matched" : "did not match"} ${JSON.stringify(question)}`)
  }
}

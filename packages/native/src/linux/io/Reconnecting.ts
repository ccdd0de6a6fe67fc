import { type Deadline, silenceMs } from "./Deadline.js"
import * as Faults from "./Faults.js"
import * as Log from "./Log.js"

type Outcome<A> =
  { readonly value: A; readonly problem?: undefined } | { readonly value?: undefined; readonly problem: string }

/** How long to wait for a server that has timed out once and has not answered since. */
const secondChanceMs = 50

/** A connection that is made when it is first needed, and again whenever it is found closed. */
export class Reconnecting<A extends { readonly connection: { readonly isOpen: boolean } }> {
  private current: A | undefined
  private connecting: Promise<A> | undefined
  private isSilent = false

  constructor(
    private readonly name: string,
    private readonly connect: () => Promise<A>,
  ) {}

  get isOpen() {
    return this.current?.connection.isOpen === true
  }

  get(): Promise<A> {
    if (this.current?.connection.isOpen) return Promise.resolve(this.current)
    this.connecting ??= this.connect()
      .then((made) => (this.current = made))
      .finally(() => {
        this.connecting = undefined
      })
    return this.connecting
  }

  /**
   * Runs `work` on the connection. If the server is missing, lost or silent, the outcome has a `problem`, worded to
   * serve as a gap's detail. The promise rejects only for a bug in deskwait.
   */
  async use<B>(deadline: Deadline, work: (server: A) => Promise<B>): Promise<Outcome<B>> {
    const attempt = this.get()
      .then(work)
      .then(
        (value) => ({ value }),
        (error) => {
          const problem = `${this.name} can't be reached: ${Faults.messageOf(error)}`
          Log.swallowed(`using ${this.name}`, error)
          return { problem }
        },
      )
      .finally(() => {
        this.isSilent = false
      })
    const hasTime = deadline.leftMs >= silenceMs
    const outcome = await deadline.race(attempt, this.isSilent ? secondChanceMs : silenceMs)
    if (outcome === undefined && hasTime && !deadline.signal.aborted) this.isSilent = true
    return (
      outcome ?? {
        problem: `${this.name} ${hasTime || this.isSilent ? "does not answer" : "did not answer in the little time that was left"}`,
      }
    )
  }
}

/** A connection of our own for one action, so that closing it drops every grab and selection that it held. */
import { Deadline, silenceMs } from "../../../io/Deadline.js"
import type { Session } from "../../../Session.js"
import type { Request } from "../../../x11/Connection.js"
import * as Reads from "../../../x11/Requests.js"
import type { Server } from "../../../x11/Server.js"
import * as Requests from "./Requests.js"

export class Client {
  /** A window of ours that is never shown. */
  readonly helper: number
  private readonly listeners = new Set<(event: Buffer) => void>()
  private readonly atoms = new Map<string, Promise<number>>()

  private constructor(
    readonly x: Server,
    private readonly life: AbortController,
  ) {
    this.helper = x.idBase + 1
    x.connection.onEvent = (event) => {
      for (const listener of this.listeners) listener(event)
    }
    this.tell(Requests.createHelper(this.helper, x.root), Reads.selectEvents(this.helper, Reads.Events.property))
  }

  /**
   * Opens a connection that is closed neither by an interruption nor by the end of the session, since it may still have
   * to put the key map back.
   */
  static async open(session: Session) {
    const life = new AbortController()
    const x = await Deadline.none(life.signal).race(session.connectX(life.signal))
    if (x !== undefined) return new Client(x, life)
    life.abort()
    throw new Error("the X server does not answer")
  }

  close() {
    this.life.abort()
  }

  /** Commands that are told together go in one write, so a process that is killed has sent all of them or none. */
  tell(...commands: ReadonlyArray<Requests.Command>) {
    for (const command of commands) this.x.connection.tell(command)
  }

  /** Gives undefined for an error, as when a window has gone. */
  ask<A>(request: Request<A>) {
    return this.inTime(this.x.connection.ask(request))
  }

  /** Rejects if the server is silent, and then hangs up, so that nothing that was queued arrives late. */
  async inTime<A>(work: Promise<A>) {
    const answer = await Deadline.none(this.life.signal).race(
      work.then((value) => ({ value })),
      2 * silenceMs,
    )
    if (answer !== undefined) return answer.value
    this.close()
    throw new Error("the X server does not answer")
  }

  /** As `ask`, but throws on an X error. It is for a request that names nothing which could have gone. */
  async get<A>(request: Request<A>) {
    const answer = await this.ask(request)
    if (answer === undefined) throw new Error("the X server refused a request")
    return answer
  }

  /** Returns once the server has carried out all that it was told. */
  async sync() {
    await this.ask(Reads.focus)
  }

  atom(name: string) {
    const atom = this.atoms.get(name) ?? this.get(Reads.atom(name))
    this.atoms.set(name, atom)
    return atom
  }

  /** Waits for the first event for which `pick` returns a value, and gives that value. */
  next<A>(pick: (event: Buffer) => A | undefined) {
    return new Promise<A>((resolve) => {
      const listener = (event: Buffer) => {
        const picked = pick(event)
        if (picked === undefined) return
        this.listeners.delete(listener)
        resolve(picked)
      }
      this.listeners.add(listener)
    })
  }

  /** The server's clock. Window managers ignore a request whose time is older than the user's last input. */
  now() {
    this.tell(Requests.touch(this.helper, this.x.atoms.WM_NAME))
    return this.inTime(this.next(Requests.timeIn))
  }

  /** No other client is served while `work` runs, so what it checks still holds when it sends. It must be brief. */
  async alone<A>(work: () => Promise<A>) {
    this.tell(Requests.holdServer)
    try {
      return await work()
    } finally {
      this.tell(Requests.releaseServer)
    }
  }
}

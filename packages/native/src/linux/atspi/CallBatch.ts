import type { Gap } from "deskwait/port"
import * as Processes from "../apps/Processes.js"
import { Closed, type Pending } from "../dbus/Connection.js"
import type { Method } from "../dbus/Message.js"
import { type Deadline, silenceMs } from "../io/Deadline.js"
import * as Log from "../io/Log.js"
import type { Peer } from "./Peer.js"
import type { Reference } from "./Protocol.js"

/** This many calls at once keep the app busy, and yet leave it little to do when a read is given up. */
const mostInFlight = 128
/**
 * Calls to a hung app stay pending at the bus, which allows each of its clients 50,000. So a silent app that owes this
 * many answers is sent no more.
 */
const mostUnanswered = 4_096
const checkEveryMs = 50
const retryMs = 15
/** If the app has been silent for this long when the deadline passes, the gap blames the app and not the time limit. */
const suspiciousMs = 500

class Call<A> implements Pending<A> {
  constructor(
    private readonly calls: CallBatch,
    readonly at: Reference,
    readonly method: Method<A>,
    readonly settle: (answer: A | undefined) => void,
  ) {}

  resolve(answer: A) {
    this.settle(answer)
    this.calls.onAnswer(this as Call<unknown>)
  }

  reject(error: unknown) {
    Log.swallowed(`asking pid ${this.calls.peer.pid} about ${this.at.path}`, error)
    this.settle(undefined)
    if (error instanceof Closed) this.calls.stop("incomplete_read", "closed its connection during the read")
    this.calls.onAnswer(this as Call<unknown>)
  }
}

/** The calls that one read makes to one app: pipelined, under one deadline, with one timer. */
export class CallBatch {
  /** Why the batch was cut short. Once this is set, every call gives undefined at once. */
  gap: Gap | undefined
  readonly beganAt = performance.now()
  private queue: Array<Call<unknown>> = []
  private next = 0
  private readonly inFlight = new Set<Call<unknown>>()
  private timer: NodeJS.Timeout | undefined

  private constructor(
    readonly peer: Peer,
    readonly deadline: Deadline,
  ) {}

  static async run<A>(peer: Peer, deadline: Deadline, work: (calls: CallBatch) => Promise<A>) {
    const calls = new CallBatch(peer, deadline)
    const check = () => calls.check()
    deadline.signal.addEventListener("abort", check)
    try {
      if (peer.unanswered > mostUnanswered && peer.silentMs >= silenceMs) calls.stopAsSilent()
      else calls.check(true)
      return await peer.activity.excusing(() => work(calls))
    } finally {
      clearTimeout(calls.timer)
      deadline.signal.removeEventListener("abort", check)
    }
  }

  /** Gives undefined if the call failed, or the batch was cut short. */
  ask<A>(at: Reference, method: Method<A>) {
    return new Promise<A | undefined>((settle) => {
      if (this.gap !== undefined) return settle(undefined)
      const call = new Call(this, at, method, settle) as Call<unknown>
      if (this.inFlight.size < mostInFlight) this.send(call)
      else this.queue.push(call)
    })
  }

  /** Asks again and again until the answer is yes, and says whether that came in time. */
  async until(isReady: () => Promise<boolean>, withinMs: number) {
    const giveUpAt = performance.now() + withinMs
    while (!(await isReady())) {
      if (this.gap !== undefined || performance.now() > giveUpAt || !(await this.deadline.pause(retryMs))) return false
    }
    return true
  }

  onAnswer(call: Call<unknown>) {
    this.peer.heard()
    this.inFlight.delete(call)
    const waiting = this.queue[this.next]
    if (waiting === undefined) return
    if (++this.next === this.queue.length) [this.queue, this.next] = [[], 0]
    this.send(waiting)
  }

  stop(reason: Gap["reason"], what: string) {
    this.gap ??= { reason, detail: `${this.peer.label} ${what}` }
    const dropped = [...this.inFlight, ...this.queue.slice(this.next)]
    this.queue = []
    this.inFlight.clear()
    for (const call of dropped) call.settle(undefined)
  }

  private send(call: Call<unknown>) {
    this.inFlight.add(call)
    this.peer.send(call.at, call)
  }

  private stopAsSilent() {
    this.stop("unresponsive", `has not answered for ${(this.peer.silentMs / 1000).toFixed(1)} s`)
  }

  /**
   * Stops the batch if the app is stopped or silent, or if time is up. The first check ignores silence, so that an app
   * which once lost a call gets the chance to answer a new one.
   */
  private check(isFirst = false) {
    clearTimeout(this.timer)
    const { leftMs } = this.deadline
    const silentMs = isFirst ? 0 : this.peer.silentMs
    if ((isFirst || silentMs > checkEveryMs / 2) && Processes.isStopped(this.peer.pid)) {
      this.stop("unresponsive", "is stopped")
    } else if (silentMs >= (leftMs > 0 ? silenceMs : suspiciousMs)) this.stopAsSilent()
    else if (leftMs === 0) this.stop("truncated_deadline", "was not read to the end in the time allowed")
    else this.timer = setTimeout(() => this.check(), Math.min(checkEveryMs, Math.ceil(leftMs)))
  }
}

/** Real keys and the real pointer, aimed at one window. The caller holds the desktop's turn, as core does. */
import { type Chord, DesktopError, type WindowFacts } from "deskwait/port"
import type { Deadline } from "../../io/Deadline.js"
import * as Faults from "../../io/Faults.js"
import * as Log from "../../io/Log.js"
import type { Session } from "../../Session.js"
import type { Point } from "../Point.js"
import { arrive } from "./Arrive.js"
import * as Runs from "./Runs.js"
import { type Button, notSent, type Obstacle, type Pointer, type Seat, type Spot } from "./Seat.js"
import * as Strokes from "./Strokes.js"
import * as XSeat from "./x11/XSeat.js"

/** What went wrong, as a clause that ends by saying what was sent. Undefined if nothing did. */
export type Problem = string | undefined

export interface Target {
  readonly session: Session
  readonly window: WindowFacts
  readonly deadline: Deadline
  /**
   * For how long the app may still drop real input. Nothing shows when that time is over, so each action waits it out.
   */
  readonly holdMs?: number | undefined
  /** Whether the window's scale has turned out to be unsure, so that no element's place can be trusted. */
  readonly mayMisplace?: (() => Promise<boolean>) | undefined
}

export interface Aim {
  /** The point may lie in a menu or a drop-down list of the window's app. */
  readonly inPopup?: boolean | undefined
  /** Asked once the pointer is there, just before a button is pressed. */
  readonly isThere?: (() => Promise<boolean>) | undefined
}

type FocusCheck = () => Promise<boolean>
type Press = (pointer: Pointer, spot: Spot) => Promise<Obstacle>

const raiseWithinMs = 3_000
const retryMs = 15

/**
 * Two clicks within a few pixels of each other make a double click if they come within 400 ms in GTK and Qt, and within
 * 500 ms in Chromium. So a separate click on the same spot is held back until that time has passed.
 */
const doubleClick = { ms: 550, pixels: 12 }
const lastClicks = new WeakMap<Session, Point & { readonly at: number }>()

const resizing = "the window is changing its size"

const untypable = (text: string) =>
  /[^\P{Cc}\n\t]|\p{Cs}/u.test(text) ? notSent("the text holds a character that no key types") : undefined

export class Devices {
  /** False if the app never showed that it had read the last input. */
  hasLanded = true
  /** The seat is opened when it is first needed, since most actions need no device. */
  private seat: Promise<Seat | string> | undefined
  private readonly holdEndsAt: number

  constructor(private readonly target: Target) {
    this.holdEndsAt = performance.now() + (target.holdMs ?? 0)
  }

  /** Why this desktop has no such device, and what would give it one. */
  async lacks(device: "keyboard" | "pointer") {
    const seat = await this.open()
    const found = typeof seat === "string" ? seat : await seat[device]().catch(Faults.messageOf)
    return typeof found === "string" ? found : undefined
  }

  /** While a menu is open it takes all keys, and a click anywhere else only closes it. */
  async openMenu() {
    const seat = await this.open()
    if (typeof seat === "string") return undefined
    return (await seat.openMenu().catch(Log.ignoring("looking for an open menu"))) ?? undefined
  }

  /** Brings the window forward and makes it the active one. */
  raise() {
    return this.withSeat(async (seat) => {
      const refusal = await seat.raise()
      if (refusal !== undefined) return notSent(refusal)
      const patience = this.target.deadline.atMost(raiseWithinMs)
      let obstacle = await seat.lacksFocus()
      while (obstacle !== undefined && (await patience.pause(retryMs))) obstacle = await seat.lacksFocus()
      return notSent(obstacle && `the window was asked to come forward, but ${obstacle}`)
    })
  }

  /** Asks the window to close, as its close button would. */
  close() {
    return this.withSeat(async (seat) => notSent(await seat.close()))
  }

  /** Types a text, with Enter for a line break and Tab for a tab. `hasFocus` is asked before each run of keys. */
  async type(text: string, hasFocus?: FocusCheck): Promise<Problem> {
    return untypable(text) ?? this.send(Strokes.ofText(text), hasFocus)
  }

  /** Presses chords. The string form is for those written in this layer's own source, such as "ctrl+a delete". */
  press(chords: ReadonlyArray<Chord> | string, hasFocus?: FocusCheck): Promise<Problem> {
    return this.send(typeof chords === "string" ? Strokes.ofLiteral(chords) : chords.map(Strokes.ofChord), hasFocus)
  }

  /**
   * Types the text, and then presses the chords. `hasFocus` is no longer asked after the first key that may rightly
   * move the focus, such as Enter, Tab or a chord.
   */
  async keys(text: string, chords: ReadonlyArray<Chord>, hasFocus?: FocusCheck): Promise<Problem> {
    const strokes = [...Strokes.ofText(text), ...chords.map(Strokes.ofChord)]
    const firstCommand = strokes.findIndex(({ character }) => character === undefined)
    return untypable(text) ?? this.send(strokes, hasFocus, firstCommand < 0 ? undefined : firstCommand)
  }

  /** Points are in the screen's pixels, as elements' bounds are. */
  move(point: Point, aim: Aim): Promise<Problem> {
    return this.point(point, aim)
  }

  async click(point: Point, { button, clicks, ...aim }: Aim & { button: Button; clicks: number }) {
    const { deadline, session } = this.target
    const last = lastClicks.get(session)
    if (last !== undefined && Math.hypot(last.x - point.x, last.y - point.y) < doubleClick.pixels) {
      await deadline.pause(Math.max(0, last.at + doubleClick.ms - performance.now()))
    }
    const problem = await this.point(point, aim, (pointer, spot) => pointer.click(spot, button, clicks))
    if (problem === undefined) lastClicks.set(session, { ...point, at: performance.now() })
    return problem
  }

  /** `dx` and `dy` are whole notches, to the right and down. */
  wheel(point: Point, { dx = 0, dy = 0, ...aim }: Aim & { dx?: number; dy?: number }) {
    return this.point(point, aim, (pointer, spot) => pointer.wheel(spot, dx, dy))
  }

  /** Puts the keyboard back as it was. */
  async release() {
    const seat = await this.seat
    if (typeof seat === "object") await seat.release()
  }

  private open() {
    this.seat ??= seatOf(this.target).catch(Faults.messageOf)
    return this.seat
  }

  private async withSeat(work: (seat: Seat) => Promise<Problem>): Promise<Problem> {
    const seat = await this.open()
    if (typeof seat === "string") return notSent(seat)
    const heldMs = this.holdEndsAt - performance.now()
    if (heldMs > 0) await this.target.deadline.pause(heldMs)
    return work(seat).catch((error) => {
      // The caller's own check has refused, and its error says why.
      if (error instanceof DesktopError) throw error
      return `the desktop failed to take input (${Faults.messageOf(error)}); some may have been delivered`
    })
  }

  private point({ x, y }: Point, { inPopup = false, isThere }: Aim, press?: Press) {
    const { deadline, mayMisplace } = this.target
    const spot = { x: Math.round(x), y: Math.round(y), inPopup }
    return this.withSeat(async (seat) => {
      const pointer = await seat.pointer()
      if (typeof pointer === "string") return notSent(pointer)
      const blocked = deadline.leftMs === 0 ? "time ran out" : await arrive(seat, pointer, spot, deadline)
      if (blocked !== undefined) return notSent(blocked)
      this.hasLanded = await seat.landed()
      if (await mayMisplace?.())
        return press ? notSent(resizing) : `${resizing}, so the pointer may be on another element`
      if (press === undefined) return undefined
      if (isThere && !(await isThere())) return notSent("the element is no longer under the pointer")
      const obstacle = deadline.leftMs === 0 ? "time ran out" : await press(pointer, spot)
      if (obstacle !== undefined) return notSent(obstacle)
      this.hasLanded = await seat.landed()
      return undefined
    })
  }

  private async send(strokes: ReadonlyArray<Strokes.Stroke>, hasFocus?: FocusCheck, lastChecked = strokes.length) {
    if (strokes.length === 0) return undefined
    return this.withSeat(async (seat) => {
      const { hasLanded, problem } = await Runs.send(seat, strokes, {
        deadline: this.target.deadline,
        hasFocus: async (done) => hasFocus === undefined || done > lastChecked || hasFocus(),
      })
      this.hasLanded = hasLanded
      return problem
    })
  }
}

const seatOf = async (target: Target): Promise<Seat | string> => {
  const { deadline, session } = target
  const x = await session.x.use(deadline, async (server) => server)
  if (session.hasWayland(x.value)) return (await import("./wayland/WaylandSeat.js")).open(target)
  return x.problem ?? XSeat.open(target)
}

/** Gives `work` the devices for a window, and puts the keyboard back as it was afterwards. */
export const use = async <A>(target: Target, work: (devices: Devices) => Promise<A>): Promise<A> => {
  const devices = new Devices(target)
  try {
    return await work(devices)
  } finally {
    await devices.release()
  }
}

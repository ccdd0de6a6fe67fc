/** Real keys and the real pointer, aimed at one window. The caller holds the desktop's turn, as core does. */
import type { Chord, WindowFacts } from "deskwait/port"
import type { Deadline } from "../../io/Deadline.js"
import * as Faults from "../../io/Faults.js"
import type { Session } from "../../Session.js"
import type { Button, Obstacle, Point, Pointer, Seat, Spot } from "./Seat.js"
import * as Strokes from "./Strokes.js"
import * as XSeat from "./x11/XSeat.js"

export type { Button, Point }

/** What went wrong, as a clause that ends by saying what was sent. Undefined if nothing did. */
export type Problem = string | undefined

export interface Target {
  readonly session: Session
  readonly window: WindowFacts
  readonly deadline: Deadline
}

export interface Aim {
  /** The point may lie in a menu or a drop-down list of the window's app. */
  readonly inPopup?: boolean | undefined
  /** Asked once the pointer is there, just before a button is pressed. */
  readonly isThere?: (() => Promise<boolean>) | undefined
}

type FocusCheck = () => Promise<boolean>

/** The most keys that can go to another element of the window before its caller sees that the focus has moved. */
const longestRun = 16
/** No app that was tried takes keys faster, so a text that would need more is refused before its first key. */
const mostKeysPerMs = 2
const raiseWithinMs = 3_000
const retryMs = 15

const notSent = (obstacle: Obstacle) => obstacle && `${obstacle}, so nothing was sent`

/** A run ends with a command, since the focus has to be checked again after one. */
const nextRun = (strokes: ReadonlyArray<Strokes.Stroke>, from: number) => {
  const run = strokes.slice(from, from + longestRun)
  const command = run.findIndex(({ character }) => character === undefined)
  // A command goes alone, so that an Enter never follows text whose field has not been checked again.
  return command < 0 ? run : run.slice(0, Math.max(1, command))
}

export class Devices {
  /** False if the app never showed that it had read the last input. */
  hasLanded = true
  /** Whether any key or button has been pressed. */
  hasSent = false

  constructor(
    private readonly seat: Seat,
    private readonly deadline: Deadline,
  ) {}

  /** Why this desktop has no such device, and what would give it one. */
  async lacks(device: "keyboard" | "pointer") {
    const found = await this.seat[device]()
    return typeof found === "string" ? found : undefined
  }

  /** Brings the window forward and makes it the active one. */
  async raise(): Promise<Problem> {
    const refusal = await this.seat.raise()
    if (refusal !== undefined) return notSent(refusal)
    const patience = this.deadline.atMost(raiseWithinMs)
    let obstacle = await this.seat.lacksFocus()
    while (obstacle !== undefined && (await patience.pause(retryMs))) obstacle = await this.seat.lacksFocus()
    return notSent(obstacle && `the window was asked to come forward, but ${obstacle}`)
  }

  /** Asks the window to close, as its close button would. */
  async close(): Promise<Problem> {
    return notSent(await this.seat.close())
  }

  /** A line break is Enter, and a tab is Tab. `hasFocus` is asked before each run of keys. */
  async type(text: string, hasFocus?: FocusCheck): Promise<Problem> {
    if (/[^\P{Cc}\n\t]|\p{Cs}/u.test(text)) return notSent("the text holds a character that no key types")
    return this.send(Strokes.ofText(text), "characters", hasFocus)
  }

  /** A string is for chords in our own source, such as "ctrl+a delete". */
  press(chords: ReadonlyArray<Chord> | string, hasFocus?: FocusCheck): Promise<Problem> {
    return this.send(
      typeof chords === "string" ? Strokes.ofLiteral(chords) : chords.map(Strokes.ofChord),
      "chords",
      hasFocus,
    )
  }

  /** Points are in the screen's pixels, as elements' bounds are. */
  move(point: Point, aim: Aim = {}): Promise<Problem> {
    return this.point(point, aim)
  }

  click(point: Point, { button = "left", clicks = 1, ...aim }: Aim & { button?: Button; clicks?: number } = {}) {
    return this.point(point, aim, (pointer, spot) => pointer.click(spot, button, clicks))
  }

  /** `dx` and `dy` are whole notches, to the right and down. */
  wheel(point: Point, { dx = 0, dy = 0, ...aim }: Aim & { dx?: number; dy?: number }) {
    return this.point(point, aim, (pointer, spot) => pointer.wheel(spot, dx, dy))
  }

  private async point(
    { x, y }: Point,
    { inPopup = false, isThere }: Aim,
    press?: (pointer: Pointer, spot: Spot) => Promise<Obstacle>,
  ): Promise<Problem> {
    const pointer = await this.seat.pointer()
    if (typeof pointer === "string") return notSent(pointer)
    if (this.deadline.leftMs === 0) return notSent("time ran out")
    const spot = { x: Math.round(x), y: Math.round(y), inPopup }
    const covered = await pointer.move(spot)
    if (covered !== undefined) return notSent(covered)
    this.hasLanded = await this.seat.landed()
    if (press === undefined) return undefined
    if (isThere && !(await isThere())) return notSent("the element is no longer under the pointer")
    const obstacle = this.deadline.leftMs === 0 ? "time ran out" : await press(pointer, spot)
    if (obstacle !== undefined) return notSent(obstacle)
    this.hasSent = true
    this.hasLanded = await this.seat.landed()
    return undefined
  }

  private async send(strokes: ReadonlyArray<Strokes.Stroke>, unit: string, hasFocus?: FocusCheck): Promise<Problem> {
    const { deadline, seat } = this
    if (strokes.length === 0) return undefined
    const keyboard = await seat.keyboard()
    if (typeof keyboard === "string") return notSent(keyboard)
    if (strokes.length > longestRun + deadline.leftMs * mostKeysPerMs)
      return notSent(`${strokes.length} ${unit} can't be typed in the time allowed`)
    const impossible = await keyboard.cannot?.(strokes)
    if (impossible !== undefined) return notSent(impossible)

    let sent = 0
    const stopped = (why: string) =>
      sent === 0 ? notSent(why) : `${why}, so only the first ${sent} of ${strokes.length} ${unit} were sent`
    while (sent < strokes.length) {
      const run = await keyboard.prepare(nextRun(strokes, sent))
      const isFocused = (await hasFocus?.()) ?? true
      if (deadline.leftMs === 0) return stopped("time ran out")
      if (!isFocused) {
        // The last run may have followed the focus, unless it was the whole window that lost it.
        const elsewhere = await seat.lacksFocus()
        const strays = sent > 0 && !elsewhere ? ", and the last of them may have reached another element" : ""
        return `${stopped(elsewhere ?? "the element lost the focus")}${strays}`
      }
      const obstacle = await run.send()
      if (obstacle !== undefined) return stopped(obstacle)
      sent += run.length
      this.hasSent = true
      this.hasLanded = await seat.landed()
      const wasText = strokes[sent - 1]?.character !== undefined
      const moved = wasText && !keyboard.isAtomic ? await seat.lacksFocus() : undefined
      if (moved !== undefined)
        return `${moved} after ${sent} of ${strokes.length} ${unit}, and the last ${run.length} may have reached another window`
      if (!this.hasLanded && sent < strokes.length) return stopped("the app stopped reading its keys")
    }
    return undefined
  }
}

const seatOf = async (target: Target) => {
  const { deadline, session } = target
  const x = await session.x.use(deadline, async (server) => server)
  if (session.hasWayland(x.value)) return "this desktop has no way for a program to send keys or move the pointer"
  return x.problem ?? XSeat.open(target)
}

/** Gives `work` the devices for a window, and puts the keyboard back as it was afterwards. */
export const use = async <A>(target: Target, work: (devices: Devices) => Promise<A>): Promise<A | Problem> => {
  let seat: Seat | string | undefined
  let devices: Devices | undefined
  try {
    seat = await seatOf(target)
    if (typeof seat === "string") return notSent(seat)
    devices = new Devices(seat, target.deadline)
    return await work(devices)
  } catch (error) {
    const problem = `the desktop failed to take input (${Faults.messageOf(error)})`
    return devices ? `${problem}; some may have been delivered` : notSent(problem)
  } finally {
    if (typeof seat === "object") await seat.release()
  }
}

/** Sends keys a few at a time. Each run waits until the app has read the one before, and the focus has been checked. */
import type { Deadline } from "../../io/Deadline.js"
import { notSent, type Seat } from "./Seat.js"
import type { Stroke } from "./Strokes.js"

interface Limits {
  readonly deadline: Deadline
  /** Whether the element still has the focus, after this many keys. */
  readonly hasFocus: (sent: number) => Promise<boolean>
}

export const lostFocus = "the element lost the focus"

/** The most keys that can go astray before a move of the focus is seen. */
const longestRun = 16
const lookAhead = 512
/**
 * No app that was tried takes keys faster than this. A text that could not be typed by the deadline at this rate is
 * refused before its first key.
 */
const mostKeysPerMs = 2

/**
 * The next strokes to send together. A command, such as Enter, is a run by itself, so that the focus is always checked
 * again just before it.
 */
const nextRun = (strokes: ReadonlyArray<Stroke>, from: number) => {
  const run = strokes.slice(from, from + longestRun)
  const command = run.findIndex(({ character }) => character === undefined)
  return command < 0 ? run : run.slice(0, Math.max(1, command))
}

export const send = async (seat: Seat, strokes: ReadonlyArray<Stroke>, { deadline, hasFocus }: Limits) => {
  let [sent, hasLanded] = [0, true]
  /**
   * The result when sending stops early. `strays` names where the last keys may have gone if the focus has moved. It is
   * left out if the last run was a command, which may itself have moved the focus.
   */
  const stop = (why: string, strays?: string) => {
    const doubt = strays && strokes[sent - 1]?.character ? `, and the last few of them may have reached ${strays}` : ""
    const count = sent === strokes.length ? `all ${sent}` : `only the first ${sent} of ${strokes.length}`
    return { hasLanded, problem: sent === 0 ? notSent(why) : `${why}; ${count} keys were sent${doubt}` }
  }

  const keyboard = await seat.keyboard()
  if (typeof keyboard === "string") return stop(keyboard)
  if (strokes.length > longestRun + deadline.leftMs * mostKeysPerMs)
    return stop(`${strokes.length} keys can't be typed in the time allowed; allow more, or type the text in parts`)
  const impossible = await keyboard.ready?.(strokes)
  if (impossible !== undefined) return stop(impossible)

  while (sent < strokes.length) {
    if (!hasLanded) return stop(deadline.leftMs === 0 ? "time ran out" : "the app stopped reading its keys")
    const next = nextRun(strokes, sent)
    const run = await keyboard.prepare(next, strokes.slice(sent + next.length, sent + lookAhead))
    const isFocused = await hasFocus(sent)
    if (deadline.leftMs === 0) return stop("time ran out")
    if (!isFocused) {
      const windowLostIt = await seat.lacksFocus()
      return windowLostIt ? stop(windowLostIt) : stop(lostFocus, "another element")
    }
    const obstacle = await run.send()
    if (obstacle !== undefined) return stop(obstacle)
    sent += run.length
    hasLanded = await seat.landed()
    const moved = hasLanded && !keyboard.isAtomic && strokes[sent - 1]?.character && (await seat.lacksFocus())
    if (moved) return stop(moved, "another window")
  }
  return { hasLanded, problem: undefined }
}

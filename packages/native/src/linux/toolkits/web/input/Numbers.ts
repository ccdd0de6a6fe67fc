/** Sliders and spin buttons that a page has made itself. Nothing can set them but the keys that their script takes. */
import type { Outcome } from "deskwait/port"
import { Value } from "../../../atspi/Protocol.js"
import { type Attempt, failure } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as Keyboard from "../../../input/Keyboard.js"
import * as Type from "../../../input/Type.js"
import type { Node } from "../../../node/Node.js"

/** The pairs of keys that ARIA gives such a widget. Some pages listen to only one pair. */
const arrows = [
  { more: "up", less: "down" },
  { more: "right", less: "left" },
]

/** Steps may differ in size, so the value is read again after this many at most. */
const mostAtOnce = 50
const stillForMs = 180

/** Chromium keeps a value in single precision. */
const rounded = (number: number) => Number(number.toPrecision(7))

/**
 * Presses the arrow keys until the value is `wanted`. The first press measures a step, and later ones are sent in
 * batches.
 */
export const stepTo = async (node: Node, attempt: Attempt, wanted: number): Promise<Outcome> => {
  const { calls } = attempt
  const current = async () => rounded((await calls.ask(node.at, Value.current)) ?? Number.NaN)
  await Type.checkRange(node, attempt, wanted)
  const keys = await Keyboard.on(node, attempt)

  /** Presses a key, and gives the value once it is the one foreseen or has stopped changing. */
  const press = async (key: string, times: number, from: number, foreseen: number) => {
    await keys.press(Array(times).fill(key).join(" "))
    await calls.until(async () => (await current()) !== from, Deliver.effectWithinMs / 2)
    let [before, now] = [from, await current()]
    while (now !== before && now !== rounded(foreseen) && (await calls.deadline.pause(stillForMs))) {
      before = now
      now = await current()
    }
    return now
  }

  let now = await current()
  for (const { less, more } of arrows) {
    let step = Number.POSITIVE_INFINITY
    while (now !== rounded(wanted) && !Number.isNaN(now)) {
      const [from, sign] = [now, Math.sign(wanted - now)]
      const times = Math.max(1, Math.min(mostAtOnce, Math.floor(Math.abs(wanted - from) / step + 1e-3)))
      now = await press(sign > 0 ? more : less, times, from, from + sign * times * step)
      if (Math.sign(now - from) !== sign) break
      if (times === 1 && Math.sign(wanted - now) === -sign)
        throw failure(`the ${node.role} steps from ${from} to ${now}, and has no value between them`)
      step = Math.abs(now - from) / times
    }
    if (now === rounded(wanted)) return { isVerified: true }
  }
  throw failure(calls.gap?.detail ?? `the arrow keys did not take the ${node.role} to that number`)
}

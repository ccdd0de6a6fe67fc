/** Scrolling with the real wheel, for a view that publishes no scroll bar that can be set. */
import type { Bounds } from "deskwait/port"
import * as Boxes from "../node/Boxes.js"
import type { Node } from "../node/Node.js"
import * as Aim from "./Aim.js"
import type { Attempt } from "./Attempt.js"
import * as Pointer from "./Pointer.js"
import type { InputRules, Scroller } from "./Rules.js"

export interface View {
  /** What the pointer is put on. */
  readonly node: Node
  readonly box: Bounds
  /** Something that moves with the content, by which each turn is measured. */
  readonly marker: () => Promise<Node | undefined>
  /** The content glides on after each notch, and a notch that comes meanwhile moves it less far. */
  readonly glides: boolean
}

const startsWithinMs = 400
const stillForMs = 70
const mostNotches = 100

/** The wheel would change the value of these. */
const takesWheel = ({ role }: Node) => /^(slider|spin_button|combo_box|tab_list|scroll_bar)$/.test(role)

export const aim: InputRules["aim"] = async (node, attempt) =>
  Aim.pointOn(node, attempt, node.isManaged ? [] : await Aim.boxesIn(node, attempt, takesWheel))

/** Turns the wheel, and gives how many pixels the content moved. */
const turn = async (view: View, attempt: Attempt, isVertical: boolean, notches: number, aimAt: InputRules["aim"]) => {
  const { calls, devices, rules } = attempt
  const marker = await view.marker()
  const position = async () => {
    const box = marker && (await rules.boxOf(marker, attempt))
    return box && Boxes.along(isVertical, box).start
  }
  const from = await position()
  const turning = isVertical ? { dy: notches } : { dx: notches }
  await Pointer.at(view.node, attempt, (point, checks) => devices.wheel(point, { ...turning, ...checks }), aimAt)
  await calls.until(async () => (await position()) !== from, startsWithinMs)
  let [before, now] = [from, await position()]
  while (view.glides && now !== before && (await calls.deadline.pause(stillForMs))) {
    before = now
    now = await position()
  }
  return from === undefined || now === undefined ? 0 : Math.abs(now - from)
}

/** How far a notch goes is the user's setting, so the first one is measured. */
export const scroller = (view: View, attempt: Attempt, isVertical: boolean, aimAt = aim): Scroller => ({
  view: view.box,
  move: async (pixels, round) => {
    const sign = Math.sign(pixels)
    const notch = await turn(view, attempt, isVertical, sign, aimAt)
    for (let left = Math.abs(pixels) - notch; notch > 0 && round(left / notch) > 0; ) {
      const notches = view.glides ? 1 : Math.min(mostNotches, round(left / notch))
      const moved = await turn(view, attempt, isVertical, sign * notches, aimAt)
      if (moved === 0) break
      left -= moved
    }
    return notch > 0
  },
})

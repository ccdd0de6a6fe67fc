import type { Action, Bounds, Outcome } from "deskwait/port"
import type { Node } from "../node/Node.js"
import type { Attempt } from "./Attempt.js"
import type { Point } from "./Point.js"

/** Acts on a node that has just been traced from its window. It throws `failure` or `refusal` if it did not. */
type Verb<Arguments extends Array<unknown> = []> = (
  node: Node,
  attempt: Attempt,
  ...rest: Arguments
) => Promise<Outcome>

type Question<Answer, Arguments extends Array<unknown> = []> = (
  node: Node,
  attempt: Attempt,
  ...rest: Arguments
) => Promise<Answer>

export type Buttons = Pick<Action<"Click">, "button" | "clicks">
export type Distance = Pick<Action<"Scroll">, "direction" | "pages">

/** A way to move what a container shows along one axis. */
export interface Scroller {
  /** What it shows now, in the screen's pixels. */
  readonly view: Bounds
  /**
   * Moves the view on by about this many pixels, or back by a negative number, and says whether it moved at all. Where
   * it can move only in steps, it falls short with `Math.floor` and goes beyond with `Math.ceil`.
   */
  readonly move: (pixels: number, round: (steps: number) => number) => Promise<boolean>
}

/**
 * How things are done to an element. `Plain.ts` has each rule for plain AT-SPI, and a toolkit's `input` replaces those
 * that do not hold in it. A replacement may call the plain function for the cases that it leaves alone.
 */
export interface InputRules {
  /** A single click of the left button, which is the only kind that the accessibility API knows. */
  readonly press: Verb
  /** Any other click. */
  readonly click: Verb<[buttons: Buttons]>
  readonly type: Verb<[text: string]>
  readonly select: Verb
  readonly scroll: Verb<[distance: Distance]>
  readonly reveal: Verb
  readonly hover: Verb
  /** Focuses an element whose window is already in front. It throws unless the element has the focus afterwards. */
  readonly focus: Verb
  readonly showMenu: Verb<[isShown: boolean]>

  /** Whether keys that are sent to its window now would go to it. */
  readonly hasFocus: Question<boolean>
  /** Where it is now, in the screen's pixels. Undefined if the toolkit does not say. */
  readonly boxOf: Question<Bounds | undefined>
  /** The part of a container in which this descendant of it can show. */
  readonly viewportOf: Question<Bounds | undefined, [descendant: Node]>
  /** The popup that the node lies in, if any. That is a menu or a list which is drawn on a surface of its own. */
  readonly popupOf: Question<Node | undefined>
  /** The way to scroll this very container, if it has one along that axis. */
  readonly scrollerOf: Question<Scroller | undefined, [isVertical: boolean]>
  /** The list of a drop-down, as it is now. Undefined if it is closed and the toolkit does not publish it then. */
  readonly listOf: Question<Node | undefined>
  /** A point at which the pointer would reach it and nothing else, where it is now. */
  readonly aim: Question<Point | undefined>
}

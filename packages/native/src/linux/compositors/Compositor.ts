import type { Bounds } from "deskwait/port"
import type { Deadline } from "../io/Deadline.js"

/** A top-level window, as its compositor has it. */
export interface Toplevel {
  /** Identifies the window for as long as it is open. Every process that asks gets the same key. */
  readonly key: string
  /** Greater for a window that opened earlier. */
  readonly age: number
  readonly pid: number
  readonly appId: string
  /** As the title bar shows it. */
  readonly title: string
  /** What the app draws, without its shadow or the compositor's title bar, in the layout's logical pixels. */
  readonly bounds: Bounds
  /** The size with the shadow, where the compositor tells it. */
  readonly withShadow?: Pick<Bounds, "width" | "height"> | undefined
  readonly isOnScreen: boolean
  readonly isMinimized: boolean
  readonly isActive: boolean
  readonly isModal: boolean
  /** The key of the window that it is a dialog of. */
  readonly owner?: string | undefined
  /** It is drawn through XWayland, so X knows it too. */
  readonly isX: boolean
}

export interface Layout {
  /** Front first, with no popups. */
  readonly toplevels: ReadonlyArray<Toplevel>
  /** The box round all screens. */
  readonly screen: Bounds
}

/**
 * A compositor's answer, or the problem in getting it. If both are missing, the desktop has no compositor that can be
 * asked.
 */
export interface Told<A> {
  readonly value?: A | undefined
  readonly problem?: string | undefined
}

/** A Wayland compositor that tells any program of the user about all windows. */
export interface Compositor {
  readonly name: string
  /** The windows as they are now, or why it did not say. */
  readonly layout: (deadline: Deadline) => Promise<Told<Layout>>
  /**
   * Calls `hint` once it is listening, and then at each change of a window. It ends when its connection does or
   * `signal` aborts.
   */
  readonly watch: (hint: () => void, signal: AbortSignal) => Promise<unknown>
  /** For actions: makes a window the active one, or asks it to close. */
  readonly request: (what: "focus" | "close", toplevel: Toplevel, deadline: Deadline) => Promise<Told<unknown>>
  /** For actions: where the pointer is, if it tells. */
  readonly pointer?: (deadline: Deadline) => Promise<Told<Pick<Bounds, "x" | "y">>>
}

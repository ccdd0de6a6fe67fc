import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Chord } from "./Chord.js"
import type { AppFacts, WindowFacts } from "./Desktop.js"
import type { DesktopError } from "./DesktopError.js"
import type { Element } from "./Element.js"

/** An action on a window. */
export interface OnWindow {
  readonly window: WindowFacts
}

/** Core has just read the element, with every field, and found it enabled and behind no modal dialog. */
export interface OnElement extends OnWindow {
  readonly element: Element
}

/** Which button of the pointer clicks, and how often. */
export interface Buttons {
  readonly button: "left" | "right" | "middle"
  readonly clicks: 1 | 2
}

/** What each kind of action carries, by its tag. */
export interface ActionCases {
  /** One left click presses the element, or activates a row. If it `isSelectable`, core has selected it first. */
  readonly Click: OnElement & Buttons
  /** The point lies within the window, and counts from its top left, in the units of its `bounds`. */
  readonly ClickAt: OnWindow & Buttons & { readonly point: { readonly x: number; readonly y: number } }
  /** Replaces the value, and ends once the text has landed. Core reads it back. */
  readonly Type: OnElement & { readonly text: string }
  /** Brings the window forward, focuses the element if there is one, types `text`, and then presses the chords. */
  readonly Key: OnWindow & {
    readonly element: Element | undefined
    /** It may be empty. A line break is Enter and a tab is Tab; there is no other control character. */
    readonly text: string
    readonly chords: ReadonlyArray<Chord>
  }
  /** Makes a row, tab or option the only selected one, without activating it. Core reads its state back. */
  readonly Select: OnElement
  /** Scrolls the element, or the nearest container round it that scrolls. `pages` is above 0, and may be a fraction. */
  readonly Scroll: OnElement & { readonly direction: "up" | "down" | "left" | "right"; readonly pages: number }
  /** Scrolls whatever is needed to bring the element into view. It may be disabled. */
  readonly Reveal: OnElement
  /** Moves the pointer onto the element, and leaves it there. It may be disabled. */
  readonly Hover: OnElement
  /** Brings the window forward, and focuses the element if there is one. Core reads both back. */
  readonly Focus: OnWindow & { readonly element: Element | undefined }
  /** Opens or closes a menu or a drop-down without choosing anything. Some apps build the items only on opening. */
  readonly ShowMenu: OnElement & { readonly isShown: boolean }
  /** Asks the window to close, as its close button would. Core then checks whether the window goes. */
  readonly Close: OnWindow
  /** Asks the app to quit, and never sends it a signal. Core then checks whether the app goes. */
  readonly Quit: { readonly app: AppFacts; readonly windows: ReadonlyArray<WindowFacts> }
  /**
   * Starts an installed app, or the one that opens `file`, with its accessibility on. At least one of the two is given.
   * They may come from an untrusted caller, so `app` is never looked up as a command, `file` must be the path of
   * something that exists, and a file that would be executed, such as a program, a script or a launcher, is refused.
   */
  readonly Open: { readonly app: string | undefined; readonly file: string | undefined }
  /** Starts a program with its accessibility on, and with no shell. Core never lets an MCP client ask for this. */
  readonly Run: { readonly command: readonly [program: string, ...args: Array<string>] }
}

/** One thing to do to the desktop: `Action<"Click">` is one case. Any `text` may be a password, so it is never shown. */
export type Action<Tag extends keyof ActionCases = keyof ActionCases> = {
  [T in Tag]: { readonly _tag: T } & ActionCases[T]
}[Tag]

/** What comes with every action. */
export interface Sending {
  /** Nothing is sent after this long. Text that can't be typed in that time is refused before its first key. */
  readonly withinMs: number
  /**
   * Fails if the element is no longer what was asked for. Core has just run this check. A backend that then lets time
   * pass, for example to raise a window, runs the check again just before it sends anything.
   */
  readonly recheck: Effect.Effect<void, DesktopError>
}

/**
 * What `Open` or `Run` started. A launcher may hand over to another process and exit, so core looks for the app by its
 * names as well as by its pid.
 */
export interface Started {
  readonly pid: number | undefined
  /** What the app may go by in `AppFacts`, the most specific first. */
  readonly names: ReadonlyArray<string>
}

/** The outcome of an action that was sent. If no field is set, the action is known to have reached its subject. */
export interface Outcome {
  /** Why the backend can't tell whether the action reached its subject, as a clause: "the app did not answer". */
  readonly unconfirmed?: string | undefined
  /**
   * The element may show the change even though its app was never told of it, so the action stays `unconfirmed`
   * whatever core reads back.
   */
  readonly mayBeUnheard?: boolean | undefined
  /** The backend saw the effect itself, so core does not look for it: a date may read back in another form. */
  readonly isVerified?: boolean | undefined
  /** After `Type` in a field that hides its text: how many characters it holds, where that can be read. */
  readonly hiddenLength?: number | undefined
  readonly started?: Started | undefined
}

/** Input to a desktop. */
export interface ActionsService {
  /**
   * Sends the action once and never retries it. It returns within a few seconds of the last input, even if the app is
   * then held in a modal loop. A failure is `action_failed`, and says whether anything may have been delivered, and
   * where. If the desktop has no way to do it, the failure names what would give one.
   */
  readonly perform: (action: Action, sending: Sending) => Effect.Effect<Outcome, DesktopError>
  /**
   * Waits until no other process is acting on this desktop, and keeps other processes waiting until the scope closes.
   * Core holds the turn from its last check of an element until the action is confirmed. This needs no timeout, because
   * core interrupts it.
   */
  readonly turn?: Effect.Effect<void, DesktopError, Scope.Scope> | undefined
}

/**
 * Input to the desktop. A program whose type lacks this service cannot touch it.
 *
 * @example
 * ```ts
 * import { Act, type Actions, type Desktop, type DesktopError } from "deskwait"
 * import type { Effect } from "effect"
 *
 * const save: Effect.Effect<unknown, DesktopError, Desktop | Actions> = Act.click({
 *   in: { app: "mousepad" },
 *   element: { role: "menu_item", title: "Save" },
 * })
 * ```
 */
export class Actions extends Context.Tag("deskwait/Actions")<Actions, ActionsService>() {}

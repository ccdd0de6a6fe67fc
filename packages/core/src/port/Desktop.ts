import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import type { DesktopError } from "./DesktopError.js"
import type { Bounds, Element, ElementRef, Field } from "./Element.js"
import type { Gap, Reading } from "./Gap.js"
import type { Camera, ScreenPicture } from "./Picture.js"
import type { Role } from "./Role.js"

/** What a backend knows of one running app. */
export interface AppFacts {
  readonly pid: number
  /** An opaque start time. Together with the pid it names one process, so that a reused pid counts as another app. */
  readonly startedAt: string
  readonly name: string
  /** Every id it goes by, the most specific first. */
  readonly ids: ReadonlyArray<string>
  /** Undefined when that can't be known. */
  readonly isActive: boolean | undefined
}

/** What a backend knows of one window. */
export interface WindowFacts {
  /** The X window id, the CGWindowID, or on Wayland a number derived from the accessible object. */
  readonly id: number
  readonly pid: number
  /** Undefined when it could not be read; "" when the window has none. */
  readonly title: string | undefined
  /**
   * Set where the backend can't see the title bar: the title that the app publishes. The title bar may show this with
   * the app's name added.
   */
  readonly titleStem?: string | undefined
  readonly bounds: Bounds | null
  readonly isOnScreen: boolean
  readonly isMinimized: boolean
  readonly isKey: boolean
  /** The window is a splash screen: it only shows that an app is starting, and may belong to a launcher. */
  readonly isSplash?: boolean | undefined
  /** Set on a native dialog. `owner` is the id of the window that it belongs to, where that is known. */
  readonly dialog?: { readonly isModal: boolean; readonly owner?: number | undefined } | undefined
}

/** Which processes are wanted. With `ignoresActivity`, their `isActive` may be left undefined. */
export type SoughtProcess = { readonly pid: number; readonly ignoresActivity?: boolean } | { readonly name: string }

/** What a list of windows may leave out. */
export interface WindowsQuery {
  /** A dialog may be listed as a plain window, where telling them apart means waiting for its app. */
  readonly ignoresDialogs?: boolean | undefined
}

/** The limits of one read of a tree. Reaching one is a gap. */
export const readLimits = { elements: 20_000, depth: 128, children: 5_000, textBytes: 2_000_000 } as const

/** Which part of a window's tree is wanted. A backend may give more, but less only with a gap. */
export interface TreeQuery {
  /** Where to start; the window itself by default. */
  readonly root?: ElementRef | undefined
  /**
   * The roles that are sought. Elements of other roles may then lack their fields or be left out, and nesting may be
   * flattened; a "children" gap of one that is left out moves to an ancestor. The root is always there, and so
   * is the document that holds a sought element.
   */
  readonly roles?: ReadonlyArray<Role> | undefined
  readonly fields: ReadonlyArray<Field>
  /** Only the root itself is wanted, so its children may be left out. */
  readonly rootOnly?: boolean | undefined
  /** With `roles`, allows a quicker search that can miss an element. Every element that it returns must be shown. */
  readonly mayMiss?: boolean | undefined
  /** With `mayMiss`: the elements that hints named. The read may cover just them and what is below them. */
  readonly near?: ReadonlyArray<ElementRef> | undefined
  /** With `mayMiss`: a search that finds very many elements may give `candidates` in place of a tree below the root. */
  readonly titlesFirst?: boolean | undefined
  /** Adds the items of closed menus and drop-downs, with the state "in_closed_menu". The root may be one. */
  readonly closedMenus?: boolean | undefined
  /** Allows the backend to change a setting in the app, so that the app publishes the tree of its web content. */
  readonly enableWeb?: boolean | undefined
  /** After this long the read returns what it has, with a gap. */
  readonly withinMs: number
}

/** What one read of a window's tree saw. */
export interface Tree {
  /**
   * Undefined when the window or the query's root could not be reached or no longer exists; `gaps` then says why. A
   * root that no longer exists gives `incomplete_read`. A root that exists out of sight, such as a page in a background
   * tab, gives `obscured`.
   */
  readonly root: Element | undefined
  /** Gaps with no place, which could hide anything. Those with a place are on their elements. */
  readonly gaps: ReadonlyArray<Gap>
  /** The app may be serving an old tree, so even finding an element proves nothing. Comes with a gap. */
  readonly isStale?: boolean | undefined
  /** A shortcut was taken, so this tree can't prove absence even if it has no gap. */
  readonly mayHaveMissed?: boolean | undefined
  /**
   * What a search with `titlesFirst` found, in reading order, with nothing read but the titles. Some may be hidden or
   * have other roles, so core asks about those that could match, through `near`.
   */
  readonly candidates?: ReadonlyArray<{ readonly ref: ElementRef; readonly title: string }> | undefined
  /** A read with `roles` kept every ancestor of what it returns, so core need not read the whole tree to learn them. */
  readonly isNested?: boolean | undefined
  /** The elements sought were asked about twice and gave the same answers, which spares core a second read. */
  readonly wasRechecked?: boolean | undefined
}

/** What a wait wants hints about. */
export type Topic =
  /** Apps and windows coming and going, titles, focus, the lock. */
  | { readonly kind: "desktop" }
  /** This process ending. */
  | { readonly kind: "process"; readonly pid: number }
  /** Anything in this app's trees. */
  | { readonly kind: "elements"; readonly pid: number }

/** Something may have changed. A hint proves nothing; it only brings a look forward. */
export interface Hint {
  readonly near?: ElementRef | undefined
  /** The event itself shows that `near` changed, though it may have changed back by the time that it is read. */
  readonly isChange?: boolean | undefined
}

/**
 * The read-only desktop. Every read is interruptible, starts afresh or from facts that the system keeps current, and
 * returns by its `withinMs`. Whatever waiting may cure is a gap, not an error.
 */
export interface DesktopService {
  /** Connects, or builds the helper, if that is still to do. It runs before a wait's clock starts. */
  readonly ready: Effect.Effect<void, DesktopError>
  /** The apps on the desktop. One that hangs neither delays nor hides the others. */
  readonly apps: (withinMs: number) => Effect.Effect<Reading<ReadonlyArray<AppFacts>>, DesktopError>
  /** Live processes, on the desktop or not: the one with this pid, or at least the user's that go by this name. */
  readonly processes: (
    sought: SoughtProcess,
    withinMs: number,
  ) => Effect.Effect<Reading<ReadonlyArray<AppFacts>>, DesktopError>
  /** These apps' windows, front first: on screen, minimized or on another workspace, and no helper windows. */
  readonly windows: (
    apps: ReadonlyArray<AppFacts>,
    withinMs: number,
    query?: WindowsQuery,
  ) => Effect.Effect<Reading<ReadonlyArray<WindowFacts>>, DesktopError>
  /** A window's shown elements. A torn subtree is read again before it becomes a gap. */
  readonly tree: (window: WindowFacts, query: TreeQuery) => Effect.Effect<Tree, DesktopError>
  /** A PNG of the window, or a gap that says why there is none. A gap beside a picture says what is amiss with it. */
  readonly capture: (window: WindowFacts, withinMs: number) => Effect.Effect<Reading<Uint8Array | undefined>>
  /** A camera on this window, until the scope closes. Without one, `pixels` and `ocr` give a gap. */
  readonly camera?: ((window: WindowFacts) => Effect.Effect<Camera, never, Scope.Scope>) | undefined
  /** The lines of text in a picture, or a gap that says why it was not read. Without this, `ocr` gives a gap. */
  readonly recognize?:
    | ((picture: ScreenPicture, withinMs: number) => Effect.Effect<Reading<string | undefined>>)
    | undefined
  /**
   * Hints on a topic. The stream emits once when the subscription is live and again after any reconnection, since
   * changes may have been missed until then. For a process it need not, provided that it tells of an earlier exit. The
   * backend listens only while the stream runs. It never fails.
   */
  readonly changes: (topic: Topic) => Stream.Stream<Hint>
  /**
   * How long the app behind this window has done nothing at all, as far as is known. A wait for something to appear then
   * searches it less often. No verdict rests on this.
   */
  readonly idleMs?: ((window: WindowFacts) => Effect.Effect<number>) | undefined
  /** Keeps refs usable until the scope closes. */
  readonly retain: (refs: ReadonlyArray<ElementRef>) => Effect.Effect<void, never, Scope.Scope>
}

/**
 * A desktop that can be looked at. `deskwait/native` and `deskwait/testing` provide it. Its methods are the port, which
 * is unstable.
 *
 * @example
 * ```ts
 * import { type Desktop, type DesktopError, Read } from "deskwait"
 * import type { Effect } from "effect"
 *
 * const onlyLooks: Effect.Effect<unknown, DesktopError, Desktop> = Read.apps()
 * ```
 */
export class Desktop extends Context.Tag("deskwait/Desktop")<Desktop, DesktopService>() {}

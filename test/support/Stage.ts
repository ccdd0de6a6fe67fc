import type { Actions, Desktop } from "deskwait"
import type * as Layer from "effect/Layer"

/** One widget. `id` names it in later commands, and is its identifier where the toolkit has one. */
export interface Widget {
  readonly id: string
  readonly kind: "button" | "label" | "field" | "password" | "area" | "checkbox" | "progress" | "group"
  /** The text of a label or button; the accessible name of the others. */
  readonly label?: string
  /** A field's text, or a progress bar's percentage. */
  readonly value?: string
  readonly enabled?: boolean
  readonly checked?: boolean
  readonly hidden?: boolean
  readonly children?: ReadonlyArray<Widget>
}

export interface WindowSpec {
  readonly id: string
  readonly title: string
  readonly widgets: ReadonlyArray<Widget>
}

/** A scripted app. Each command resolves once the app has carried it out. */
export interface StagedApp {
  readonly pid: number
  /** What `app:` finds it by. */
  readonly name: string
  open(window: WindowSpec): Promise<unknown>
  /** A modal dialog over the window `owner`: native, a sheet, or a web <dialog>. */
  openDialog(owner: string, dialog: WindowSpec): Promise<unknown>
  /** Closes a window or a dialog. The app keeps running. */
  close(window: string): Promise<unknown>
  retitle(window: string, title: string): Promise<unknown>
  /** Appends to a window, a dialog or a group. */
  add(parent: string, widget: Widget): Promise<unknown>
  remove(widget: string): Promise<unknown>
  set(widget: string, change: Pick<Widget, "label" | "value" | "enabled" | "checked" | "hidden">): Promise<unknown>
  /** The ids of the buttons pressed so far, in order. */
  presses(): Promise<ReadonlyArray<string>>
  /** Stops answering, as under SIGSTOP, until `thaw`. */
  freeze(): Promise<unknown>
  thaw(): Promise<unknown>
  /** Ends the process. Safe to call twice. */
  quit(): Promise<unknown>
}

/** A desktop that the conformance suite can put apps on: real Linux, the Swift subprocess, or `deskwait/testing`. */
export interface Stage {
  readonly layer: Layer.Layer<Desktop | Actions, unknown>
  /** Starts an app with this window in front. */
  launch(window: WindowSpec): Promise<StagedApp>
  stop(): Promise<unknown>
}

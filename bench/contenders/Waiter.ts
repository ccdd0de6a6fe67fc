/** A wait, in terms that every contender has. `title` is the name of the button, window or dialog. */
export interface Question {
  readonly pid: number
  readonly until: "button_appears" | "button_gone" | "window_appears" | "dialog_appears"
  readonly title: string
  readonly timeoutMs: number
}

export interface Waiter {
  /** Whatever a user does once for an app, before any wait. It is not timed. */
  attach(pid: number): Promise<unknown>
  /** True if it matched, false if it timed out. */
  wait(question: Question): Promise<boolean>
  /** The D-Bus calls that it has made so far, where they can be counted. */
  calls?(): Promise<number>
}

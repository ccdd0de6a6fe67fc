import * as Core from "deskwait"

/**
 * Something that waiting cannot cure. The message names the cause and the next step.
 *
 * @example
 * ```ts
 * import { connect, DesktopError } from "deskwait/promise"
 *
 * const desktop = await connect().catch((error) => {
 *   if (error instanceof DesktopError && error.reason === "desktop_unavailable") return undefined
 *   throw error
 * })
 * ```
 */
export class DesktopError extends Error {
  override readonly name = "DesktopError"
  readonly reason: Core.ErrorReason
  /** For a bad request: where the mistake is in it, as in `["steps", 2, "element", "role"]`. */
  declare readonly path?: ReadonlyArray<string | number> | undefined

  constructor({ message, path, reason }: Pick<DesktopError, "message" | "path" | "reason">) {
    super(message)
    this.reason = reason
    if (path !== undefined) this.path = path
  }
}

/**
 * `desktop.until` ran out of time. With no `gaps` the condition did not hold; with some, deskwait could not tell.
 *
 * @example
 * ```ts
 * import { connect, Until, WaitTimeout } from "deskwait/promise"
 *
 * await using desktop = await connect()
 * try {
 *   await desktop.until(Until.appQuit({ app: "mousepad" }))
 * } catch (error) {
 *   if (!(error instanceof WaitTimeout) || error.gaps.length > 0) throw error
 *   console.log("It is certainly still running.")
 * }
 * ```
 */
export class WaitTimeout extends Error {
  override readonly name = "WaitTimeout"
  readonly elapsedMs: number
  /** How many looks were taken. */
  readonly polls: number
  readonly lastObservation: Core.Observation
  readonly gaps: ReadonlyArray<Core.Gap>
  /** What the looks saw, folded: `3 × it reads "Loading"`. */
  readonly history: Core.History

  constructor(timeout: Omit<WaitTimeout, "cause" | "name" | "stack">) {
    super(timeout.message)
    this.elapsedMs = timeout.elapsedMs
    this.polls = timeout.polls
    this.lastObservation = timeout.lastObservation
    this.gaps = timeout.gaps
    this.history = timeout.history
  }
}

// Core has classes of the same names, so the bundler renames these. Their names are restored, or Node would print
// "WaitTimeout2".
for (const [value, each] of Object.entries({ DesktopError, WaitTimeout }))
  Object.defineProperty(each, "name", { value })

/**
 * Core's errors as plain ones, whose stack leads to the caller's line. Anything else is the caller's own, or a fault of
 * ours, and stays as it is.
 *
 * @internal
 */
export const plain = (error: unknown) => {
  if (error instanceof Core.DesktopError) return new DesktopError(error)
  return error instanceof Core.WaitTimeout ? new WaitTimeout(error) : error
}

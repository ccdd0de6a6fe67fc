import type * as Plain from "deskwait/promise"
import * as Data from "effect/Data"

/**
 * Something that waiting cannot cure. The message names the cause and the next step.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait-effect4"
 * import { Effect } from "effect"
 *
 * const reasonOrText = Read.text({ app: "mousepad" }).pipe(
 *   Effect.catchTag("DesktopError", ({ reason }) => Effect.succeed(reason)),
 * )
 * ```
 */
export class DesktopError extends Data.TaggedError("DesktopError")<
  Omit<Plain.DesktopError, "cause" | "name" | "stack">
> {}

/**
 * A wait ran out of time. With no `gaps` the condition did not hold; with some, deskwait could not tell.
 *
 * @example
 * ```ts
 * import { Until, wait } from "deskwait-effect4"
 * import { Effect } from "effect"
 *
 * const isCertainlyRunning = wait(Until.appQuit({ app: "mousepad" })).pipe(
 *   Effect.as(false),
 *   Effect.catchTag("WaitTimeout", ({ gaps }) => Effect.succeed(gaps.length === 0)),
 * )
 * ```
 */
export class WaitTimeout extends Data.TaggedError("WaitTimeout")<Omit<Plain.WaitTimeout, "cause" | "name" | "stack">> {}

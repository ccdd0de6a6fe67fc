import * as Data from "effect/Data"

/** The code of an error. docs/conditions.md says what each means. */
export type ErrorReason =
  | "invalid_request"
  | "not_found"
  | "stale_snapshot"
  | "action_failed"
  | "busy"
  | "desktop_unavailable"
  | "permission_denied"
  | "unsupported_platform"

/**
 * Something that waiting cannot cure. The message names the cause and the next step.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait"
 * import { Effect } from "effect"
 *
 * const textIfOpen = Read.text({ app: "mousepad" }).pipe(
 *   Effect.asSome,
 *   Effect.catchIf(({ reason }) => reason === "not_found", () => Effect.succeedNone),
 * )
 * ```
 */
export class DesktopError extends Data.TaggedError("DesktopError")<{
  readonly reason: ErrorReason
  readonly message: string
  /** For a bad request: where the mistake is in it, as in `["steps", 2, "element", "role"]`. */
  readonly path?: ReadonlyArray<string | number> | undefined
}> {}

import * as Data from "effect/Data"

export type ErrorReason =
  | "invalid_request"
  | "not_found"
  | "stale_snapshot"
  | "action_failed"
  | "busy"
  | "desktop_unavailable"
  | "permission_denied"
  | "unsupported_platform"

/** Something that waiting cannot cure. The message names the cause and the next step. */
export class DesktopError extends Data.TaggedError("DesktopError")<{
  readonly reason: ErrorReason
  readonly message: string
}> {}

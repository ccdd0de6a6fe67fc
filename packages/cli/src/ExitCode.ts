import type { ErrorReason, Gap } from "deskwait/port"

export const meanings = {
  0: "Matched, or the read succeeded",
  1: "Timed out and the condition did not hold; a workflow, action or check failed; no such target",
  2: "A bad request",
  3: "Timed out and could not tell",
  4: "No desktop, no permission, an unsupported system, or busy",
  70: "An unexpected fault",
} as const

export type ExitCode = keyof typeof meanings

export const ofError: Readonly<Record<ErrorReason, ExitCode>> = {
  not_found: 1,
  action_failed: 1,
  invalid_request: 2,
  stale_snapshot: 2,
  busy: 4,
  desktop_unavailable: 4,
  permission_denied: 4,
  unsupported_platform: 4,
}

interface Outcome {
  readonly status: "matched" | "timed_out" | "failed"
  readonly gaps: ReadonlyArray<Gap>
  readonly expect?: Outcome | undefined
}

/** The exit code for the outcome of a wait or a step. An action without `expect` has no outcome, and has succeeded. */
export const ofOutcome = (outcome: Outcome | undefined): ExitCode => {
  if (outcome === undefined || outcome.status === "matched") return 0
  const gaps = [...outcome.gaps, ...(outcome.expect?.gaps ?? [])]
  return outcome.status === "timed_out" && gaps.length > 0 ? 3 : 1
}

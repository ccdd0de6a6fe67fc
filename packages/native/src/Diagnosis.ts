import type * as Effect from "effect/Effect"

export interface Check {
  readonly name: string
  readonly ok: boolean
  /** What was found and, when it is not ok, the next step. */
  readonly detail: string
}

/** Keeps what a backend hears from the desktop, for tests to replay. */
export interface Recorder {
  readonly during: <A, E, R>(self: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>
  /** Gives what was recorded about the process with this pid, as JSON. Nothing about any other process is included. */
  readonly about: (pid: number | undefined) => object
}

/** What `deskwait doctor` learns from a backend. */
export interface Diagnosis {
  readonly checks: ReadonlyArray<Check>
  /** What this desktop allows beyond the basics. Waits work without any of it. */
  readonly abilities?: ReadonlyArray<Check> | undefined
  /** The variables that an MCP client must pass on for the server to reach this desktop. */
  readonly env: Readonly<Record<string, string>>
  /** The variables that a program needs to start on this desktop, where they may differ from this process's. */
  readonly session?: Readonly<Record<string, string | undefined>> | undefined
  /** Asks the user for what this desktop gives only with consent. It is the only thing that ever raises a prompt. */
  readonly grant?: Effect.Effect<ReadonlyArray<Check>> | undefined
  readonly recorder?: Recorder | undefined
}

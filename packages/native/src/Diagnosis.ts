export interface Check {
  readonly name: string
  readonly ok: boolean
  /** What was found and, when it is not ok, the next step. */
  readonly detail: string
}

/** What `deskwait doctor` learns from a backend. */
export interface Diagnosis {
  readonly checks: ReadonlyArray<Check>
  /** The variables that an MCP client must pass on for the server to reach this desktop. */
  readonly env: Readonly<Record<string, string>>
}

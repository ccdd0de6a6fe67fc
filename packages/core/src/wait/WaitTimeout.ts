import * as Data from "effect/Data"
import type { Gap } from "../port/index.js"
import type { Observation } from "../request/Results.js"

/** A wait ran out of time. With no `gaps` the condition did not hold; with some, deskwait could not tell. */
export class WaitTimeout extends Data.TaggedError("WaitTimeout")<{
  readonly message: string
  readonly elapsedMs: number
  readonly polls: number
  readonly lastObservation: Observation
  readonly gaps: ReadonlyArray<Gap>
}> {}

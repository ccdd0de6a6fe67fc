import * as Data from "effect/Data"
import type { Gap } from "../port/index.js"
import type { Observation } from "../request/Results.js"
import type { History } from "./History.js"

/** What a `WaitTimeout` holds, besides its `history`. */
export interface Fields {
  readonly message: string
  readonly elapsedMs: number
  readonly polls: number
  readonly lastObservation: Observation
  readonly gaps: ReadonlyArray<Gap>
}

/**
 * A wait ran out of time. With no `gaps` the condition did not hold; with some, deskwait could not tell. `history` has
 * what the looks saw along the way.
 *
 * @example
 * ```ts
 * import { Until, wait } from "deskwait"
 * import { Effect } from "effect"
 *
 * const isStillOpen = wait(Until.windowGone({ app: "mousepad" }), { timeout: "1 second" }).pipe(
 *   Effect.as(false),
 *   Effect.catchTag("WaitTimeout", (timeout) => (timeout.gaps.length === 0 ? Effect.succeed(true) : timeout)),
 * )
 * ```
 */
export class WaitTimeout extends Data.TaggedError("WaitTimeout")<Fields & { readonly history: History }> {
  constructor({ history = [], ...fields }: Fields & { readonly history?: History | undefined }) {
    super({ ...fields, history })
  }
}

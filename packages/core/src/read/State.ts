import * as Effect from "effect/Effect"
import { noted } from "../request/Note.js"
import type * as ReadRequests from "../request/ReadRequests.js"
import type { Answer, StateResult } from "../request/Results.js"
import * as Inspection from "./Inspection.js"
import * as Listing from "./Listing.js"
import { bounded, once, required } from "./Once.js"
import * as Settling from "./Settling.js"

const settleCeilingMs = 5_000

/** An inspection as compact text, taken once the window has settled or has had 5 s to. */
export const state = ({ screenshot, settle_ms = 0, ...target }: typeof ReadRequests.State.Type) =>
  Effect.gen(function* () {
    // A mistyped name should not cost the whole ceiling.
    const exists = once(target, (resolver, look) => Effect.flatMap(resolver.containers(look, "one"), required))
    const settle = Effect.zipLeft(Settling.settle(target, settle_ms, settleCeilingMs), exists, { concurrent: true })
    const settling = settle_ms > 0 ? yield* settle : undefined
    const { image, result } = yield* settling?.view
      ? Inspection.ofView(settling.view, screenshot)
      : Inspection.ofTarget({ ...target, screenshot })
    const { elements, gaps, note, ...snapshot } = result
    const text = bounded(Listing.asText(elements))
    return {
      image,
      result: {
        ...snapshot,
        state: text.value,
        ...(settling && { settle: settling.settle }),
        gaps: [...gaps, ...text.gaps],
        ...noted(settling?.note, note),
      },
    } satisfies Answer<StateResult>
  })

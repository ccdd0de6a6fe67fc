import * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import type { DesktopError } from "./port/index.js"
import type * as Arguments from "./request/Arguments.js"
import * as Decode from "./request/Decode.js"

/**
 * Where to look: an app (`app`, `pid` or `bundle_id`), and perhaps a window (`window`, `title` or `title_contains`) and
 * a `scope`. An app, window, dialog or element that deskwait gave back is a target too.
 */
export type Target = Arguments.Target | { readonly target: Arguments.Target }

export const argumentsOf = (target: Target): Arguments.Target => ("target" in target ? target.target : target)

/** Types can't rule out an unknown role or two app names, and JavaScript has no types. */
export const check = <A, I>(schema: Schema.Schema<A, I>, value: unknown): Effect.Effect<A, DesktopError> =>
  Effect.suspend(() => Decode.strictly(schema, value))

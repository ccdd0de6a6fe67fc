import * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import * as Handles from "./locate/Handles.js"
import type * as Matcher from "./match/Matcher.js"
import type { DesktopError, Role } from "./port/index.js"
import type * as Arguments from "./request/Arguments.js"
import * as Decode from "./request/Decode.js"

/**
 * Where to look: an app (`app`, `pid` or `bundle_id`), and perhaps a window (`window`, `title` or `title_contains`) and
 * a `scope`. An app, window, dialog or element that deskwait gave back is a target too. An element stands for itself
 * when its text is read, or when it is a container that can hold what is sought. Otherwise it stands for its window,
 * which its `target` field also names.
 */
export type Target = Arguments.Target | { readonly target: Arguments.Target }

export const argumentsOf = (target: Target): Arguments.Target => ("target" in target ? target.target : target)

/** Drops an argument that is not an object. `Effect.forEach` and `map` pass an index or a key in place of options. */
export const optionsIn = <A extends object>(argument: A | undefined) =>
  typeof argument === "object" ? argument : undefined

/** Checks arguments at run time. Types can't rule out an unknown role or two app names, and JavaScript has no types. */
export const check = <A, I>(schema: Schema.Schema<A, I>, value: unknown): Effect.Effect<A, DesktopError> =>
  Effect.suspend(() => Decode.strictly(schema, value))

/** A matcher for just this element, if the target is one that deskwait found. */
export const matcherFor = (target: Target): Matcher.Request | undefined => {
  const pin = Handles.of(target)
  return pin && { role: pin.role, any: true, pin }
}

/** The element whose text is meant, if the target stands for one. */
export const ownElement = (target: Target) => (Handles.of(target)?.wasPressed ? undefined : matcherFor(target))

/** The roles of elements that are not containers, so that nothing is ever sought inside them. */
const leaves =
  /^(static_text|image|link|menu_item|tab|switch|spinner|slider|separator|progress_bar)$|button$|_field$|_box$|text_area/

const holdsOthers = (role: Role.Role) => !leaves.test(role)

/**
 * If the target is a found element, makes that element the scope of the arguments. When other elements are sought, it
 * does so only if the element can hold some.
 */
export const scoped = <A extends Arguments.Target>(given: A, target: Target, seeks: "others" | "itself"): A => {
  const scope = ownElement(target)
  return scope?.pin && (seeks === "itself" || holdsOthers(scope.pin.role)) ? { ...given, scope } : given
}

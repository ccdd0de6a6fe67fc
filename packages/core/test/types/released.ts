// Compiled by types.test.ts, and never run. Each line compiles against a release, so it has to go on compiling.
import { Act, Condition, type ElementMatcher, type FoundElement, Read, type Target, Until, WaitTimeout } from "deskwait"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { pipe } from "effect/Function"
import * as Schema from "effect/Schema"

declare const targets: ReadonlyArray<Target>
declare const matcher: ElementMatcher
const editor = { app: "mousepad" }
const subjects = [
  { snapshot: "s", element_id: 1 },
  { in: editor, element: matcher },
]

// A function that is passed on as it is gets more arguments than it asked for, such as an index.
Effect.forEach(targets, Read.text)
Effect.forEach(targets, Read.dialogs)
Effect.forEach(targets, Read.windows)
Effect.forEach(targets, Read.apps)
Effect.forEach(subjects, Act.click) satisfies Effect.Effect<Array<FoundElement>, unknown, unknown>
Arr.zipWith(subjects, ["a", "b"], Act.type)
Arr.zipWith(targets, [matcher], Until.elementAppears)
Arr.zipWith(targets, [matcher], Until.elementGone)
Arr.zipWith(targets, ["Saved"], Until.textContains)
Arr.zipWith(targets, ["Saving"], Until.textGone)

// It keeps its type parameters only if it has one signature.
Until.text(editor).pipe(pipe(Schema.NumberFromString, Condition.decode)) satisfies Condition.Condition<
  number,
  unknown,
  unknown
>
Condition.decode<number, string, never>(Schema.NumberFromString)

matcher.role satisfies string
new WaitTimeout({ message: "", elapsedMs: 1, polls: 1, lastObservation: {}, gaps: [] })

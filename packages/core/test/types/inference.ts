// Compiled by types.test.ts, and never run.
import * as OldSchema from "@effect/schema/Schema"
import {
  Act,
  type Actions,
  Budget,
  Condition,
  type Desktop,
  type DesktopError,
  type Dialog,
  defaultSchedule,
  type ElementMatcher,
  type ElementSelector,
  type FoundElement,
  Read,
  Until,
  type WaitTimeout,
  type Window,
  wait,
} from "deskwait"
import type { NonEmptyReadonlyArray as Some } from "effect/Array"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type * as Option from "effect/Option"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import { expectTypeOf } from "vitest"
import { z } from "zod"

declare const editor: Window
declare const readOnly: Layer.Layer<Desktop>
declare const health: Effect.Effect<Option.Option<200>, "offline", "Http">
declare const yields: <A, E, R>(condition: Condition.Condition<A, E, R>) => A

type Waiting<A, E = never, R = never> = Effect.Effect<A, E | DesktopError | WaitTimeout, R | Desktop>

const save = { role: "button", title: "Save" }
const text = Until.text(editor)

expectTypeOf(wait(Until.windowAppears({ app: "mousepad" }))).toEqualTypeOf<Waiting<Some<Window>>>()
expectTypeOf(wait(text).pipe(Budget.within("45 seconds"))).toEqualTypeOf<Waiting<string>>()

const outcome = yields(Condition.any({ saved: text, refused: Until.dialogAppears(editor) }))
expectTypeOf(outcome.branch).toEqualTypeOf<"saved" | "refused">()
if (outcome.branch === "refused") expectTypeOf(outcome.value).toEqualTypeOf<Some<Dialog>>()
else expectTypeOf(outcome.value).toEqualTypeOf<string>()

expectTypeOf(yields(Condition.all([text, Until.elementAppears(editor, save)]))).toEqualTypeOf<
  readonly [string, Some<FoundElement>]
>()
expectTypeOf(yields(Condition.all({ text })).text).toEqualTypeOf<string>()
expectTypeOf(yields(Condition.not(text))).toEqualTypeOf<void>()
expectTypeOf(yields(text.pipe(Condition.map((each) => each.length)))).toEqualTypeOf<number>()
expectTypeOf(yields(text.pipe(Condition.stableFor("1 second")))).toEqualTypeOf<string>()
expectTypeOf(yields(text.pipe(Condition.changed())).before).toEqualTypeOf<string>()
expectTypeOf(yields(text.pipe(Condition.decode(Schema.DateFromString)))).toEqualTypeOf<Date>()

const Status = OldSchema.parseJson(OldSchema.Struct({ done: OldSchema.Literal(true) }))
expectTypeOf(yields(text.pipe(Condition.filterMap(OldSchema.decodeUnknownOption(Status))))).toEqualTypeOf<{
  readonly done: true
}>()

expectTypeOf(yields(text.pipe(Condition.decode(z.coerce.number())))).toEqualTypeOf<number>()
expectTypeOf(yields(text.pipe(Condition.filter((each) => each.length > 2)))).toEqualTypeOf<string>()
expectTypeOf(yields(text.pipe(Condition.filter((each): each is "Done" => each === "Done")))).toEqualTypeOf<"Done">()

// A schedule may take no input, any input, or a look's outcome.
declare const takesNone: Schedule.Schedule<number, void, "Http">
expectTypeOf(wait(text, { schedule: takesNone })).toEqualTypeOf<Waiting<string, never, "Http">>()
wait(text, { schedule: defaultSchedule })
wait(text, { schedule: Schedule.recurWhile(({ verdict }) => verdict !== "unknown") })

// Editors offer the portable roles, and a native name or a plain string is still taken.
expectTypeOf<Extract<ElementMatcher["role"], "check_box">>().toEqualTypeOf<"check_box">()
expectTypeOf<string>().toExtend<ElementMatcher["role"]>()
expectTypeOf<Extract<ElementSelector["role"], "check_box">>().toEqualTypeOf<"check_box">()
Until.elementAppears(editor, { title: "Save" })

// A condition of the user's own brings its errors and services along.
const up = Condition.make({ description: "the server is up", check: health })
expectTypeOf(wait(Condition.all([up, text]))).toEqualTypeOf<Waiting<readonly [200, string], "offline", "Http">>()

const clicking = wait(text, { after: Act.click({ in: editor, element: save }) })
expectTypeOf(clicking).toEqualTypeOf<Waiting<string, never, Actions>>()

Effect.runPromise(Effect.provide(Effect.all([wait(text), Read.app(editor).getAXState({ settleMs: 300 })]), readOnly))
// @ts-expect-error A program that is not given the Actions service can't act.
Effect.runPromise(Effect.provide(clicking, readOnly))

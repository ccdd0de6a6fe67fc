/** A stranger's Effect 4 app, which install.test.ts compiles and runs against the newest Effect. */
import {
  Act,
  type Actions,
  Condition,
  type Desktop,
  type DesktopError,
  layer,
  type Read,
  Until,
  type WaitTimeout,
  Watch,
  wait,
} from "deskwait-effect4"
import { Context, Effect, Option, Schema, Stream } from "effect"

class Disk extends Context.Service<Disk, { readonly size: Effect.Effect<Option.Option<number>, "unreadable"> }>()(
  "Disk",
) {}

const app = { pid: Number(process.argv[2]) }
const field = { role: "text_field", any: true } as const
const onDisk = Condition.make({ description: "it is on disk", check: Disk.use(({ size }) => size) })
const count = Until.text(app, field).pipe(Condition.decode(Schema.FiniteFromString.check(Schema.isGreaterThan(10))))
const race = wait(Condition.any({ count, onDisk }), { after: Act.type({ in: app, element: field }, "12") })

type Same<A, B> = [A, B] extends [B, A] ? true : false
true satisfies Same<Effect.Success<typeof race>["value"], number>
true satisfies Same<Effect.Error<typeof race>, DesktopError | WaitTimeout | "unreadable">
true satisfies Same<Effect.Services<typeof race>, Desktop | Actions | Disk>
true satisfies Same<Effect.Services<ReturnType<typeof Read.text>>, Desktop>
// @ts-expect-error: were the declarations to resolve to `any`, this would pass.
void (() => Effect.runPromise(race))

const program = Effect.gen(function* () {
  const [window] = yield* wait(Until.windowAppears(app), { timeout: "40 seconds" })
  const refusal = yield* wait(count, { timeout: 0 }).pipe(
    Effect.catchTag("WaitTimeout", ({ _tag }) => Effect.succeed(_tag)),
  )
  const won = yield* race
  const typed = yield* Watch.changes(window).pipe(
    Stream.tap(() => Act.type({ in: window, element: field }, "13")),
    Stream.flatMap(({ changed }) => Stream.fromIterable(changed)),
    Stream.filter(({ after }) => after.value === "13"),
    Stream.runHead,
  )
  return { title: window.window_title, refusal, won, before: Option.getOrThrow(typed).before.value }
}).pipe(Effect.provideService(Disk, { size: Effect.succeedNone }), Effect.provide(layer))

console.log(JSON.stringify(await Effect.runPromise(program)))

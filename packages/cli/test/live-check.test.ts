import { expect, it } from "@effect/vitest"
import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { textEdit } from "../src/doctor/editors.mjs"
import * as LiveCheck from "../src/doctor/LiveCheck.js"

it.effect("when the scratch window never comes, the report names none of the user's own documents", () =>
  Effect.gen(function* () {
    yield* (yield* TestDesktop).launch({ name: textEdit.app, windows: [{ id: "main", title: "Private letter" }] })
    const scratch = { editor: textEdit, name: "scratch", launch: Effect.void, own: () => {}, disown: () => {} }
    const checking = yield* Effect.fork(LiveCheck.run(scratch, () => Effect.void))
    yield* TestClock.adjust("1 minute")
    const { checks, pid } = yield* Fiber.join(checking)
    expect(checks).toMatchObject([{ ok: false, detail: expect.not.stringContaining("Private letter") }])
    expect(pid).toBeUndefined()
  }).pipe(Effect.provide(TestDesktop.layer())),
)

import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as TestContext from "effect/TestContext"

const shared = ManagedRuntime.make(Layer.provide(TestContext.TestContext, Logger.remove(Logger.defaultLogger)))

/**
 * Runs a case of `it.live.prop` on a TestClock that all such cases share, and that none may move. `it.effect.prop` builds
 * a TestContext for each case, which can cost more than the case does.
 */
export const onStoppedClock = <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.provide(effect, shared)

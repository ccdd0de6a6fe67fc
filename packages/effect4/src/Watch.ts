/** Changes as they happen, until interrupted. A watch looks only when its consumer is ready, so nothing queues up. */
import type * as Plain from "deskwait/promise"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { type Run, runner, streamOf } from "./Bridge.js"
import type { DesktopError } from "./Errors.js"
import type { Condition } from "./Recipe.js"
import { Desktop } from "./Services.js"

/**
 * What is added, removed and changed in a scope, a window, or all of an app's windows. The first element lists all that
 * is there as `added`. Whatever lies in a gap is never listed as removed.
 *
 * @example
 * ```ts
 * import { Watch } from "deskwait-effect4"
 * import { Console, Stream } from "effect"
 *
 * const print = Stream.runForEach(Watch.changes({ app: "mousepad" }), ({ changed }) => Console.log(changed))
 * ```
 */
export const changes = (target: Plain.Target): Stream.Stream<Plain.Changes, DesktopError, Desktop> =>
  Stream.unwrap(Desktop.useSync((desktop) => streamOf(desktop.watch(target))))

/**
 * The value of a condition when it first holds, whenever that value changes, and whenever it holds again after it
 * had stopped. Values are compared by their content, unless you give an `equivalence`.
 *
 * @example
 * ```ts
 * import { Until, Watch } from "deskwait-effect4"
 * import { Stream } from "effect"
 *
 * const percents = Watch.values(Until.text({ app: "zenity" }, { role: "progress_bar", any: true })).pipe(
 *   Stream.takeUntil((percent) => percent === "100"),
 * )
 * ```
 */
export const values = <A, E, R>(
  self: Condition<A, E, R>,
  options: Pick<Plain.ValuesOptions<NoInfer<A>>, "equivalence"> = {},
): Stream.Stream<A, E | DesktopError, Desktop | R> =>
  Stream.unwrap(
    Effect.gen(function* () {
      const desktop = yield* Desktop
      const run = (yield* runner<R>()) as Run<unknown>
      return streamOf<A, E | DesktopError>(desktop.values(self.build(run), options))
    }),
  )

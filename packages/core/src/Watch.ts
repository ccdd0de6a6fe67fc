/**
 * Changes as they happen, as Streams that run until they are interrupted. A watch looks when a wait would, on a hint or
 * on the default schedule, and only when its consumer is ready for more. So nothing queues up behind a slow consumer,
 * which gets the net change since its last element.
 */
import * as Effect from "effect/Effect"
import type * as Equivalence from "effect/Equivalence"
import * as Stream from "effect/Stream"
import type { Desktop, DesktopError } from "./port/index.js"
import * as Arguments from "./request/Arguments.js"
import { argumentsOf, check, scoped, type Target } from "./Target.js"
import type { Condition } from "./wait/Probe.js"
import { type Changes, hasNews } from "./watch/Changes.js"
import * as Looks from "./watch/Looks.js"
import * as Values from "./watch/Values.js"

export type { Changes }

/**
 * What is added, removed and changed in a found element, a scope, a window, or all of an app's windows. The first
 * element lists all that is there as `added`. Whatever lies in a gap is never listed as removed, and a move or a
 * resize is no change.
 *
 * @example
 * ```ts
 * import { Watch } from "deskwait"
 * import { Console, Stream } from "effect"
 *
 * const printNewLabels = Watch.changes({ app: "mousepad" }).pipe(
 *   Stream.drop(1),
 *   Stream.runForEach(({ added }) => Console.log(added.map(({ title }) => title))),
 * )
 * ```
 */
export const changes = (target: Target): Stream.Stream<Changes, DesktopError, Desktop> =>
  Stream.unwrap(
    Effect.map(check(Arguments.Target, argumentsOf(target)), (checked) =>
      Looks.follow(hasNews(scoped(checked, target, "itself")), Values.whenHolding),
    ),
  )

/**
 * The value of a condition when it first holds, whenever that value changes, and whenever it holds again after it
 * had stopped. A look that could not tell gives nothing. Values are compared by their content, unless you give an
 * `equivalence`. Each branch of `Condition.any` is followed by itself.
 *
 * @example
 * ```ts
 * import { Until, Watch } from "deskwait"
 * import { Console, Stream } from "effect"
 *
 * const printProgress = Watch.values(Until.text({ app: "zenity" }, { role: "progress_bar", any: true })).pipe(
 *   Stream.takeUntil((percent) => percent === "100"),
 *   Stream.runForEach(Console.log),
 * )
 * ```
 */
export const values = <A, E, R>(
  condition: Condition<A, E, R>,
  options: { readonly equivalence?: Equivalence.Equivalence<NoInfer<A>> | undefined } = {},
): Stream.Stream<A, E, R> => Looks.follow(condition, Values.whenNew<A>(options.equivalence))

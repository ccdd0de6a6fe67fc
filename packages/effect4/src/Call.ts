import type * as Plain from "deskwait/promise"
import * as Effect from "effect/Effect"
import { attempt } from "./Bridge.js"
import type { DesktopError } from "./Errors.js"
import { Actions, Desktop, readOnly } from "./Services.js"

/**
 * Calls any tool, by the name of its method in `deskwait/promise`, with the tool's own request and result. A tool that
 * can act needs `Actions`.
 *
 * @example
 * ```ts
 * import { call } from "deskwait-effect4"
 *
 * const saveAs = call("workflow", {
 *   steps: [
 *     { do: "click", app: "mousepad", element: { role: "menu_item", title: "Save As..." } },
 *     { until: "dialog_appears", app: "mousepad" },
 *   ],
 * })
 * ```
 */
export const call = <Method extends keyof Plain.ToolMethods>(
  method: Method,
  request: Parameters<Plain.ToolMethods[Method]>[0],
) =>
  Effect.gen(function* () {
    const tools: object = readOnly.some((name) => name === method) ? yield* Desktop : yield* Actions
    return yield* attempt(async (signal) => Reflect.get(tools, method)(request, { signal }))
  }).pipe(Effect.withSpan(`deskwait.${method}`)) as Effect.Effect<
    Awaited<ReturnType<Plain.ToolMethods[Method]>>,
    DesktopError,
    Method extends (typeof readOnly)[number] ? Desktop : Actions
  >

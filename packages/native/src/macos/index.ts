/** The macOS backend: a client of the Swift helper in `packages/native/swift`. */
import type { CommandExecutor } from "@effect/platform/CommandExecutor"
import type { FileSystem } from "@effect/platform/FileSystem"
import { Actions, Desktop } from "deskwait/port"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Pictures from "../pictures/index.js"
import type { Options } from "./Build.js"
import * as Capture from "./Capture.js"
import * as Cover from "./Cover.js"
import * as Gaps from "./Gaps.js"
import * as Helper from "./Helper.js"
import * as Input from "./input/index.js"
import * as Protocol from "./Protocol.js"
import * as Trees from "./Trees.js"
import * as Windows from "./Windows.js"

export { diagnose } from "./Diagnose.js"
export type { Options }

const listApps = (helper: Helper.Helper, request: typeof Protocol.apps, withinMs: number) =>
  helper.read(request, withinMs).pipe(
    Effect.map((value) => ({ value, gaps: [] })),
    Effect.catchTag("Fault", (fault) =>
      Effect.succeed({ value: [], gaps: [Gaps.ofFault(fault, "the macOS helper", "the list of apps")] }),
    ),
  )

/** The macOS desktop and its actions. The helper is not started until the first call. */
export const layer = (options: Options = {}): Layer.Layer<Desktop | Actions, never, CommandExecutor | FileSystem> =>
  Layer.scopedContext(
    Effect.gen(function* () {
      const helper = yield* Helper.make(options)
      const windows = Windows.make(helper)
      const capture = yield* Capture.make(helper)
      const desktop = Desktop.of({
        ready: helper.ready,
        apps: (withinMs) => listApps(helper, Protocol.apps, withinMs),
        processes: (sought, withinMs) =>
          listApps(helper, "pid" in sought ? Protocol.withPid(sought) : Protocol.withName(sought), withinMs),
        windows: windows.list,
        tree: (window, query) => Trees.read(helper, window, query, windows.listedWith(window)),
        capture,
        ...Pictures.services(capture, Cover.hiddenBy(helper)),
        changes: helper.changes,
        retain: helper.retain,
      })
      return Context.make(Desktop, desktop).pipe(Context.add(Actions, yield* Input.make(helper)))
    }),
  )

import * as Effect from "effect/Effect"
import type { Desktop, DesktopError } from "../port/index.js"
import * as Contents from "../read/Contents.js"
import * as Inspection from "../read/Inspection.js"
import * as State from "../read/State.js"
import * as ReadRequests from "../request/ReadRequests.js"
import type * as Results from "../request/Results.js"
import * as WaitRequest from "../request/WaitRequest.js"
import { runWait } from "../run/RunWait.js"
import * as Pixels from "../until/Pixels.js"
import * as Limits from "../wait/Limits.js"
import { type Tool, tool } from "./Tool.js"

const pictureless =
  <Request, A>(read: (request: Request) => Effect.Effect<A, DesktopError, Desktop>) =>
  (request: Request) =>
    Effect.map(read(request), (result) => ({ result }))

const desktop_wait: Tool<typeof WaitRequest.Pictured.Type, Results.WaitResult> = {
  input: WaitRequest.Pictured,
  call: (args, options) =>
    Limits.defaultTimeout.pipe(
      Effect.flatMap((timeoutMs) => WaitRequest.decodePictured(args, timeoutMs)),
      Effect.flatMap(({ request, screenshot }) => runWait(request, options?.after, screenshot)),
    ),
}

/** The tools that only look. They stand apart so that the CLI can start one without loading the rest. */
export const ReadOnlyTools = {
  desktop_wait,
  desktop_apps: tool(ReadRequests.Apps, pictureless(Contents.apps)),
  desktop_windows: tool(ReadRequests.Windows, pictureless(Contents.windows)),
  desktop_dialog: tool(ReadRequests.Dialogs, pictureless(Contents.dialogs)),
  desktop_read: tool(ReadRequests.Text, pictureless(Pixels.text)),
  desktop_inspect: tool(ReadRequests.Inspect, Inspection.ofTarget),
  get_app_state: tool(ReadRequests.State, State.state),
}

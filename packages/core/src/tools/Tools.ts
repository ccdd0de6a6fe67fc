import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Schema from "effect/Schema"
import * as Action from "../act/Action.js"
import type { Actions, Desktop, DesktopError } from "../port/index.js"
import * as Contents from "../read/Contents.js"
import * as Inspection from "../read/Inspection.js"
import * as State from "../read/State.js"
import * as ActionRequest from "../request/ActionRequest.js"
import { Place } from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import * as ReadRequests from "../request/ReadRequests.js"
import type * as Results from "../request/Results.js"
import * as WaitRequest from "../request/WaitRequest.js"
import { runWait } from "../run/RunWait.js"
import * as Limits from "../wait/Limits.js"
import * as Format from "../workflow/Format.js"
import * as Plan from "../workflow/Plan.js"
import * as Workflow from "../workflow/Run.js"

export interface CallOptions {
  /** Arms desktop_wait. */
  readonly after?: Effect.Effect<unknown, DesktopError> | undefined
  /** With `false`, desktop_workflow refuses `do` steps. */
  readonly allowActions?: boolean | undefined
}

type Call<A> = Effect.Effect<Results.Answer<A>, DesktopError, Desktop | Actions>

/** All that an adapter needs. `call` takes arguments as they came, and checks them itself. */
export interface Tool<A> {
  readonly input: Schema.Schema.AnyNoContext
  readonly call: (args: unknown, options?: CallOptions) => Call<A>
}

const tool = <Request, A>(input: Schema.Schema<Request>, run: (request: Request) => Call<A>): Tool<A> => ({
  input,
  call: (args) =>
    Effect.flatMap(
      Effect.suspend(() => Decode.request(input, args)),
      run,
    ),
})

const pictureless =
  <Request, A>(read: (request: Request) => Effect.Effect<A, DesktopError, Desktop>) =>
  (request: Request) =>
    Effect.map(read(request), (result) => ({ result }))

const desktop_wait: Tool<Results.WaitResult> = {
  input: WaitRequest.Flat,
  call: (args, options) =>
    Limits.defaultTimeout.pipe(
      Effect.flatMap((timeoutMs) => WaitRequest.decode(args, timeoutMs)),
      Effect.flatMap((request) => runWait(request, options?.after)),
    ),
}

const desktop_workflow: Tool<Results.WorkflowResult> = {
  input: Format.Workflow.omit("$schema"),
  call: (args, options) =>
    Effect.gen(function* () {
      const rules = {
        capMs: yield* Limits.MaxTimeout,
        allowActions: options?.allowActions ?? true,
        needsVersion: false,
      }
      const plan = yield* Either.mapLeft(Plan.check(args, rules), ({ message }) => Decode.invalid(message))
      return yield* Workflow.run(plan, { inspectsLast: true })
    }),
}

export const Tools = {
  desktop_wait,
  desktop_apps: tool(ReadRequests.Apps, pictureless(Contents.apps)),
  desktop_windows: tool(ReadRequests.Windows, pictureless(Contents.windows)),
  desktop_dialog: tool(ReadRequests.Dialogs, pictureless(Contents.dialogs)),
  desktop_read: tool(Place, pictureless(Contents.text)),
  desktop_inspect: tool(ReadRequests.Inspect, Inspection.ofPlace),
  get_app_state: tool(ReadRequests.State, State.state),
  desktop_click: tool(ActionRequest.Click, Action.perform),
  desktop_type: tool(ActionRequest.Type, Action.perform),
  desktop_workflow,
}

export const runWorkflowFile = (bytes: Uint8Array): Call<Results.WorkflowResult> =>
  Effect.gen(function* () {
    // Only this needs the YAML parser, which is slow to load.
    const { parse } = yield* Effect.promise(() => import("../workflow/File.js"))
    return yield* Workflow.run(yield* parse(bytes, yield* Limits.MaxTimeout), { inspectsLast: false })
  })

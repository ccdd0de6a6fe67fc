/// <reference lib="esnext.disposable" preserve="true" />
import * as Core from "deskwait"
import { type Call, Tools } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import * as Str from "effect/String"
import { type Acts, at, type Reads } from "./At.js"
import { type Condition, coreOf } from "./Condition.js"
import { type Connection, printedAs } from "./Connection.js"
import { type CallOptions, refuseIfWrong, type UntilOptions, type ValuesOptions, type WaitOptions } from "./Options.js"

/** A tool's name as a method: `desktop_wait` is `wait`, and `get_app_state` is `getAppState`. */
export type MethodName<Name extends string> = Name extends `desktop_${infer Rest}`
  ? MethodName<Rest>
  : Name extends `${infer First}_${infer Rest}`
    ? `${First}${Capitalize<MethodName<Rest>>}`
    : Name

/** A tool's result. `image` is the PNG that comes with some. */
export type Answer<Name extends Core.ToolName> = Core.ToolResult<Name> & { readonly image?: Uint8Array | undefined }

/** What is new since a watch's previous element. */
export type Changes = Core.Watch.Changes

/** A method for each tool, with the tool's request and result. A timeout is a result, whose `status` says so. */
export type ToolMethods = {
  readonly [Name in Core.ToolName as MethodName<Name>]: Name extends "desktop_apps" | "desktop_windows"
    ? (request?: Core.ToolRequest<Name>, options?: CallOptions) => Promise<Answer<Name>>
    : (
        request: Core.ToolRequest<Name>,
        options?: Name extends "desktop_wait" ? WaitOptions : CallOptions,
      ) => Promise<Answer<Name>>
}

/** A connection to a desktop. Calls may overlap, and then share their reads. */
export interface Desktop extends ToolMethods, AsyncDisposable {
  /** Waits for a condition and gives its value. Unlike `wait`, it rejects with `WaitTimeout` when time runs out. */
  readonly until: <A>(condition: Condition<A>, options?: UntilOptions) => Promise<A>
  /**
   * What is added, removed and changed in an element, a scope, a window, or all of an app's windows, until you leave
   * the loop. The first element lists all that is there as `added`. Whatever lies in a gap is never listed as removed.
   */
  readonly watch: (target: Core.Target, options?: CallOptions) => AsyncIterableIterator<Changes>
  /**
   * A condition's value when it first holds, and again whenever the value changes or the condition holds anew, until
   * you leave the loop.
   */
  readonly values: <A>(condition: Condition<A>, options?: ValuesOptions<A>) => AsyncIterableIterator<A>
  /** Reads and actions on whatever deskwait gave back: an app, a window, a dialog, or an element itself. */
  readonly at: (target: Core.Target) => Reads & Acts
  /** Ends the watches, rejects the calls that are running, and lets the process exit. It is safe to call twice. */
  readonly close: () => Promise<void>
}

const arming = ({ after }: WaitOptions) => after && Effect.promise(async (signal) => after(signal))

const toolMethods = ({ run }: Connection) =>
  Record.mapEntries(Tools, (tool, name) => {
    const method = async (request: unknown, options: WaitOptions = {}) => {
      refuseIfWrong(name === "desktop_wait" ? "wait" : "call", options)
      const call: Call<object> = tool.call(request, { after: arming(options), allowCommands: true })
      const { image, result } = await run(call, options.signal)
      return image === undefined ? result : { ...result, image }
    }
    return [Str.snakeToCamel(name.replace(/^desktop_/, "")), method]
  }) as unknown as ToolMethods

/** @internal */
export const make = (connection: Connection): Desktop => {
  const { close, iterate, run } = connection
  return {
    ...toolMethods(connection),
    until: async (condition, options = {}) => {
      refuseIfWrong("until", options)
      return await run(
        Core.wait(coreOf(condition), { timeout: options.timeoutMs, after: arming(options) }),
        options.signal,
      )
    },
    watch: (target, options = {}) => {
      refuseIfWrong("call", options)
      return iterate(Core.Watch.changes(target), options.signal)
    },
    values: (condition, options = {}) => {
      refuseIfWrong("values", options)
      return iterate(Core.Watch.values(coreOf(condition), options), options.signal)
    },
    at: at(connection),
    close,
    [Symbol.asyncDispose]: close,
    ...printedAs("[Desktop]"),
  }
}

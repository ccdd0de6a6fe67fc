import type { Actions, Desktop } from "deskwait"
import { Tools } from "deskwait/tools"
import * as Cause from "effect/Cause"
import * as Exit from "effect/Exit"
import type * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"

export type ToolName = keyof typeof Tools

/** A result as a client receives it. Tests assert its shape, so they must not be given it by the types. */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Json = any

export interface AskOptions {
  /** Aborting cancels the call, which then rejects. */
  readonly signal?: AbortSignal
}

/** Calls the tools as an adapter would, all on one runtime. A call rejects with the DesktopError itself. */
export const asking = (layer: Layer.Layer<Desktop | Actions, unknown>) => {
  const runtime = ManagedRuntime.make(layer)

  const askWithImage = async (tool: ToolName, args: unknown = {}, options?: AskOptions) => {
    const exit = await runtime.runPromiseExit(Tools[tool].call(args), options)
    if (Exit.isFailure(exit)) throw Cause.squash(exit.cause)
    return exit.value as { readonly result: Json; readonly image?: Uint8Array }
  }

  return {
    runtime,
    askWithImage,
    ask: async (tool: ToolName, args?: unknown, options?: AskOptions): Promise<Json> =>
      (await askWithImage(tool, args, options)).result,
    dispose: () => runtime.dispose(),
  }
}

export type Asker = ReturnType<typeof asking>

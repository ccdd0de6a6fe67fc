import * as Core from "deskwait"
import { type Connection, printedAs } from "./Connection.js"
import type { Answer } from "./Desktop.js"
import { DesktopError } from "./Errors.js"
import { type ActOptions, type CallOptions, refuseIfWrong } from "./Options.js"

/** Reads of one target. A request is plain data and can't name an element that was found, but a target can be one. */
export interface Reads {
  /** Its text in reading order. A field's text is its value. */
  readonly text: (options?: CallOptions) => Promise<Answer<"desktop_read">>
  /** Its elements, with ids to act on, and a picture. */
  readonly inspect: (
    options?: CallOptions & { readonly screenshot?: boolean | undefined },
  ) => Promise<Answer<"desktop_inspect">>
  /** Its elements as indented text. With `settleMs`, once it has been quiet that long, or after 5 s regardless. */
  readonly state: (
    options?: CallOptions & { readonly screenshot?: boolean | undefined; readonly settleMs?: number | undefined },
  ) => Promise<Answer<"get_app_state">>
}

/** Actions on an element that was found, or on one that a matcher finds in the target. Each gives that element. */
export interface Acts {
  readonly click: (options?: ActOptions) => Promise<Core.FoundElement>
  /** Replaces its value. */
  readonly type: (text: string, options?: ActOptions) => Promise<Core.FoundElement>
}

const choiceOf = (target: Core.Target, options: ActOptions): Core.Act.ElementChoice => {
  refuseIfWrong("act", options)
  if (options.element !== undefined) return { in: target, element: options.element, timeout: options.timeoutMs }
  if ("native_role" in target) return target as Core.FoundElement
  throw new DesktopError({
    reason: "invalid_request",
    message: "The target is no element. Say what to act on in it, with `element`.",
  })
}

/** @internal */
export const at =
  ({ run }: Connection) =>
  (target: Core.Target): Reads & Acts => ({
    text: async (options = {}) => {
      refuseIfWrong("call", options)
      return await run(Core.Read.text(target), options.signal)
    },
    inspect: async ({ signal, ...options } = {}) => {
      refuseIfWrong("inspect", { ...options, signal })
      return await run(Core.Read.inspect(target, options), signal)
    },
    state: async (options = {}) => {
      refuseIfWrong("state", options)
      return await run(Core.Read.app(target).getAXState(options), options.signal)
    },
    click: async (options = {}) => await run(Core.Act.click(choiceOf(target, options)), options.signal),
    type: async (text, options = {}) => await run(Core.Act.type(choiceOf(target, options), text), options.signal),
    ...printedAs("[At]"),
  })

import * as Core from "deskwait"
import { type Connection, printedAs } from "./Connection.js"
import type { Answer } from "./Desktop.js"
import { DesktopError } from "./Errors.js"
import { type ActOptions, type CallOptions, refuseIfWrong } from "./Options.js"

/**
 * Reads of one target. Unlike a tool's request, which is plain data, a target can be an element that was found earlier.
 */
export interface Reads {
  /**
   * The target's text in reading order. A field's text is its value. With `ocr`, lines that are found only in the
   * window's picture are added at the end.
   */
  readonly text: (options?: CallOptions & { readonly ocr?: boolean | undefined }) => Promise<Answer<"desktop_read">>
  /** The target's elements, with ids to act on, and a picture. */
  readonly inspect: (
    options?: CallOptions & { readonly screenshot?: boolean | undefined },
  ) => Promise<Answer<"desktop_inspect">>
  /**
   * The target's elements as indented text. With `settleMs`, it first waits until the window has been quiet for that
   * long, but for 5 s at most. With `pixels`, the window's picture must be quiet too. With `since`, an earlier
   * `snapshot_id`, it gives only what has changed.
   */
  readonly state: (
    options?: CallOptions & {
      readonly screenshot?: boolean | undefined
      readonly settleMs?: number | undefined
      readonly pixels?: boolean | undefined
      readonly since?: string | undefined
    },
  ) => Promise<Answer<"get_app_state">>
}

/** The element that was acted on, with what came of it. `confirmed: false` means sent, but not seen to take effect. */
export type Acted = Core.Act.Acted

/** Actions on an element that was found, or on one that a matcher finds in the target, or on the target's window. */
export interface Acts {
  readonly click: (options?: ActOptions & Core.Act.ClickOptions) => Promise<Acted>
  /** Clicks at a point, which counts from the window's top left corner. */
  readonly clickAt: (point: CallOptions & Parameters<typeof Core.Act.clickAt>[1]) => Promise<Core.ActResult>
  /** Replaces the element's value. */
  readonly type: (text: string, options?: ActOptions) => Promise<Acted>
  /** Brings the window forward, focuses the element if there is one, types `text`, and then presses `keys`. */
  readonly key: (options: ActOptions & Core.Act.KeyOptions) => Promise<Core.ActResult>
  /** Selects a row, a tab or an option, without activating it. */
  readonly select: (options?: ActOptions) => Promise<Acted>
  /** Scrolls a container. With no direction, it brings the element into view. */
  readonly scroll: (options?: ActOptions & Core.Act.ScrollOptions) => Promise<Acted>
  readonly hover: (options?: ActOptions) => Promise<Acted>
  /** Brings the window forward, and focuses the element if there is one. */
  readonly focus: (options?: ActOptions) => Promise<Core.ActResult>
  /** Asks the window to close, as its close button would. */
  readonly close: (options?: CallOptions & Core.Act.Options) => Promise<Core.ActResult>
  /** Asks the app to quit, and never kills it. */
  readonly quit: (options?: CallOptions) => Promise<Core.ActResult>
}

const isElement = (subject: Core.Act.ElementChoice | Core.Target): subject is Core.Act.ElementChoice =>
  "in" in subject || "native_role" in subject

const anElement = (subject: Core.Act.ElementChoice | Core.Target) => {
  if (isElement(subject)) return subject
  throw new DesktopError({
    reason: "invalid_request",
    message: "The target is no element. Say what to act on in it, with `element`.",
  })
}

const acts = (run: Connection["run"], target: Core.Target): Acts => {
  /** Makes the method for an action. The options of the call itself are checked here, and core checks the rest. */
  const on =
    <Options extends object, A>(
      act: (subject: Core.Act.ElementChoice | Core.Target, options: Options) => Core.Act.Act<A>,
    ) =>
    async (given?: ActOptions & Options) => {
      const { element, signal, timeoutMs, ...options } = given ?? {}
      refuseIfWrong("act", { signal, timeoutMs })
      const subject = element === undefined ? target : { in: target, element, timeout: timeoutMs }
      return await run(act(subject, options as Options), signal)
    }
  const onWindow =
    <Options extends object>(act: (window: Core.Target, options: Options) => Core.Act.Act<Core.ActResult>) =>
    async (given?: CallOptions & Options) => {
      const { signal, ...options } = given ?? {}
      refuseIfWrong("call", { signal })
      return await run(act(target, options as Options), signal)
    }
  const { Act } = Core
  return {
    click: on((subject, options) => Act.click(anElement(subject), options)),
    clickAt: onWindow(Act.clickAt),
    type: (text, options) => on((subject, rest) => Act.type(anElement(subject), text, rest))(options),
    key: on(Act.key),
    select: on((subject, options) => Act.select(anElement(subject), options)),
    scroll: on((subject, options) => Act.scroll(anElement(subject), options)),
    hover: on((subject, options) => Act.hover(anElement(subject), options)),
    focus: on(Act.focus),
    close: onWindow(Act.close),
    quit: async (options = {}) => {
      refuseIfWrong("call", options)
      return await run(Act.quit(target), options.signal)
    },
  }
}

/** @internal */
export const at =
  ({ run }: Connection) =>
  (target: Core.Target): Reads & Acts => ({
    text: async ({ signal, ...options } = {}) => {
      refuseIfWrong("text", { ...options, signal })
      return await run(Core.Read.text(target, options), signal)
    },
    inspect: async ({ signal, ...options } = {}) => {
      refuseIfWrong("inspect", { ...options, signal })
      return await run(Core.Read.inspect(target, options), signal)
    },
    state: async (options = {}) => {
      refuseIfWrong("state", options)
      return await run(Core.Read.app(target).getAXState(options), options.signal)
    },
    ...acts(run, target),
    ...printedAs("[At]"),
  })

/**
 * The commands that are one call to core. For each: the request that it makes, how its result is shown, and its exit
 * code.
 */
import type { Actions, Desktop, DesktopError } from "deskwait/port"
import type * as Results from "deskwait/tools"
import { ReadOnlyTools } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import { actionCommands } from "./ActionCommands.js"
import type { CommandName } from "./Commands.js"
import * as ExitCode from "./ExitCode.js"
import * as Files from "./Files.js"
import { type Invocation, invalid, request } from "./Invocation.js"
import * as Launch from "./Launch.js"
import * as Render from "./Render.js"

export interface Report {
  readonly result: unknown
  readonly code: ExitCode.ExitCode
  readonly describe: () => { readonly lines: ReadonlyArray<string>; readonly remarks?: ReadonlyArray<string> }
}

type Call<A> = (invocation: Invocation) => Effect.Effect<A, DesktopError, Desktop | Actions>

const keepingImage =
  <A>(call: Call<Results.Answer<A>>): Call<A> =>
  (invocation) =>
    Effect.flatMap(call(invocation), ({ image, result }) => {
      const path = invocation.given.screenshot
      return path === undefined || image === undefined
        ? Effect.succeed(result)
        : Effect.as(Files.saveScreenshot(path, image), result)
    })

const read =
  <A extends Render.Remarks>(
    call: Call<Results.Answer<A>>,
    lines: (result: A) => ReadonlyArray<string>,
  ): Call<Report> =>
  (invocation) =>
    Effect.map(keepingImage(call)(invocation), (result) => ({
      result,
      code: 0,
      describe: () => Render.reading(lines(result), result),
    }))

const inspection = (invocation: Invocation) => ({
  ...request(invocation),
  screenshot: invocation.given.screenshot !== undefined,
})

const wait: Call<Results.Answer<Results.WaitResult>> = (invocation) => {
  const { given, operand: until = "", program } = invocation
  // Core inspects the window after element_appears unless told not to, and here that is needed only for a screenshot.
  // No other condition takes the argument.
  const inspect = /^element.appears$/i.test(until.trim()) ? given.screenshot !== undefined : undefined
  const args = { until, ...inspection(invocation), inspect }
  return program.length === 0
    ? ReadOnlyTools.desktop_wait.call(args)
    : Launch.during(program, (after) => ReadOnlyTools.desktop_wait.call(args, { after }))
}

const acting = Effect.promise(() => import("./Acting.js"))

const onElements: ReadonlyArray<Results.Verb> = ["click", "type", "select", "scroll", "hover"]

const act =
  (verb: Results.Verb): Call<Report> =>
  (invocation) => {
    const { program } = invocation
    const args = request(invocation)
    // Core's own refusal would offer snapshot ids, which don't outlive a process.
    if (onElements.includes(verb) && (args.element ?? args.x ?? args.y) === undefined)
      return invalid(`Say what to ${verb}: --role, with --label or another of the element's flags.`)
    const action = { ...args, do: verb, ...(program.length > 0 && { command: program }) }
    return Effect.map(
      Effect.flatMap(acting, ({ Tools }) => Tools.desktop_act.call(action, { allowCommands: true })),
      ({ result }) => ({
        result,
        code: ExitCode.ofOutcome(result.expect),
        describe: () => ({ lines: Render.action(verb, result) }),
      }),
    )
  }

export const calls: Readonly<Record<Exclude<CommandName, "desktop" | "doctor" | "mcp" | "watch">, Call<Report>>> = {
  wait: (invocation) =>
    Effect.map(keepingImage(wait)(invocation), (result) => ({
      result,
      code: ExitCode.ofOutcome(result),
      describe: () => ({ lines: Render.wait(result) }),
    })),
  apps: read(
    (invocation) => ReadOnlyTools.desktop_apps.call(request(invocation)),
    ({ apps }) => Render.apps(apps),
  ),
  windows: read(
    (invocation) => ReadOnlyTools.desktop_windows.call(request(invocation)),
    ({ windows }) => Render.windows(windows),
  ),
  dialog: read(
    (invocation) => ReadOnlyTools.desktop_dialog.call(request(invocation)),
    ({ dialogs }) => dialogs.flatMap(Render.dialog),
  ),
  read: read(
    (invocation) => ReadOnlyTools.desktop_read.call(request(invocation)),
    ({ text }) => Render.text(text),
  ),
  inspect: read(
    (invocation) => ReadOnlyTools.desktop_inspect.call(inspection(invocation)),
    ({ elements }) => Render.elements(elements),
  ),
  state: read(
    (invocation) => ReadOnlyTools.get_app_state.call(inspection(invocation)),
    ({ state }) => Render.text(state),
  ),
  ...Record.map(actionCommands, (_, verb) => act(verb)),
  run: (invocation) => Effect.flatMap(acting, ({ run }) => run(invocation)),
}

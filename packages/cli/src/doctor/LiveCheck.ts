/** `doctor --live`: real waits and actions, on a scratch document only. */
import { type Actions, type Desktop, DesktopError } from "deskwait/port"
import type { Check } from "deskwait/system"
import type * as Results from "deskwait/tools"
import { Tools } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as Terminal from "../Terminal.js"
import type { Scratch } from "./Scratch.js"

export type Services = Desktop | Actions

const timeout_ms = 20_000
const sample = "Typed by deskwait doctor"

const fail = (message: string) => new DesktopError({ reason: "action_failed", message })

const matched = (result: Results.WaitResult | undefined, note = result?.note) =>
  result?.status === "matched"
    ? Effect.succeed(result)
    : fail([note, ...(result?.gaps ?? []).map(({ reason }) => `[${reason}]`)].join(" "))

const wait = (request: object) =>
  Effect.flatMap(Tools.desktop_wait.call({ timeout_ms, ...request }), ({ result }) => matched(result))

const click = (request: object, expect: object) =>
  Effect.flatMap(Tools.desktop_click.call({ ...request, expect: { timeout_ms, ...expect } }), ({ result }) =>
    matched(result.expect),
  )

type Step = <A>(
  name: string,
  self: Effect.Effect<A, DesktopError, Services>,
) => Effect.Effect<A, DesktopError, Services>

/** What a run found. `pid` is the editor's, if one was seen to start. */
export interface Run {
  readonly checks: ReadonlyArray<Check>
  readonly document: string
  readonly pid: number | undefined
}

const script = (scratch: Scratch, step: Step, onStart: (pid: number) => void) =>
  Effect.gen(function* () {
    const { editor, name: title_contains } = scratch
    const open = Effect.gen(function* () {
      const before = (yield* Tools.desktop_apps.call({})).result.apps.map(({ pid }) => pid)
      // A recording keeps only what concerns the editor's pid, and is most useful when the window was never found. So
      // in that case the pid is taken from the list of apps.
      const noteNewcomer = Effect.map(Tools.desktop_apps.call({}), ({ result }) => {
        const [one, other] = result.apps.filter((app) => app.bundle_id === editor.app && !before.includes(app.pid))
        if (one !== undefined && other === undefined) onStart(one.pid)
      })
      const request = { until: "window_appears", app: editor.app, title_contains, timeout_ms }
      // The wait's own note would list the user's documents, if they have the same editor open.
      const appearing = Effect.flatMap(Tools.desktop_wait.call(request, { after: scratch.launch }), ({ result }) =>
        matched(result, `No window with the scratch document's name was seen in ${Terminal.duration(timeout_ms)}.`),
      )
      const { match } = yield* Effect.tapError(appearing, () => Effect.ignore(noteNewcomer))
      const target = match?.windows?.[0]?.target
      if (target === undefined || before.includes(target.pid)) {
        return yield* fail("The scratch document opened in an editor that was already running. Quit it, and try again.")
      }
      scratch.own(target.pid)
      onStart(target.pid)
      return target
    })

    const window = yield* step(`A window of ${editor.app} appears`, open)
    const { pid } = window
    const choose = (title: string, expect: object) => {
      const item = { ...window, element: { role: "menu_item", title } }
      const opening =
        editor.menuButton &&
        click({ ...window, element: editor.menuButton }, { until: "element_appears", ...item, inspect: false })
      return Effect.zipRight(opening ?? Effect.void, click(item, expect))
    }
    const area = { ...window, element: { role: "text_area", any: true } }

    yield* step(
      "Typed text is seen",
      Effect.zipRight(
        Tools.desktop_type.call({ ...area, text: sample, timeout_ms }),
        wait({ until: "text_contains", ...window, text: sample }),
      ),
    )
    const shown = yield* step("The Save dialog comes", choose("Save As...", { until: "dialog_appears", pid }))
    const dialog = shown.match?.dialogs?.[0]?.target ?? { pid }
    const findCancel = Effect.gen(function* () {
      const aButton = (title: string) => ({ until: "element_appears", ...dialog, element: { role: "button", title } })
      yield* wait({ until: "element_appears", ...dialog, element: { role: "text_field", any: true }, inspect: false })
      // GNOME's file dialog has only its window's Close button.
      const { result } = yield* Tools.desktop_dialog.call({ pid })
      const hasCancel = result.dialogs.some(({ buttons }) => buttons.some(({ title }) => title === "Cancel"))
      const { inspection, note } = yield* wait(aButton(hasCancel ? "Cancel" : "Close"))
      return inspection?.snapshot_id && inspection.elements[0]
        ? { snapshot: inspection.snapshot_id, element_id: inspection.elements[0].id }
        : yield* fail(note ?? "The inspection listed no element.")
    })
    const cancel = yield* step("Its Cancel button is found, with an id", findCancel)
    yield* step("A click by that id makes the dialog go", click(cancel, { until: "dialog_gone", pid }))
    if (editor.triesKeys) {
      const expect = { until: "text_contains", text: "42", element: area.element, ...window, timeout_ms }
      const typing = Tools.desktop_act.call({ do: "key", ...area, text: "42", keys: "primary+a", expect })
      yield* step(
        "Real keys arrive",
        Effect.flatMap(typing, ({ result }) => matched(result.expect)),
      )
    }
    yield* step(
      "The window goes",
      Effect.zipRight(
        choose("Save", { until: "settled", ...window }),
        click({ ...window, element: editor.closer }, { until: "window_gone", ...window }),
      ),
    )
    const quit = Effect.gen(function* () {
      if (editor.outlivesWindows) yield* Tools.desktop_act.call({ do: "quit", pid })
      yield* wait({ until: "app_quit", pid })
      scratch.disown()
    })
    yield* step("The app quits", quit)
  })

/** Runs the checks in order until one fails, and tells `onCheck` of each. */
export const run = (scratch: Scratch, onCheck: (check: Check) => Effect.Effect<void>) =>
  Effect.suspend(() => {
    const checks: Array<Check> = []
    let pid: number | undefined
    const record = (check: Check) =>
      Effect.zipRight(
        Effect.sync(() => checks.push(check)),
        onCheck(check),
      )
    const step: Step = (name, self) =>
      Effect.suspend(() => {
        const startedAt = performance.now()
        return Effect.tapBoth(self, {
          onSuccess: () => record({ name, ok: true, detail: Terminal.duration(performance.now() - startedAt) }),
          onFailure: ({ message }) => record({ name, ok: false, detail: message }),
        })
      })
    const checking = script(scratch, step, (started) => {
      pid = started
    })
    return Effect.map(Effect.ignore(checking), (): Run => ({ checks, document: scratch.name, pid }))
  })

/** `doctor --live`: real waits and actions, on a scratch document only. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { basename, join } from "node:path"
import { type Actions, type Desktop, DesktopError } from "deskwait/port"
import type { Check } from "deskwait/system"
import type * as Results from "deskwait/tools"
import { Tools } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as Launch from "../Launch.js"
import * as Terminal from "../Terminal.js"
import { editorFor } from "./editors.mjs"

export type Services = Desktop | Actions

const timeout_ms = 20_000
const sample = "Typed by deskwait doctor"

const fail = (message: string) => new DesktopError({ reason: "action_failed", message })

const matched = (result: Results.WaitResult | undefined) =>
  result?.status === "matched"
    ? Effect.succeed(result)
    : fail([result?.note, ...(result?.gaps ?? []).map(({ reason }) => `[${reason}]`)].join(" "))

const wait = (request: object, after?: Effect.Effect<unknown, DesktopError>) =>
  Effect.flatMap(Tools.desktop_wait.call({ timeout_ms, ...request }, after && { after }), ({ result }) =>
    matched(result),
  )

const click = (request: object, expect: object) =>
  Effect.flatMap(Tools.desktop_click.call({ ...request, expect: { timeout_ms, ...expect } }), ({ result }) =>
    matched(result.expect),
  )

const scratchFolder = Effect.acquireRelease(
  Effect.sync(() => mkdtempSync(join(tmpdir(), "deskwait-doctor-"))),
  (folder) => Effect.sync(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })),
)

type Step = <A>(
  name: string,
  self: Effect.Effect<A, DesktopError, Services>,
) => Effect.Effect<A, DesktopError, Services>

type Env = Readonly<Record<string, string | undefined>>

const script = (env: Env, step: Step) =>
  Effect.gen(function* () {
    const editor = editorFor(env)
    const folder = yield* scratchFolder
    const title_contains = basename(folder)
    const file = join(folder, `${title_contains}.txt`)
    writeFileSync(file, "")

    // Only what was started here is ever ended: the launcher, and the editor once it is known to be a new process.
    let endEditor = () => {}
    yield* Effect.addFinalizer(() => Effect.ignore(Effect.try(() => endEditor())))
    const launch = Effect.map(
      Launch.start(editor.command(file), { env: { ...env, ...editor.env(folder) } }),
      (child) => {
        endEditor = () => child.kill("SIGKILL")
      },
    )
    const open = Effect.gen(function* () {
      const before = yield* Tools.desktop_apps.call({})
      const { match } = yield* wait({ until: "window_appears", app: editor.app, title_contains }, launch)
      const target = match?.windows?.[0]?.target
      if (target === undefined || before.result.apps.some(({ pid }) => pid === target.pid)) {
        return yield* fail("The scratch document opened in an editor that was already running. Quit it, and try again.")
      }
      if (editor.isLaunchedByProxy) endEditor = () => process.kill(target.pid, "SIGKILL")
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
    yield* step(
      "The window goes",
      Effect.zipRight(
        choose("Save", { until: "settled", ...window }),
        click({ ...window, element: editor.closer }, { until: "window_gone", ...window }),
      ),
    )
    const quit = Effect.gen(function* () {
      if (editor.outlivesWindows) yield* Effect.ignore(Effect.try(() => process.kill(pid, "SIGTERM")))
      yield* wait({ until: "app_quit", pid })
      endEditor = () => {}
    })
    yield* step("The app quits", quit)
  })

/** Runs the checks in order until one fails, and tells `onCheck` of each. */
export const run = (env: Env, onCheck: (check: Check) => Effect.Effect<void>) =>
  Effect.suspend(() => {
    const checks: Array<Check> = []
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
    return Effect.as(Effect.ignore(Effect.scoped(script(env, step))), checks)
  })

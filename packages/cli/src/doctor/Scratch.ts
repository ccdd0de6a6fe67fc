/** The document and the editor that `doctor --live` works on. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { basename, join } from "node:path"
import type { DesktopError } from "deskwait/port"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Launch from "../Launch.js"
import { type Editor, editorFor } from "./editors.mjs"

export interface Scratch {
  readonly editor: Editor
  /** Part of the title of the document's window. */
  readonly name: string
  readonly launch: Effect.Effect<unknown, DesktopError>
  /**
   * Call this once the editor is known to be a new process with this pid, which may then be killed if the checks stop
   * early.
   */
  readonly own: (pid: number) => void
  /** Call this once the editor has quit. Its pid may be reused, so it must no longer be killed. */
  readonly disown: () => void
}

const scratchFolder = Effect.acquireRelease(
  Effect.sync(() => mkdtempSync(join(tmpdir(), "deskwait-doctor-"))),
  (folder) => Effect.sync(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })),
)

export const make = (env: Readonly<Record<string, string | undefined>>): Effect.Effect<Scratch, never, Scope.Scope> =>
  Effect.gen(function* () {
    const editor = editorFor(env)
    const folder = yield* scratchFolder
    const name = basename(folder)
    const file = join(folder, `${name}.txt`)
    writeFileSync(file, "")

    // Only what was started here is ever ended: the launcher, and the editor once it is known to be a new process.
    let end = () => {}
    yield* Effect.addFinalizer(() => Effect.ignore(Effect.try(() => end())))
    return {
      editor,
      name,
      launch: Effect.map(Launch.start(editor.command(file), { env: { ...env, ...editor.env(folder) } }), (child) => {
        end = () => child.kill("SIGKILL")
      }),
      own: (pid) => {
        if (editor.isLaunchedByProxy) end = () => process.kill(pid, "SIGKILL")
      },
      disown: () => {
        end = () => {}
      },
    }
  })

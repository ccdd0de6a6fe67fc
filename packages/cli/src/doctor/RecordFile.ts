/** `doctor --live --record`: the file that keeps a run for replay. */
import { rmSync, writeFileSync } from "node:fs"
import type { Diagnosis } from "deskwait/system"
import { quote } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { invalid } from "../Invocation.js"
import type * as LiveCheck from "./LiveCheck.js"

const explanations: Readonly<Record<string, string>> = {
  EEXIST: "it exists already",
  ENOENT: "its folder does not exist",
  EACCES: "its folder is read-only",
}

const attempt = (file: string, write: () => void) =>
  Effect.try({
    try: write,
    catch: (error) => {
      const { code = "", message } = error as NodeJS.ErrnoException
      return invalid(
        `Could not write ${quote(file, 200)}: ${explanations[code] ?? message}. Give --record another name.`,
      )
    },
  })

/**
 * Runs the checks, and records them in `file`. The file is created first and must be new, so that a bad name is refused
 * before the checks run and no earlier recording is overwritten.
 */
export const into = <R>(
  file: string,
  { recorder }: Diagnosis,
  about: object,
  checks: Effect.Effect<LiveCheck.Run, never, R>,
) => {
  if (recorder === undefined) {
    return invalid("--record keeps the replies of the macOS helper, so it works only on a Mac. Leave it out.")
  }
  const keep = ({ checks, document, pid }: LiveCheck.Run) => {
    // The details are left out, because a failure's may quote text that the recorder withholds. A replay produces them
    // again.
    const outcomes = checks.map(({ name, ok }) => ({ name, ok }))
    const recording = { ...about, document, checks: outcomes, ...recorder.about(pid) }
    return attempt(file, () => writeFileSync(file, `${JSON.stringify(recording)}\n`))
  }
  return Effect.acquireUseRelease(
    attempt(file, () => writeFileSync(file, "", { flag: "wx" })),
    () => Effect.tap(recorder.during(checks), keep),
    (_, exit) => Effect.sync(() => Exit.isFailure(exit) && rmSync(file, { force: true })),
  )
}

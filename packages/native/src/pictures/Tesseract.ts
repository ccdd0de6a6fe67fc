import { type ExecFileException, execFile } from "node:child_process"
import { delimiter } from "node:path"
import { promisify } from "node:util"
import type { DesktopService } from "deskwait/port"
import * as Effect from "effect/Effect"
import type { Check } from "../Diagnosis.js"
import * as Enlarge from "./Enlarge.js"
import * as Ink from "./Ink.js"
import { none } from "./Unseen.js"
import * as Words from "./Words.js"

export type Env = Readonly<Record<string, string | undefined>>

const enlargement = 2.5
/**
 * A picture is not enlarged beyond this. Tesseract's time grows with the area, and a screen with so many pixels has
 * large text already.
 */
const mostPixels = 16_000_000
const margin = 8
const checkWithinMs = 5_000

const isMac = process.platform === "darwin"

const howToInstall = isMac
  ? "install it with `brew install tesseract`"
  : "install it with `sudo apt install tesseract-ocr`, `sudo dnf install tesseract` or the like"

const languagesOf = (env: Env) => env.DESKWAIT_OCR_LANGUAGES || process.env.DESKWAIT_OCR_LANGUAGES || "eng"

/** An MCP client on a Mac starts its servers without Homebrew's folders on their PATH. */
const pathOf = (env: Env) =>
  [env.PATH ?? process.env.PATH, ...(isMac ? ["/opt/homebrew/bin", "/usr/local/bin"] : [])].join(delimiter)

/** Runs Tesseract, and kills it when its time is up or the caller is interrupted. */
const run = (env: Env, args: ReadonlyArray<string>, withinMs: number, input?: Buffer) =>
  Effect.tryPromise({
    try: async (signal) => {
      const running = promisify(execFile)("tesseract", args, {
        // Tesseract's threads cost more time than they save, and starve the app that is being watched.
        env: { ...process.env, PATH: pathOf(env), OMP_THREAD_LIMIT: "1" },
        timeout: Math.ceil(withinMs),
        killSignal: "SIGKILL",
        maxBuffer: 2 ** 26,
      })
      signal.addEventListener("abort", () => running.child.kill("SIGKILL"))
      // The write fails if Tesseract ends before it has read the picture. That error is ignored, because the exit says
      // why.
      running.child.stdin?.on("error", () => {}).end(input)
      return (await running).stdout
    },
    catch: (error) => error as ExecFileException,
  })

const whyNot = (env: Env, { code, killed, message, stderr = "" }: ExecFileException) => {
  if (code === "ENOENT") return none("incomplete_read", `Tesseract is needed to read a picture; ${howToInstall}`)
  if (killed) return none("truncated_deadline", "time ran out while the picture was being read; allow a longer timeout")
  const detail = /Failed loading language/.test(stderr)
    ? `Tesseract has no data for "${languagesOf(env)}"; install it, as the package tesseract-ocr-eng does for English`
    : `Tesseract failed: ${(stderr.trim() || message).split("\n").at(-1)}`
  return none("incomplete_read", detail)
}

export const recognize =
  (env: Env): NonNullable<DesktopService["recognize"]> =>
  (picture, withinMs) =>
    Effect.suspend(() => {
      const factor = Math.max(1, Math.min(enlargement / picture.scale, Math.sqrt(mostPixels / picture.pixels.length)))
      // Mode 11 finds scattered text, and assumes no page of paragraphs.
      const args = ["-", "-", "-l", languagesOf(env), "--psm", "11", "-c", "tessedit_create_tsv=1"]
      return Effect.match(run(env, args, withinMs, Enlarge.asPgm(Ink.of(picture, margin), factor)), {
        onSuccess: (table) => ({ value: Words.asText(table), gaps: [] }),
        onFailure: (error) => whyNot(env, error),
      })
    })

/** Tells `doctor` whether Tesseract is installed, with the languages that are wanted. */
export const check = (env: Env) =>
  Effect.match(run(env, ["--list-langs"], checkWithinMs), {
    onFailure: (error) => ({ ok: false, detail: whyNot(env, error).gaps[0]?.detail ?? "" }),
    onSuccess: (list) => {
      const wanted = languagesOf(env).split("+")
      const lacking = wanted.filter((language) => !list.split("\n").includes(language))
      return lacking.length === 0
        ? { ok: true, detail: `through Tesseract, in ${wanted.join(" and ")}` }
        : {
            ok: false,
            detail: `Tesseract has no data for ${lacking.join(" or ")}; install tesseract-ocr-${lacking[0]}`,
          }
    },
  }).pipe(Effect.map((found): Check => ({ name: "ocr", ...found })))

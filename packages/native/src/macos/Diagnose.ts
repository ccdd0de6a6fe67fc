import type { CommandExecutor } from "@effect/platform/CommandExecutor"
import type { FileSystem } from "@effect/platform/FileSystem"
import * as Effect from "effect/Effect"
import type { Check, Diagnosis } from "../Diagnosis.js"
import * as Pictures from "../pictures/index.js"
import * as Build from "./Build.js"
import * as Capture from "./Capture.js"
import * as Helper from "./Helper.js"
import * as Protocol from "./Protocol.js"
import * as Recording from "./Recording.js"

const check = (name: string, ok: boolean, good: string, bad: string): Check => ({ name, ok, detail: ok ? good : bad })

const ofStatus = ({ canCapture, hasPrivateCalls, isTrusted, session }: Protocol.Status) => [
  check("helper", true, `runs, and speaks version ${Protocol.version}`, ""),
  check(
    "session",
    session === "open",
    "logged in and unlocked",
    session === "locked"
      ? "the screen is locked, so no window can be read. Unlock it."
      : `none. ${Helper.sessionAdvice}`,
  ),
  check("accessibility", isTrusted, "allowed", `denied. ${Helper.permissionAdvice}`),
  // Waits work without screenshots, so this check passes even when the permission is off.
  {
    name: "screen recording",
    ok: true,
    detail: canCapture ? "allowed" : `off. For screenshots, ${Capture.permissionAdvice}.`,
  },
  check(
    "window ids",
    hasPrivateCalls,
    "available",
    "this macOS lacks the calls that give a window its id and its Space. Please report its version.",
  ),
]

const failing = (name: string) => (error: { readonly message: string }) =>
  Effect.succeed([{ name, ok: false, detail: error.message || "it does not answer. Run this again." }])

/**
 * Has macOS ask for the permissions. The calls return before the user answers, so the answer shows only in a later run.
 */
const grant = (options: Build.Options) =>
  Effect.gen(function* () {
    const helper = yield* Helper.make(options)
    const { canCapture, isTrusted } = yield* Effect.andThen(helper.ready, helper.read(Protocol.prompt, 30_000))
    const asked = "macOS was asked. Allow it in System Settings, and run `deskwait doctor` again."
    return [
      check("accessibility", isTrusted, "allowed", asked),
      check("screen recording", canCapture, "allowed", asked),
    ]
  }).pipe(Effect.scoped, Effect.catchAll(failing("helper")))

/** Checks the compiler, the helper and the permissions. It shows no prompt. */
export const diagnose = (options: Build.Options = {}): Effect.Effect<Diagnosis, never, CommandExecutor | FileSystem> =>
  Effect.gen(function* () {
    const prebuilt = Build.prebuilt(options)
    const compiler = yield* (prebuilt ? Effect.succeed("not needed, with a prebuilt helper") : Build.compiler).pipe(
      Effect.map((detail) => [{ name: "compiler", ok: true, detail }]),
      Effect.catchAll(failing("compiler")),
    )
    const helper = yield* Helper.make(options)
    const status = yield* helper.ready.pipe(
      Effect.andThen(helper.read(Protocol.status, 5_000)),
      Effect.map(ofStatus),
      Effect.catchAll(failing("helper")),
    )
    // A helper that could not be compiled would only repeat the compiler's problem.
    const checks = [...compiler, ...status.filter(({ detail }) => detail !== compiler[0]?.detail)]
    const env: Diagnosis["env"] = prebuilt ? { DESKWAIT_MACOS_HELPER: prebuilt } : {}
    const platform = yield* Effect.context<CommandExecutor | FileSystem>()
    const abilities = [yield* Pictures.ocrCheck(process.env)]
    return { checks, abilities, env, grant: Effect.provide(grant(options), platform), recorder: Recording.make() }
  }).pipe(Effect.scoped)

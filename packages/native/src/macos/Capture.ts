import { join } from "node:path"
import type { CommandExecutor } from "@effect/platform/CommandExecutor"
import { FileSystem } from "@effect/platform/FileSystem"
import type { DesktopService, Gap } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Gaps from "./Gaps.js"
import { type Helper, whoIsAllowed } from "./Helper.js"
import * as Program from "./Program.js"
import * as Protocol from "./Protocol.js"

export const permissionAdvice = `turn on ${whoIsAllowed} in System Settings > Privacy & Security > Screen Recording`

const none = (gap: Gap) => ({ value: undefined, gaps: [gap] })
const failed = (detail: string) => none({ reason: "incomplete_read", detail })

export const make = (helper: Helper) =>
  Effect.gen(function* () {
    const fs = yield* FileSystem
    const platform = yield* Effect.context<CommandExecutor>()
    // ScreenCaptureKit, which `screencapture` uses, hangs under concurrent use.
    const oneAtATime = yield* Effect.makeSemaphore(1)

    const shoot = (id: number) =>
      Effect.gen(function* () {
        const file = join(yield* fs.makeTempDirectoryScoped({ prefix: "deskwait-" }), "window.png")
        const args = ["-l", String(id), "-o", "-x", "-t", "png", file]
        const { exitCode, stderr } = yield* Program.run("/usr/sbin/screencapture", ...args)
        if (exitCode === 0 && (yield* fs.exists(file))) return { value: yield* fs.readFile(file), gaps: [] }
        return failed(`screencapture gave no picture${stderr && `: ${stderr}`}`)
      }).pipe(Effect.scoped, oneAtATime.withPermits(1), Effect.provide(platform))

    const capture: DesktopService["capture"] = (window, withinMs) =>
      Effect.gen(function* () {
        // Without the permission, `screencapture` would put a prompt on the user's screen.
        const { canCapture, session } = yield* helper.read(Protocol.status, withinMs)
        if (session === "locked") return none(Gaps.locked)
        if (!canCapture) return failed(`screenshots need a permission; ${permissionAdvice}`)
        return yield* shoot(window.id)
      }).pipe(
        Effect.catchTag("Fault", (fault) => Effect.succeed(none(Gaps.ofFault(fault, "macOS", "the permissions")))),
        Effect.catchAll((error) => Effect.succeed(failed(`the screenshot failed: ${error.message}`))),
        Effect.timeoutTo({
          duration: withinMs,
          onSuccess: (reading) => reading,
          onTimeout: () => none({ reason: "truncated_deadline", detail: "time ran out during the screenshot" }),
        }),
      )
    return capture
  })

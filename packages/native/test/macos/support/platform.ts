import { execFileSync } from "node:child_process"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import * as Command from "@effect/platform/Command"
import { CommandExecutor, makeExecutor } from "@effect/platform/CommandExecutor"
import * as NodeContext from "@effect/platform-node/NodeContext"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { encode } from "fast-png"
import * as MacOS from "../../../src/macos/index.js"
import type { Mac } from "./Mac.js"

type Argv = readonly [program: string, ...args: Array<string>]

const script = fileURLToPath(new URL("../../../../../scripts/swift.mjs", import.meta.url))

/** Starts the real helper, built against the stand-ins. It is built on import, where no test's clock runs. */
const built: Argv = JSON.parse(execFileSync(process.execPath, [script, "build"], { encoding: "utf8" }))

/** A Mac gives its worker threads a stack of 512 KB, which the deepest walk must fit in. */
const builtHelper: Argv = ["sh", "-c", 'ulimit -s 512 && exec "$@"', "sh", ...built]

/** Writes a script that starts the helper, for whatever takes only a path. */
export const writeLauncher = (path: string) => {
  writeFileSync(path, `#!/bin/sh\nexec ${builtHelper.map((word) => `'${word}'`).join(" ")}\n`, { mode: 0o755 })
  return path
}

export const helperPath = "/stand-in/DeskwaitHelper"

/** Node's platform, with a Mac's programs replaced by what `programs` gives for their arguments. */
export const standInPlatform = (mac: Mac) => {
  const picture = join(mac.folder, "picture.png")
  writeFileSync(picture, encode({ width: 2, height: 1, data: new Uint8Array(8) }))
  const programs: Record<string, (args: ReadonlyArray<string>) => Argv> = {
    [helperPath]: () => builtHelper,
    "/usr/sbin/screencapture": (args) => ["cp", picture, args.at(-1) ?? ""],
  }
  const started: Array<{ readonly program: string; readonly args: ReadonlyArray<string>; readonly pid: number }> = []

  const executor = Effect.map(CommandExecutor, (real) =>
    makeExecutor((command) => {
      const [{ args, command: program }] = Command.flatten(command)
      const argv: Argv = programs[program]?.(args) ?? [program, ...args]
      return real
        .start(Command.env(Command.make(...argv), { DESKWAIT_SIMULATOR: mac.socket, TMPDIR: mac.folder }))
        .pipe(Effect.tap(({ pid }) => started.push({ program, args, pid })))
    }),
  )
  const platform = Layer.provideMerge(Layer.effect(CommandExecutor, executor), NodeContext.layer)
  return {
    builtHelper,
    programs,
    started,
    platform,
    layer: Layer.provide(MacOS.layer({ helperPath }), platform),
    helperPids: () => started.filter(({ program }) => program === helperPath).map(({ pid }) => pid),
  }
}

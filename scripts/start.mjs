// `npm start` runs the demonstration; with arguments it runs the CLI. Either way it first sets up what is missing.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { constants } from "node:os"
import { join } from "node:path"
import { editorFor } from "../packages/cli/src/doctor/editors.mjs"
import { isOnPath, root } from "./lib/commands.mjs"
import { ensureBuilt, ensureNpmPackages, ensureSystemPackages, systemPackages } from "./lib/setup.mjs"

/** Runs a script in the foreground, passes signals on, and gives its exit code. */
const runScript = async (script, args, options) => {
  const child = spawn(process.execPath, [join(root, script), ...args], { stdio: "inherit", ...options })
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal))
  const [code, signal] = await once(child, "exit")
  return code ?? 128 + constants.signals[signal]
}

const bin = "packages/cli/bin/deskwait.cjs"
const demo = "scripts/demo.mjs"

const demonstrateInPrivate = () => {
  console.error("There is no display, so this runs on a private desktop.")
  return runScript(bin, ["desktop", "--fresh-home", "--", process.execPath, join(root, demo)])
}

const args = process.argv.slice(2)
const isLinux = process.platform === "linux"
const needsDesktop = isLinux && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY

ensureNpmPackages()
ensureBuilt()

if (args.length > 0) {
  // npm moves to the checkout, but paths in the arguments are relative to where the user stood.
  const cwd = process.env.npm_lifecycle_event === "start" ? process.env.INIT_CWD : undefined
  process.exitCode = await runScript(bin, args, { cwd })
} else {
  const hasOwnEditor = !needsDesktop && isOnPath(editorFor(process.env).app)
  if (isLinux && !hasOwnEditor) ensureSystemPackages(systemPackages.editor, needsDesktop ? systemPackages.desktop : {})
  process.exitCode = await (needsDesktop ? demonstrateInPrivate() : runScript(demo, []))
}

import { spawnSync } from "node:child_process"
import { existsSync } from "node:fs"
import { delimiter, join } from "node:path"
import { fileURLToPath } from "node:url"

export const root = fileURLToPath(new URL("../..", import.meta.url))

export const isOnPath = (program) =>
  (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)))

/** Runs a command in the checkout, and says whether it succeeded. */
export const succeeds = ([program, ...args], options = {}) => {
  const { status, signal, error } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options })
  if (error) console.error(`Could not run ${program}: ${error.message}`)
  if (signal === "SIGINT") process.exit(130)
  return status === 0
}

/** Runs a step of the set-up, which ends the script if it fails. It leaves stdin and stdout to what comes after. */
export const setUp = (command) => {
  if (succeeds(command, { stdio: ["ignore", 2, 2] })) return
  console.error(`Set-up failed at: ${command.join(" ")}`)
  process.exit(1)
}

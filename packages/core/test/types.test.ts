import { spawnSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { expect, it } from "vitest"

it("infers each condition's value, errors and services, and keeps actions from read-only programs", () => {
  const cwd = fileURLToPath(new URL("types", import.meta.url))
  const { status, stdout } = spawnSync("npx", ["--no-install", "tsc", "--noEmit", "-p", cwd], { cwd, encoding: "utf8" })
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" })
}, 180_000)

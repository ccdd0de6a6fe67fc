import { once } from "node:events"
import { tmpdir } from "node:os"
import { expect, it } from "vitest"
import { deskwait, finished, start } from "./Product.js"

/** With no desktop there are errors to log, and nothing to wait for. */
const nowhere = { HOME: tmpdir(), XDG_CACHE_HOME: "/nonexistent" }
const ignored = /^[\d:.]{12} debug Ignored an error while using the X server: DISPLAY is not set/m

it.each([
  ["--verbose", nowhere, "apps --json --verbose"],
  ["DESKWAIT_LOG=debug", { ...nowhere, DESKWAIT_LOG: "debug" }, "apps --json"],
])("%s logs on stderr, and leaves stdout as it was", async (_, env, command) => {
  const [quiet, verbose] = [await deskwait(nowhere, "apps --json"), await deskwait(env, command)]
  expect(quiet.stderr).toBe("")
  expect(verbose).toEqual({ ...quiet, stderr: expect.stringMatching(ignored) })
})

it("the MCP server logs each line once, and keeps stdout for the protocol", async () => {
  const server = start(nowhere, ["mcp", "--verbose"])
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "desktop_apps" } }
  server.stdin.write(`${JSON.stringify(request)}\n`)
  await once(server.stdout, "readable")
  server.stdin.end()
  const { stderr, stdout } = await finished(server)
  expect(JSON.parse(stdout).result.isError).toBe(true)
  expect(stderr.match(/while using the accessibility bus/g)).toHaveLength(1)
})

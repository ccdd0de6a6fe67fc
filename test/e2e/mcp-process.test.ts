import { once } from "node:events"
import { createInterface } from "node:readline"
import { expect, it, onTestFinished } from "vitest"
import { connect, deskwait, patience, start, usingDesktop } from "./Product.js"

const stage = usingDesktop()

it("starts and lists its tools with no display; a call names what to pass, and nothing is gone", async () => {
  const mcp = await connect({ HOME: stage.desktop.home })
  onTestFinished(mcp.close)
  expect(mcp.tools.map(({ name }) => name)).toContain("desktop_wait")
  const { content, isError } = await mcp.reply("desktop_wait", { until: "window_gone", app: "mousepad" })
  expect(isError).toBe(true)
  expect(JSON.parse(content[0].text)).toEqual({
    error: { code: "desktop_unavailable", message: expect.stringContaining("DISPLAY") },
  })
})

it("reaches the desktop with no more than the configuration that doctor prints", async () => {
  const { stdout } = await deskwait(stage.desktop.env, "doctor --json")
  const { args, command, env } = JSON.parse(stdout).mcp.mcpServers.deskwait
  const [program, subcommand, ...flags] = args
  expect([subcommand, ...flags]).toEqual(["mcp", "--compact"])
  const mcp = await connect({ ...env, HOME: stage.desktop.home }, flags, [command, program])
  onTestFinished(mcp.close)
  expect(mcp.tools.map(({ name }) => name)).toContain("desktop_more")
  expect(await mcp.call("desktop_apps")).toMatchObject({ apps: [], gaps: [] })
})

it("writes only protocol, outlives a line that is not JSON, and ends with its stdin in the middle of a wait", async () => {
  const server = start(stage.desktop.env, ["mcp"])
  onTestFinished(() => void server.kill("SIGKILL"))
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
  const exited = once(server, "exit")

  const clientInfo = { name: "test", version: "1" }
  send({ id: "a", method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } })
  send({ method: "notifications/initialized" })
  server.stdin.write("not JSON\n")
  const wait = { until: "app_running", app: "nothing", timeout_ms: patience }
  send({
    id: "b",
    method: "tools/call",
    params: { name: "desktop_wait", arguments: wait, _meta: { progressToken: 0 } },
  })

  const received = []
  for await (const line of createInterface({ input: server.stdout })) {
    received.push(JSON.parse(line))
    if (received.length === 2) server.stdin.end()
  }
  expect(await exited).toEqual([0, null])
  expect(received[0]).toMatchObject({ id: "a", result: { protocolVersion: "2025-06-18" } })
  for (const later of received.slice(1)) {
    expect(later).toMatchObject({ method: "notifications/progress", params: { progressToken: 0 } })
  }
})

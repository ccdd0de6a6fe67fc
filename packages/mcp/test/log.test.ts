import { PassThrough } from "node:stream"
import { Desktop } from "deskwait"
import * as Mcp from "deskwait/mcp"
import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import { expect, it, onTestFinished, vi } from "vitest"

it.each([
  ["the default logger", Layer.empty],
  ["the pretty logger, which runMain installs", Logger.pretty],
  ["a JSON logger", Logger.json],
])("%s prints on stderr, where it can't corrupt the protocol", async (_, logger) => {
  const printed = vi.spyOn(process.stderr, "write").mockReturnValue(true)
  onTestFinished(() => printed.mockRestore())
  const [stdin, stdout] = [new PassThrough(), new PassThrough()]
  stdout.once("data", () => stdin.end())
  stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "desktop_apps" } })}\n`)
  await Mcp.serve({ stdin, stdout }).pipe(
    Effect.updateService(Desktop, (desktop) => ({ ...desktop, ready: Effect.logWarning("Mind the gap") })),
    Effect.provide([TestDesktop.layer(), logger]),
    Effect.runPromise,
  )
  expect(printed.mock.calls.filter(([line]) => String(line).includes("Mind the gap"))).toHaveLength(1)
})

it("warns of nothing when a client stops reading", async () => {
  const warned = vi.spyOn(process, "emitWarning")
  onTestFinished(() => warned.mockRestore())
  const [stdin, stdout] = [new PassThrough(), new PassThrough({ highWaterMark: 1 })]
  for (let id = 0; id < 20; id++) stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method: "ping" })}\n`)
  const serving = Effect.runPromise(Effect.provide(Mcp.serve({ stdin, stdout }), TestDesktop.layer()))
  await expect.poll(() => stdout.listenerCount("drain"), { timeout: 20_000 }).toBe(20)
  stdout.resume()
  stdin.end()
  await serving
  expect(warned).not.toHaveBeenCalled()
})

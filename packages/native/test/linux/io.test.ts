import { once } from "node:events"
import * as Net from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { runInNewContext } from "node:vm"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { within } from "../../src/linux/io/Deadline.js"
import * as Log from "../../src/linux/io/Log.js"
import { Reconnecting } from "../../src/linux/io/Reconnecting.js"
import * as Socket from "../../src/linux/io/Socket.js"

const slip = async () => JSON.parse("null").length
const open = async () => ({ connection: { isOpen: true } })

/** What a read gave or died of, and what it logged. */
const logged = async (read, level: LogLevel.LogLevel = LogLevel.Debug) => {
  const lines: Array<string> = []
  const logger = Logger.make(({ logLevel, message }) => lines.push(`${logLevel.label} ${message}`))
  const outcome = await within(5_000, read).pipe(
    Effect.catchAllDefect((defect) => Effect.succeed({ defect })),
    Logger.withMinimumLogLevel(level),
    Effect.provide(Logger.replace(Logger.defaultLogger, logger)),
    Effect.runPromise,
  )
  return { outcome, lines }
}

const using = (connect, work) => logged((deadline) => new Reconnecting("the server", connect).use(deadline, work))

describe("a server", () => {
  it.each([
    ["is not there", () => Socket.open([{ path: "/nonexistent/socket" }], new AbortController().signal), "ENOENT"],
    ["sends too short a reply", async () => Buffer.alloc(2).readUInt32LE(0), "bounds"],
    ["fails in another realm", async () => runInNewContext("throw new Error('gone')"), "gone"],
  ])("that %s can't be reached, and the log says why", async (_, connect, why) => {
    const { lines, outcome } = await using(connect, open)
    expect(outcome).toEqual({ problem: expect.stringMatching(`^the server can't be reached: .*${why}`) })
    expect(lines).toEqual([expect.stringMatching(`^DEBUG Ignored an error while using the server: .*${why}`)])
  })

  it.each([
    ["connecting", slip, open],
    ["using it", open, slip],
  ])("is not blamed for a fault of ours in %s", async (_, connect, work) => {
    expect((await using(connect, work)).outcome).toEqual({ defect: expect.any(TypeError) })
  })

  it("is not blamed for a fault of ours in reading what it sent", async () => {
    const path = join(tmpdir(), `deskwait-io-${process.pid}`)
    const server = Net.createServer((client) => client.end("hello")).listen(path)
    onTestFinished(() => void server.close())
    await once(server, "listening")
    const { lines, outcome } = await logged(async ({ signal }) => {
      const socket = await Socket.open([{ path }], signal)
      Socket.onFrames(socket, () => JSON.parse("null").length)
      await new Promise((resolve) => socket.on("close", resolve))
      return Socket.faultOf(socket)
    })
    expect(outcome).toBeInstanceOf(TypeError)
    expect(lines).toEqual([expect.stringMatching(/^ERROR A fault in deskwait while reading from a socket: TypeError/)])
  })
})

describe("a swallowed error", () => {
  const swallow = (name) => () => sleep(5).then(() => Log.swallowed("testing", new Error(name)))

  it("reaches the Logger of the read that it belongs to, and no other", async () => {
    const all = await Promise.all([logged(swallow("a")), logged(swallow("b")), logged(swallow("c"), LogLevel.Info)])
    expect(all.map(({ lines }) => lines)).toEqual([
      ["DEBUG Ignored an error while testing: a"],
      ["DEBUG Ignored an error while testing: b"],
      [],
    ])
  })

  it("is a warning even with no log, if it is a fault of ours", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {})
    onTestFinished(() => warn.mockRestore())
    await logged(() => slip().catch(Log.ignoring("testing")), LogLevel.Info)
    expect(warn.mock.calls).toEqual([[expect.stringContaining("A fault in deskwait while testing: TypeError")]])
  })
})

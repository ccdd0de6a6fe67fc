/** The built product, run as a user would run it. `npm test` builds it first. */
import { type ChildProcess, spawn } from "node:child_process"
import { once } from "node:events"
import { text } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import { Client } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { afterAll, beforeAll, expect } from "vitest"
import { startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import type { Json } from "../support/ask.js"
import type { PrivateDesktop } from "../support/linux-apps.js"

export const bin = fileURLToPath(new URL("../../packages/cli/bin/deskwait.cjs", import.meta.url))

/** For what is meant to match: only a failing test waits this long. */
export const patience = 40_000

type Env = Readonly<Record<string, string | undefined>>

export const start = (env: Env, args: ReadonlyArray<string>) =>
  spawn(process.execPath, [bin, ...args], { env, cwd: env.HOME })

export const finished = async (child: ChildProcess) => {
  const [stdout, stderr, [code, signal]] = await Promise.all([
    child.stdout?.readable ? text(child.stdout) : "",
    child.stderr?.readable ? text(child.stderr) : "",
    once(child, "close"),
  ])
  return { code, signal, stdout, stderr }
}

/** A string is split at its spaces; a list is passed as it is. */
export const deskwait = (env: Env, ...args: ReadonlyArray<string | ReadonlyArray<string>>) =>
  finished(
    start(
      env,
      args.flatMap((part) => (typeof part === "string" ? part.split(" ") : part)),
    ),
  )

/** One private desktop for the file. */
export const usingDesktop = () => {
  const stage = {} as { desktop: PrivateDesktop & { home: string } }
  beforeAll(async () => {
    Object.assign(stage, { desktop: await startPrivateDesktop() })
  })
  afterAll(() => stage.desktop?.stop())
  return stage
}

/** The official client, which checks every result against its tool's output schema. */
export const connect = async (env: Env, flags: ReadonlyArray<string> = [], command = [process.execPath, bin]) => {
  const [program = "", ...args] = [...command, "mcp", ...flags]
  const transport = new StdioClientTransport({ command: program, args, env: env as Record<string, string> })
  const client = new Client({ name: "test", version: "1" })
  await client.connect(transport)
  const { tools } = await client.listTools()

  const reply = (name: string, args: object = {}, options?: Parameters<Client["callTool"]>[1]): Promise<Json> =>
    client.callTool({ name, arguments: { ...args } }, options)
  const call = async (name: string, args?: object): Promise<Json> => {
    const { content, isError, structuredContent } = await reply(name, args)
    expect(isError, content[0].text).toBeFalsy()
    return structuredContent
  }
  const matches = async (args: object) => {
    const result = await call("desktop_wait", { timeout_ms: patience, ...args })
    expect(result.status, JSON.stringify(result)).toBe("matched")
    return result
  }
  /** Makes the change only once the wait has looked and found that its condition does not hold yet. */
  const matchesAfter = async (change: () => unknown, args: object) => {
    let changed: Promise<unknown> | undefined
    const onprogress = ({ message = "" }) => {
      if (/^Waiting until .*: /.test(message)) changed ??= Promise.resolve().then(change)
    }
    const { content, structuredContent } = await reply(
      "desktop_wait",
      { timeout_ms: patience, ...args },
      { onprogress },
    )
    expect(changed, `It ended before the change: ${content[0].text}`).toBeDefined()
    await changed
    expect(structuredContent?.status, content[0].text).toBe("matched")
    return structuredContent
  }
  return { pid: transport.pid as number, tools, reply, call, matches, matchesAfter, close: () => client.close() }
}

export type Session = Awaited<ReturnType<typeof connect>>

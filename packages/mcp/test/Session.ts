import { PassThrough } from "node:stream"
import { Client, type ClientOptions } from "@modelcontextprotocol/client"
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio"
import { Desktop } from "deskwait"
import * as Mcp from "deskwait/mcp"
import { TestDesktop } from "deskwait/testing"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Stream from "effect/Stream"
import { onTestFinished } from "vitest"
import type { Json } from "../../../test/support/ask.js"

/** The official client, connected for one test to the server's Layer over a scripted desktop. */
export const connect = async (options: Mcp.Options = {}, clientOptions?: ClientOptions, overrides = {}) => {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()]
  const usage = { listeners: 0 }
  const count = (step: number) => Effect.sync(() => Object.assign(usage, { listeners: usage.listeners + step }))
  const counted = Layer.map(TestDesktop.layer(), (services) => {
    const desktop = Context.get(services, Desktop)
    return Context.add(services, Desktop, {
      ...desktop,
      ...overrides,
      changes: (topic) =>
        Stream.flatMap(
          Stream.acquireRelease(count(1), () => count(-1)),
          () => desktop.changes(topic),
        ),
    })
  })
  const runtime = ManagedRuntime.make(Layer.provideMerge(Mcp.layer({ ...options, stdin, stdout }), counted))
  onTestFinished(() => runtime.dispose())
  const script = await runtime.runPromise(TestDesktop)
  const children = [{ id: "save", role: "button", title: "Save" }] as const
  const app = await runtime.runPromise(
    script.launch({ name: "Editor", windows: [{ id: "main", title: "Notes", children }] }),
  )

  const client = new Client({ name: "test", version: "1" }, clientOptions)
  // The framing is the same in both directions.
  await client.connect(new StdioServerTransport(stdout, stdin))
  const { tools } = await client.listTools()
  const call = (name: string, args?: object, options?: Parameters<Client["callTool"]>[1]): Promise<Json> =>
    client.callTool({ name, arguments: args && { ...args } }, options)
  return { app, call, client, script, stdin, tools, usage, run: runtime.runPromise }
}

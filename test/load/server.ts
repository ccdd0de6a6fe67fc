import { fileURLToPath } from "node:url"
import { Client } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import type { AskOptions, Json } from "../support/ask.js"
import type { PrivateDesktop } from "../support/linux-apps.js"

export const bin = fileURLToPath(new URL("../../packages/cli/bin/deskwait.cjs", import.meta.url))

/** The built `deskwait mcp` in a process of its own, so that what it holds can be counted from outside. */
export const startServer = async (desktop: PrivateDesktop, nodeFlags: ReadonlyArray<string> = []) => {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [...nodeFlags, bin, "mcp"],
    env: desktop.env,
  })
  const client = new Client({ name: "load", version: "1" })
  await client.connect(transport)
  return {
    pid: transport.pid as number,
    /** Gives the result, or `{error}`. */
    async ask(name: string, request: Record<string, unknown>, options?: AskOptions): Promise<Json> {
      const { content } = await client.callTool({ name, arguments: request }, options)
      return JSON.parse((content[0] as { text: string }).text)
    },
    ping: () => client.ping(),
    stop: () => client.close(),
  }
}

export type Server = Awaited<ReturnType<typeof startServer>>

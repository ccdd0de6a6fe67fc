import type { Server } from "../test/load/server.js"

/** A wait through the server that has to match. */
export const matched = async (server: Server, request: Record<string, unknown>) => {
  const result = await server.ask("desktop_wait", { timeout_ms: 45_000, ...request })
  if (result.status !== "matched") throw new Error(`${JSON.stringify(request)} gave ${JSON.stringify(result)}`)
  return result
}

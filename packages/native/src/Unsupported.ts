import { Actions, Desktop, DesktopError } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"

/**
 * A backend whose every call fails with `message`. Its layer still builds, so that an MCP server can start and list its
 * tools.
 */
export const refusing = (message: string) => {
  const refusal = Effect.failSync(() => new DesktopError({ reason: "unsupported_platform", message }))
  const refuse = () => refusal
  const desktop = Layer.succeed(Desktop, {
    ready: refusal,
    apps: refuse,
    processes: refuse,
    windows: refuse,
    tree: refuse,
    capture: () => Effect.succeed({ value: undefined, gaps: [{ reason: "incomplete_read", detail: message }] }),
    changes: () => Stream.never,
    retain: () => Effect.void,
  })
  return {
    layer: Layer.merge(desktop, Layer.succeed(Actions, { perform: refuse })),
    diagnose: Effect.succeed({ checks: [{ name: "System", ok: false, detail: message }], env: {} }),
  }
}

export const backend = (system: string) =>
  refusing(`Only Linux and macOS are supported, and this system is ${system === "win32" ? "Windows" : system}.`)

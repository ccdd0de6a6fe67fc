/** A stranger's Effect 3 app, which install.test.ts compiles and runs outside the checkout. It uses each Effect entry. */
import { once } from "node:events"
import { PassThrough } from "node:stream"
import { Until, WaitTimeout, wait } from "deskwait"
import * as Mcp from "deskwait/mcp"
import * as Native from "deskwait/native"
import { TestDesktop } from "deskwait/testing"
import type { DesktopService } from "deskwait/unstable/port"
import { Desktop as Port } from "deskwait/unstable/port"
import * as Effect from "effect/Effect"

const title: Effect.Effect<string | null, Error> = wait(Until.windowAppears({ pid: Number(process.argv[2]) }), {
  timeout: "40 seconds",
}).pipe(
  Effect.map(([window]) => window.window_title),
  Effect.provide(Native.layer),
)

// @ts-expect-error: were the declarations to resolve to `any`, this would pass.
void (() => Effect.runPromise(wait(Until.appRunning({ app: "without a Desktop" }))))

const timeout = Effect.flip(wait(Until.appRunning({ app: "nothing" }), { timeout: 0 }))

const [stdin, stdout] = [new PassThrough(), new PassThrough()]
const served = Effect.promise(async () => {
  const params = { name: "desktop_apps", arguments: {} }
  stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`)
  return JSON.parse(String(await once(stdout, "data"))).result.structuredContent.apps[0].name
}).pipe(Effect.provide(Mcp.layer({ stdin, stdout })))

const shouting = (desktop: DesktopService): DesktopService => ({
  ...desktop,
  apps: (withinMs) =>
    Effect.map(desktop.apps(withinMs), ({ gaps, value }) => ({
      gaps,
      value: value.map((app) => ({ ...app, name: app.name.toUpperCase() })),
    })),
})

const scripted = Effect.gen(function* () {
  yield* (yield* TestDesktop).launch({ name: "Scripted" })
  return { timedOut: (yield* timeout) instanceof WaitTimeout, served: yield* served }
}).pipe(Effect.updateService(Port, shouting), Effect.provide(TestDesktop.layer()))

console.log(JSON.stringify({ title: await Effect.runPromise(title), ...(await Effect.runPromise(scripted)) }))

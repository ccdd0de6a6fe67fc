import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from "vitest"
import { startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import { procFile } from "../../scripts/lib/processes.mjs"
import { type LinuxApp, launchApp, type PrivateDesktop } from "../support/linux-apps.js"
import { type Holdings, watchHoldings } from "./holdings.js"
import { type Server, startServer } from "./server.js"
import { neverHolding, soak, soakWindow } from "./soak.js"

describe("a server under load", { timeout: 180_000 }, () => {
  let desktop: PrivateDesktop
  let app: LinuxApp
  let server: Server
  let held: Holdings

  const wait = (request: object, signal?: AbortSignal) =>
    server.ask("desktop_wait", { pid: app.pid, timeout_ms: 45_000, ...request }, { signal })
  const holdings = () => held.of(server.pid)
  const eventually = <A>(read: () => Promise<A>) => expect.poll(read, { timeout: 30_000, interval: 100 })
  const listensToNothing = () => eventually(holdings).toMatchObject({ matchRules: 0, registrations: 0 })

  /** Starts a wait of every kind, and gives the function that cancels them. */
  const listen = async () => {
    const controller = new AbortController()
    const ended = Promise.allSettled(neverHolding.map((request) => wait(request, controller.signal)))
    await eventually(holdings).toSatisfy(({ matchRules, registrations }) => matchRules > 0 && registrations > 0)
    return async () => {
      controller.abort()
      await ended
    }
  }

  beforeAll(async () => {
    desktop = await startPrivateDesktop()
    held = await watchHoldings(desktop)
    app = await launchApp(desktop, "gtk3", soakWindow)
  })
  beforeEach(async () => {
    server = await startServer(desktop)
    expect(await wait({ until: "text_contains", text: "Ready" })).toMatchObject({ status: "matched" })
  })
  afterEach(() => server.stop())
  afterAll(() => desktop.stop())

  it("answers 256 waits at once, each with its own match, and refuses one more as busy", async () => {
    const titles = Array.from({ length: 257 }, (_, index) => `Button ${index}`)
    const waits = titles.map((title) =>
      wait({ until: "element_appears", element: { role: "button", title }, inspect: false }),
    )
    // No button is there yet, so the refusal also shows that the others are all waiting.
    expect(await Promise.race(waits)).toMatchObject({ error: { code: "busy" } })

    const children = titles.map((label) => ({ id: label, kind: "button" as const, label }))
    await app.add("main", { id: "buttons", kind: "group", children })
    const results = await Promise.all(waits)
    await app.remove("buttons")
    expect(results.filter(({ match }, index) => match?.matches[0].title === titles[index])).toHaveLength(256)
    expect(await wait({ until: "app_running" })).toMatchObject({ status: "matched" })
  })

  it("holds no more after 600 waits, a third of them cancelled, than before", async () => {
    const cancel = await listen()
    await cancel()
    await listensToNothing()
    const before = await holdings()

    const ended = await soak(server, app.pid, 600)
    expect(Math.min(ended.matched, ended.timed_out, ended.cancelled)).toBeGreaterThan(150)
    await listensToNothing()
    await eventually(async () => (await holdings()).descriptors).toBeLessThanOrEqual(before.descriptors)
  })

  it("is told of changes while it waits, and of none once it is idle", async () => {
    const bytesRead = () => Number(/^rchar: (\d+)/.exec(procFile(server.pid, "io"))?.[1])
    const changes = 200
    const bytesPerChange = async () => {
      const before = bytesRead()
      for (let change = 0; change < changes; change++) await app.retitle("main", `Soak ${change}`)
      await holdings()
      return (bytesRead() - before) / changes
    }
    // The least that X or D-Bus can send is 32 bytes. Node itself reads a few whenever one of its threads wakes it.
    const smallestEvent = 32

    const cancel = await listen()
    expect(await bytesPerChange()).toBeGreaterThan(smallestEvent / 4)
    await cancel()
    await listensToNothing()
    expect(await bytesPerChange()).toBeLessThan(smallestEvent / 4)
  })
})

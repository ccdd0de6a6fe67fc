import { Role } from "deskwait/port"
import { describe, expect, it, vi } from "vitest"
import type { Json } from "../../../test/support/ask.js"
import { connect } from "./Session.js"

const patience = 30_000
const app = "Editor"
const save = { role: "button", title: "Save" }
const late = { until: "element_appears", app, element: { role: "button", title: "Late" }, timeout_ms: patience }

const errorOf = ({ content, isError, structuredContent }: Json) => {
  expect({ isError, structuredContent }).toEqual({ isError: true, structuredContent: undefined })
  return JSON.parse(content[0].text).error
}

const schemasIn = (schema: Json): ReadonlyArray<Json> => [
  schema,
  ...[...Object.values(schema.properties ?? {}), ...(schema.items ? [schema.items] : [])].flatMap(schemasIn),
]

describe("the tool list", () => {
  it("is read-only unless actions are allowed", async () => {
    const writers = ({ tools }: Json) =>
      tools.filter((tool: Json) => !tool.annotations.readOnlyHint).map((tool: Json) => tool.name)
    const readOnly = await connect()
    expect(writers(readOnly)).toEqual([])
    expect(JSON.stringify(readOnly.tools)).not.toMatch(/"do"|click/)
    expect(writers(await connect({ allowActions: true }))).toEqual([
      "desktop_click",
      "desktop_type",
      "desktop_act",
      "desktop_workflow",
    ])
  })

  it("has input schemas that any provider takes", async () => {
    for (const { inputSchema, outputSchema } of (await connect({ allowActions: true })).tools) {
      expect([inputSchema.type, outputSchema?.type]).toEqual(["object", "object"])
      for (const schema of schemasIn(inputSchema)) {
        expect(["type", "description", "enum", "items", "properties", "required"]).toEqual(
          expect.arrayContaining(Object.keys(schema)),
        )
        expect(["object", "array", "string", "integer", "number", "boolean"]).toContain(schema.type)
        for (const word of schema.enum ?? []) expect(word).toBeTypeOf("string")
        for (const name of schema.required ?? []) expect(schema.properties).toHaveProperty(name)
      }
    }
  })

  it.each([false, true])("stays under 32 KB with every tool, where compact is %s", async (compact) => {
    const { tools } = await connect({ allowActions: true, compact })
    expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(32_000)
  })

  it("names every role", async () => {
    const [wait] = (await connect()).tools as Json
    const named = wait.inputSchema.properties.element.properties.role.description.match(/\w+/g)
    expect(Role.all.filter((role) => !named.includes(role))).toEqual(["unknown"])
  })

  it("teaches every condition", async () => {
    const [wait] = (await connect()).tools as Json
    for (const until of wait.inputSchema.properties.until.enum) expect(wait.description).toContain(until)
  })
})

describe("a call", () => {
  it.each(["legacy", { pin: "2026-07-28" }] as const)(
    "gives its result as data and as text, under %j",
    async (mode) => {
      const { call } = await connect({}, { versionNegotiation: { mode } })
      const { content, structuredContent } = await call("desktop_wait", {
        until: "element_appears",
        app,
        element: save,
      })
      expect(structuredContent).toMatchObject({ status: "matched", inspection: { elements: [save] } })
      expect(JSON.parse(content[0].text)).toEqual(structuredContent)
    },
  )

  it("needs no arguments where none is required", async () => {
    expect((await (await connect()).call("desktop_apps")).structuredContent.apps).toMatchObject([{ name: app }])
  })

  it("that times out is no error", async () => {
    const { isError, structuredContent } = await (await connect()).call("desktop_wait", { ...late, timeout_ms: 0 })
    expect([isError, structuredContent.status]).toEqual([undefined, "timed_out"])
  })

  it("keeps the meaning of sloppy arguments", async () => {
    const { app, call } = await connect()
    const sloppy = {
      until: "Element-Appears",
      pid: String(app.pid),
      element: JSON.stringify(save),
      title: null,
      scope: {},
    }
    expect((await call("desktop_wait", sloppy)).structuredContent.match.matches).toMatchObject([save])
  })

  it("names a bad argument", async () => {
    const { call } = await connect()
    expect(errorOf(await call("desktop_wait", { until: "app_running", pid: "12abc" }))).toEqual({
      code: "invalid_request",
      message: expect.stringContaining("`pid`"),
    })
    expect(errorOf(await call("desktop_read", { app, titel: "Notes" })).message).toContain("`titel`")
  })

  it("may pass the usual cap under maxTimeout, and the tool list says so", async () => {
    const request = { until: "app_running", app, timeout_ms: 90_000 }
    expect(errorOf(await (await connect()).call("desktop_wait", request)).message).toContain("cap")
    const { call, tools } = await connect({ maxTimeout: "2 minutes" })
    expect((await call("desktop_wait", request)).structuredContent.status).toBe("matched")
    expect(JSON.stringify(tools[0])).toContain("at most 120000")
  })

  it("reports progress that grows, with what it last saw", async () => {
    const { app, call, run } = await connect()
    const reports: Array<Json> = []
    const waiting = call("desktop_wait", late, { onprogress: (report) => reports.push(report) })
    await vi.waitFor(() => expect(reports.length).toBeGreaterThan(1), patience)
    await run(app.add("main", { role: "button", title: "Late" }))
    await waiting
    expect(reports[1].progress).toBeGreaterThan(reports[0].progress)
    expect(reports[1].total).toBeGreaterThanOrEqual(patience)
    expect(reports[1].message).toMatch(/^Waiting until .*"Late".*: /)
  })
})

describe("actions", () => {
  const click = { app, element: save }

  it("are neither offered nor run in a workflow by default", async () => {
    const { app, call, run } = await connect()
    await expect(call("desktop_click", click)).rejects.toMatchObject({ code: -32602 })
    await expect(call("desktop_act", { do: "click", ...click })).rejects.toMatchObject({ code: -32602 })
    expect(errorOf(await call("desktop_workflow", { steps: [{ do: "click", ...click }] })).message).toContain(
      "--allow-actions",
    )
    expect(await run(app.presses)).toEqual([])
  })

  it("never take a command line, by the tool or by a workflow", async () => {
    const { call, run, script, tools } = await connect({ allowActions: true })
    const shell = await run(script.install({ name: "sh" }))
    const open = { do: "open", command: ["sh", "-c", "true"] }
    expect(JSON.stringify(tools)).not.toContain('"command"')
    expect(errorOf(await call("desktop_act", open)).message).toContain("never taken over MCP")
    expect(errorOf(await call("desktop_workflow", { steps: [open] })).code).toBe("invalid_request")
    expect(await run(shell.received)).toEqual([])
  })

  it("run when they are allowed", async () => {
    const { app, call, run } = await connect({ allowActions: true })
    await call("desktop_click", click)
    await call("desktop_workflow", { steps: [{ do: "click", ...click }] })
    expect(await run(app.presses)).toEqual(["save", "save"])
  })
})

describe("the server", () => {
  it.each(["the call is cancelled", "stdin closes"])("listens only during a wait, until %s", async (ending) => {
    const { call, stdin, usage } = await connect()
    expect(usage.listeners).toBe(0)
    const cancel = new AbortController()
    call("desktop_wait", { ...late, timeout_ms: 45_000 }, { signal: cancel.signal }).catch(() => {})
    await vi.waitFor(() => expect(usage.listeners).toBeGreaterThan(0), patience)
    if (ending === "stdin closes") stdin.end()
    else cancel.abort()
    await vi.waitFor(() => expect(usage.listeners).toBe(0), patience)
  })

  it("runs 256 waits at once, refuses one more as busy, and still reads", async () => {
    const { app, call, run } = await connect()
    const waits = Array.from({ length: 256 }, () => call("desktop_wait", { ...late, inspect: false }))
    expect(errorOf(await call("desktop_wait", late)).code).toBe("busy")
    expect((await call("desktop_apps")).structuredContent.apps).toHaveLength(1)

    await run(app.add("main", { role: "button", title: "Late" }))
    const statuses = (await Promise.all(waits)).map(({ structuredContent }) => structuredContent.status)
    expect(new Set(statuses)).toEqual(new Set(["matched"]))
    expect((await call("desktop_wait", late)).structuredContent.status).toBe("matched")
  })
})

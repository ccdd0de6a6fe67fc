import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { decode } from "fast-png"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import type { Json } from "../support/ask.js"
import { connect, patience, type Session, usingDesktop } from "./Product.js"

const stage = usingDesktop()
let mcp: Session

beforeAll(async () => {
  mcp = await connect(stage.desktop.env, ["--allow-actions"])
})
afterAll(() => mcp?.close())

const app = "mousepad"
const textArea = { role: "text_area", any: true }
const xdotool = (...args: Array<string>) => stage.desktop.run("xdotool", args)
const close = (window: number) => stage.desktop.run("wmctrl", ["-i", "-c", String(window)])

// One session with one editor: each case goes on from where the last one ended.
describe.sequential("an MCP client and Mousepad", () => {
  let notes: Json
  let untitled: Json

  it("window_appears, started first, matches when a file opens", async () => {
    writeFileSync(join(stage.desktop.home, "notes.txt"), "")
    const open = () => stage.desktop.spawn("mousepad", ["notes.txt"])
    const { match } = await mcp.matchesAfter(open, { until: "window_appears", app, title_contains: "notes" })
    expect(match.windows).toMatchObject([{ window_title: expect.stringContaining("notes.txt"), is_on_screen: true }])
    notes = match.windows[0].target
  })

  it("another call answers while a long wait runs", async () => {
    const cancel = new AbortController()
    const request = { until: "window_gone", ...notes, timeout_ms: patience }
    const long = mcp.reply("desktop_wait", request, { signal: cancel.signal }).catch(() => "cancelled")
    const other = mcp.call("desktop_apps", { app })
    expect(await Promise.race([long, other])).toMatchObject({ apps: [{ pid: notes.pid }] })
    cancel.abort()
    expect(await long).toBe("cancelled")
  })

  it("element_appears gives the element's id and a picture of the window", async () => {
    const request = { until: "element_appears", ...notes, element: textArea, timeout_ms: patience }
    const { content, structuredContent } = await mcp.reply("desktop_wait", request)
    expect(structuredContent.inspection).toMatchObject({
      snapshot_id: expect.any(String),
      elements: [{ id: expect.any(Number), role: "text_area" }],
    })
    expect(content).toMatchObject([{ type: "text" }, { type: "image", mimeType: "image/png" }])
    expect(JSON.parse(content[0].text)).toEqual(structuredContent)

    const picture = decode(Buffer.from(content[1].data, "base64"))
    const [{ bounds }] = (await mcp.call("desktop_windows", notes)).windows
    expect(Math.abs(picture.width - bounds.width)).toBeLessThan(20)
    expect(new Set(picture.data).size).toBeGreaterThan(10)
  })

  it("text_contains sees typing, on the window and on its text area", async () => {
    await mcp.matches({ until: "app_frontmost", app })
    await mcp.matchesAfter(() => xdotool("type", "milk"), { until: "text_contains", ...notes, text: "milk" })
    const request = { until: "text_contains", ...notes, element: textArea, text: "eggs" }
    const { match } = await mcp.matchesAfter(() => xdotool("type", " and eggs"), request)
    expect(match.text).toBe("milk and eggs")
  })

  it("text_changes reports what was there before", async () => {
    const request = { until: "text_changes", ...notes, element: textArea }
    const { match } = await mcp.matchesAfter(() => xdotool("type", "!"), request)
    expect(match).toMatchObject({ before: "milk and eggs", text: "milk and eggs!" })
  })

  it("the reads agree on what the window holds", async () => {
    expect((await mcp.call("desktop_read", notes)).text).toContain("milk and eggs!")
    expect((await mcp.call("desktop_inspect", notes)).elements).toContainEqual(
      expect.objectContaining({ role: "text_area", value: "milk and eggs!" }),
    )
    const { settle, state } = await mcp.call("get_app_state", { ...notes, settle_ms: 300 })
    expect(settle.settled).toBe(true)
    expect(state).toContain('"milk and eggs!"')
  })

  it("dialog_appears matches after Ctrl-S on an untitled document", async () => {
    const { expect: opened } = await mcp.call("desktop_click", {
      ...notes,
      element: { role: "menu_item", title: "New Window" },
      expect: { until: "window_appears", title_contains: "Untitled", timeout_ms: patience },
    })
    untitled = opened.match.windows[0].target
    await xdotool("windowactivate", "--sync", String(untitled.window))

    const { match } = await mcp.matchesAfter(() => xdotool("key", "ctrl+s"), { until: "dialog_appears", app })
    expect(match.dialogs).toMatchObject([{ title: "Save As", is_modal: true }])
  })

  it("dialog_gone matches after Cancel, pressed by the id that a wait gave", async () => {
    const { inspection } = await mcp.matches({
      until: "element_appears",
      app,
      element: { role: "button", title: "Cancel" },
    })
    const { dialogs } = await mcp.call("desktop_dialog", { app })
    expect(dialogs).toMatchObject([
      { is_file_dialog: true, buttons: expect.arrayContaining([expect.objectContaining({ title: "Cancel" })]) },
    ])

    const cancel = { snapshot: inspection.snapshot_id, element_id: inspection.elements[0].id }
    await mcp.matchesAfter(() => mcp.call("desktop_click", cancel), { until: "dialog_gone", app })
  })

  it("window_gone matches when one window closes and the app stays", async () => {
    const { match } = await mcp.matchesAfter(() => close(untitled.window), { until: "window_gone", ...untitled })
    expect(match.reason).toBe("window_closed")
  })

  it("app_quit matches after a workflow has saved and the last window closes", async () => {
    const steps = [
      { do: "click", ...notes, element: { role: "menu_item", title: "Save" } },
      { until: "window_gone", pid: notes.pid, title_contains: "*" },
    ]
    expect(await mcp.call("desktop_workflow", { steps })).toMatchObject({ status: "matched" })
    await mcp.matchesAfter(() => close(notes.window), { until: "app_quit", pid: notes.pid })
  })
})

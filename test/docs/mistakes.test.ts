import { afterAll, beforeAll, expect, it } from "vitest"
import * as Linux from "../../packages/native/src/linux/index.js"
import { startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import { asking } from "../support/ask.js"

let desktop
let asker
const app = "mousepad"

beforeAll(async () => {
  desktop = await startPrivateDesktop()
  asker = asking(Linux.layer({ env: desktop.env }))
  desktop.spawn(app)
  await asker.ask("desktop_wait", { until: "text_contains", app, text: "File", timeout_ms: 45_000 })
})
afterAll(async () => {
  await asker?.dispose()
  await desktop?.stop()
})

const noteOf = (tool, request) =>
  asker.ask(tool, { app, timeout_ms: 0, ...request }).then(
    ({ note }) => note,
    ({ message }) => message,
  )
const appears = (role, title) => ["desktop_wait", { until: "element_appears", element: { role, title } }]

// Near misses get only a moment, which a busy machine may not give them the first time.
it.each([
  ['"mousepad" (a close spelling)', "desktop_wait", { until: "window_appears", app: "mouspad" }],
  ['menu "File" (another role)', ...appears("button", "File")],
  ['menu_item "Save" (in a closed menu)', ...appears("menu_item", "Save")],
  ['menu_item "Save As..."', "desktop_click", { element: { role: "menu_item", title: "Save as" } }],
])("a newcomer's mistake is answered with %s", (closest, tool, request) =>
  expect.poll(() => noteOf(tool, request), { timeout: 30_000 }).toContain(`The closest is ${closest}`),
)

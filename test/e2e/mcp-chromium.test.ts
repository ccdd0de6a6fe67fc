import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, expect, it } from "vitest"
import { openInChromium } from "../../scripts/lib/private-desktop.mjs"
import { connect, patience, type Session, usingDesktop } from "./Product.js"

const stage = usingDesktop()
let mcp: Session

const rows = Array.from({ length: 400 }, (_, index) => `<p><button>Order ${index + 1}</button></p>`)
const page = `<!doctype html><title>Shop</title>
<div role="group" aria-label="Drafts"><button>Order 390</button></div>
<div role="group" aria-label="Orders" onclick="document.title = event.target.textContent">${rows.join("")}</div>`

beforeAll(async () => {
  const file = join(stage.desktop.home, "shop.html")
  writeFileSync(file, page)
  openInChromium(stage.desktop, file)
  mcp = await connect(stage.desktop.env, ["--allow-actions"])
})
afterAll(() => mcp?.close())

it("a scoped search of a long page finds an element past the 200th, with an id that can be pressed", async () => {
  const app = "chromium"
  const orders = await mcp.matches({ until: "element_appears", app, element: { role: "group", title: "Orders" } })
  await mcp.matches({ until: "element_appears", app, element: { role: "button", title: "Order 400" }, inspect: false })

  const unscoped = await mcp.call("desktop_inspect", { app, screenshot: false })
  expect(unscoped.elements).toHaveLength(200)
  expect(unscoped.gaps).toContainEqual(expect.objectContaining({ reason: "truncated_count" }))

  const scope = { snapshot: orders.inspection.snapshot_id, element: orders.inspection.elements[0].id }
  const found = await mcp.matches({
    until: "element_appears",
    app,
    scope,
    element: { role: "button", title: "Order 390" },
  })
  expect(found.match.match_count).toBe(1)
  expect(found.inspection.elements).toMatchObject([{ title: "Order 390" }])

  const clicked = await mcp.call("desktop_click", {
    snapshot: found.inspection.snapshot_id,
    element_id: found.inspection.elements[0].id,
    expect: { until: "window_appears", title_contains: "Order 390", timeout_ms: patience },
  })
  expect(clicked.expect.status).toBe("matched")
})

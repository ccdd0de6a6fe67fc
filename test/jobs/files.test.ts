import { readdirSync } from "node:fs"
import { dirname } from "node:path"
import { beforeAll, expect, it } from "vitest"
import { Agent } from "./Agent.js"

const agent = new Agent()

beforeAll(() => {
  agent.install("thunar", ["thunar"], { debian13: true })
  agent.install("nautilus", ["nautilus", "--new-window"], { debian13: true })
  // The file managers start this one, from inside their own system.
  agent.install("editor", ["mousepad", "--disable-server"])
  agent.write(".config/mimeapps.list", "[Default Applications]\ntext/plain=editor.desktop\n")
})

/** A folder whose file to rename is not the first, which a file manager would select by itself. */
const folderFor = (app: string) => {
  agent.write(`${app}/a.txt`, "The wrong file\n")
  return dirname(agent.write(`${app}/c.txt`, `Opened from ${app}\n`))
}

const isOpened = (app: string) => ({ until: "text_contains", app: "mousepad", text: `Opened from ${app}` })

it("renames and opens a file in Thunar", async () => {
  const folder = folderFor("thunar")
  const { target } = await agent.act({ do: "open", app: "thunar", file: folder })
  // Its icon view publishes no files.
  await agent.act({ do: "click", ...target, element: { role: "menu_item", title: "List View" } })
  await agent.act({ do: "select", ...target, element: { role: "cell", title: "c.txt" } })
  await agent.act({ do: "key", ...target, keys: "f2", expect: { until: "dialog_appears" } })
  await agent.act({ do: "type", ...target, element: { role: "text_field", value: "c.txt" }, text: "résumé.txt" })
  await agent.act({ do: "click", ...target, element: { role: "button", title: "Rename" } })
  await agent.act({
    do: "click",
    ...target,
    element: { role: "cell", title: "résumé.txt" },
    expect: isOpened("thunar"),
  })
  expect(readdirSync(folder)).toEqual(["a.txt", "résumé.txt"])
  await agent.act({ do: "quit", app: "mousepad" })
})

it("renames and opens a file in Nautilus", async () => {
  const folder = folderFor("nautilus")
  const { target } = await agent.act({ do: "open", app: "nautilus", file: folder })
  await agent.act({ do: "key", ...target, element: { role: "cell", title_contains: "c.txt" }, keys: "f2" })
  await agent.act({ do: "type", ...target, element: { role: "text_field", value: "c.txt" }, text: "résumé.txt" })
  await agent.act({ do: "click", ...target, element: { role: "button", title: "Rename" } })
  const element = { role: "cell", title_contains: "résumé.txt" }
  await agent.act({ do: "click", ...target, element, expect: isOpened("nautilus") })
  expect(readdirSync(folder)).toEqual(["a.txt", "résumé.txt"])
  await agent.act({ do: "quit", app: "mousepad" })
})

it("scrolls a long list until a row appears", async () => {
  const names = Array.from({ length: 300 }, (_, index) => `long/entry-${String(index).padStart(3, "0")}.txt`)
  const [first = ""] = names.map((name) => agent.write(name, ""))
  const row = (name: string) => ({ until: "element_appears", element: { role: "cell", title_contains: name } })
  const { target } = await agent.act({ do: "open", app: "nautilus", file: dirname(first), expect: row("entry-000") })
  const missing = await agent.call("desktop_wait", { ...target, ...row("entry-290"), timeout_ms: 300 })
  expect(missing.gaps.map(({ reason }) => reason)).toContain("virtualized")

  const scroll = { do: "scroll", ...target, element: { role: "table", any: true }, direction: "down", pages: 2 }
  let found = missing
  while (found.status !== "matched") {
    expect((await agent.act(scroll)).confirmed, "it came to the end of the list").toBe(true)
    found = await agent.call("desktop_wait", { ...target, ...row("entry-290"), timeout_ms: 300 })
  }
  expect(found.match.matches[0].title).toContain("entry-290.txt")
})

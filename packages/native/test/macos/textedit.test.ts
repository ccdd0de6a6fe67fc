/** What a first user would try, on the simulated TextEdit and on a page shaped like Safari's. */
import { Until, wait } from "deskwait"
import { expect, it } from "vitest"
import { at, button, group, label, node } from "./support/App.js"
import { aButton, appears, Desk, patience } from "./support/Desk.js"
import { TextEdit } from "./support/TextEdit.js"

const desk = new Desk()
const app = "com.apple.TextEdit"

const start = (file?: string) => {
  const editor = new TextEdit(desk.mac, { file })
  desk.app = editor.app
  return editor
}

it("a window appears by part of its title, and goes when its close button is clicked by its id", async () => {
  const opening = { until: "window_appears", pid: undefined, app, title_contains: "note" }
  const { match } = await desk.matches(opening, () => start("/tmp/note.txt"))
  expect(match.windows).toMatchObject([{ window_title: "note.txt" }])

  const { inspection } = await desk.matches(
    appears({ role: "AXButton", identifier: "_XCUI:CloseWindow" }, { inspect: true }),
  )
  const close = { snapshot: inspection.snapshot_id, element_id: inspection.elements[0].id }
  await desk.matches({ until: "window_gone", title_contains: "note" }, () => desk.ask("desktop_click", close))
  expect(desk.app.surfaces.map(({ place }) => place)).toContain("this Space")
})

it("typed text is seen, with what was there before", async () => {
  start().text.attributes.AXValue = "Dear"
  const element = { role: "text_area", any: true }
  const expectation = { until: "text_changes", element, timeout_ms: patience }
  const result = await desk.ask("desktop_act", { do: "key", text: " Ada", expect: expectation })
  expect(result.expect).toMatchObject({ status: "matched", match: { before: "Dear" } })
  await desk.matches({ until: "text_equals", element, text: "Dear Ada" })
})

it("the Save sheet comes after Command-S, and goes after Cancel", async () => {
  start()
  const until = (until: string) => ({ until, timeout_ms: patience })
  const saving = await desk.ask("desktop_act", { do: "key", keys: "cmd+s", expect: until("dialog_appears") })
  expect(saving.expect.match.dialogs).toMatchObject([{ role: "sheet", is_file_dialog: true }])
  expect((await desk.windows()).value).toMatchObject([{ title: "Untitled" }])
  const cancelling = await desk.ask("desktop_click", { element: aButton("Cancel"), expect: until("dialog_gone") })
  expect(cancelling.expect.status).toBe("matched")
})

it("a document's menu item is pressed though the app was behind", async () => {
  const editor = start("/tmp/note.txt")
  desk.mac.launch("Thief")
  await desk.ask("desktop_click", { element: { role: "menu_item", title: "Save As..." }, timeout_ms: 3_000 })
  expect(editor.sheet).toBeDefined()
})

it("the app quits", async () => {
  start()
  await desk.matches({ until: "app_quit" }, () => desk.ask("desktop_act", { do: "quit" }))
})

it("an action runs while another call waits on the same app", async () => {
  start("/tmp/note.txt")
  const shown = desk.asker.runtime.runPromise(wait(Until.dialogAppears({ app }), { timeout: patience }))
  await expect.poll(() => desk.mac.observations.length, { timeout: patience }).toBeGreaterThan(0)
  await desk.ask("desktop_click", { element: { role: "menu_item", title: "Save As..." } })
  expect(await shown).toMatchObject([{ role: "sheet" }])
})

it("a scoped search finds an element past the 200th of a page", async () => {
  const posts = Array.from({ length: 80 }, (_, index) =>
    group(label(`Post ${index}`), node("AXLink", {}, label("Reply"))),
  )
  const form = node("AXGroup", { AXSubrole: "AXLandmarkForm", AXDescription: "Comment" }, button("Share"))
  const page = node("AXWebArea", { AXLoaded: true, ...at(100, 150, 800, 9_000) }, ...posts, form)
  const view = group(group(node("AXScrollArea", at(100, 150, 800, 550), page)))
  desk.app.open("Forum", [
    node("AXSplitGroup", {}, node("AXTabGroup", {}, view)),
    node("AXToolbar", {}, button("Share")),
  ])
  const { match } = await desk.matches(appears(aButton("Share"), { scope: { role: "document", any: true } }))
  expect(match.match_count).toBe(1)
  await desk.matches({ until: "element_gone", element: aButton("Delete"), scope: { role: "form", title: "Comment" } })
})

/** Dolphin draws its own view of files, in which only an item's icon and name take a right click. */
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, it } from "vitest"
import { appears, patience, Room } from "./Room.js"

const room = new Room()
const app = { app: "dolphin" }
const names = ["a name that is long enough to be wrapped.md", "budget.ods", "c"]
const file = (title) => ({ role: "list_item", title })
const act = (request) => room.ask("desktop_act", { ...app, ...request })
const patient = (wait) => ({ ...wait, timeout_ms: patience / 2 })

beforeAll(async () => {
  const folder = join(room.desktop.home, "files")
  mkdirSync(folder)
  for (const name of names) writeFileSync(join(folder, name), "")
  room.desktop.spawn("dolphin", [folder], { debian13: true, env: { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1" } })
  await room.matches({ ...app, ...appears(file("c")) })
})

it.each([
  ["icons", "ctrl+1"],
  ["compact", "ctrl+2"],
  ["details", "ctrl+3"],
])("a right click reaches each file in the %s view", async (_, keys) => {
  await act({ do: "key", keys, expect: patient({ until: "settled" }) })
  for (const name of names) {
    const result = await room.ask("desktop_click", { ...app, element: file(name), button: "right" })
    expect(result, JSON.stringify(result)).toMatchObject({ confirmed: true })
    // The last item of the file's menu, and of the folder's, is Properties.
    const { expect: opened } = await act({ do: "key", keys: "up enter", expect: patient({ until: "dialog_appears" }) })
    const [{ title }] = opened.match.dialogs
    await act({ do: "close", title })
    expect(title).toContain(name)
  }
})

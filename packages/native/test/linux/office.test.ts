import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { procFile } from "../../../../scripts/lib/processes.mjs"
import { aButton, appears, gone, Room } from "./Room.js"

const room = new Room()

const open = async (name: string, content: string, ...flags: Array<string>) => {
  const file = join(room.desktop.home, name)
  writeFileSync(file, content)
  room.desktop.spawn("libreoffice", ["--norestore", "--nologo", ...flags, file])
  const { match } = await room.matches({ until: "window_appears", app: "libreoffice", title_contains: name })
  return match.windows[0].target
}

const megabytes = (pid: number) => Number(/VmRSS:\s+(\d+)/.exec(procFile(pid, "status"))?.[1]) / 1024

it("Calc's endless sheet gives the cells in view, hides nothing else, and does not swell", async () => {
  const sheet = await open("stock.csv", "Apples,12\nPears,7\n", "--infilter=Text - txt - csv (StarCalc):44,34,76")
  await room.matches({ ...sheet, ...appears({ role: "cell", title: "B2", value: "7" }) })
  await room.matches({ ...sheet, until: "text_equals", element: { role: "cell", title: "B2" }, text: "7" })
  const before = megabytes(sheet.pid)
  for (let look = 0; look < 3; look++) {
    await room.matches({ ...sheet, until: "text_contains", text: "Sheet 1 of 1" })
    await room.matches({ ...sheet, ...gone(aButton("Absent")) })
  }
  await room.timesOut({ ...sheet, ...gone({ role: "cell", value: "Plums" }) }, ["virtualized"])
  await room.matches({ ...sheet, until: "settled" })
  expect(megabytes(sheet.pid) - before).toBeLessThan(100)
})

it("Writer proves that text is absent from a short document", async () => {
  const letter = await open("letter.txt", "Dear Ada,\nThe engine works.\n")
  await room.matches({ ...letter, until: "text_contains", text: "The engine works." })
  await room.matches({ ...letter, until: "text_gone", text: "Dear Grace" })
})

it("Writer does not take a paragraph that is out of view for gone", async () => {
  const report = await open("report.txt", Array.from({ length: 300 }, (_, line) => `Finding ${line}.`).join("\n"))
  await room.matches({ ...report, until: "text_contains", text: "Finding 3." })
  await room.timesOut({ ...report, until: "text_gone", text: "Finding 299." }, ["virtualized"])
})

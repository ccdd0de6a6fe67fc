import { readFileSync } from "node:fs"
import { join } from "node:path"
import { decode } from "fast-png"
import { expect, it } from "vitest"
import * as PngDecoder from "../../packages/native/src/pictures/PngDecoder.js"
import * as PngEncoder from "../../packages/native/src/pictures/PngEncoder.js"
import { deskwait } from "../e2e/Product.js"
import { fromCompositor } from "./compositors.js"
import { aMenuItem, Desk } from "./Desk.js"
import { everywhere } from "./everywhere.js"

const desk = new Desk({ display: "sway" })

everywhere(desk)
fromCompositor(desk, (pid) => desk.desktop.run("swaymsg", [`[pid=${pid}] move scratchpad`], { debian13: true }))

it("a whole job in Mousepad, whose file dialog the portal shows", async () => {
  const app = "org.xfce.mousepad"
  desk.start("mousepad", [], { GTK_USE_PORTAL: "1" })
  await desk.saveAs(app, {
    choose: () => desk.click({ app }, aMenuItem("Save As..."), { app, until: "dialog_appears" }),
    nameField: { role: "text_field", title: "Name" },
    closer: aMenuItem("Close Window"),
  })
})

it.each([1, 2, 3, 4, 5])("a box is cut rightly from a PNG that ImageMagick wrote with filter %i", async (filter) => {
  const file = join(desk.desktop.home, "rose.png")
  await desk.desktop.run("convert", ["rose:", "-quality", `9${filter}`, `png32:${file}`])
  const png = readFileSync(file)
  const { channels, data, height, width } = decode(png)
  const part = await PngDecoder.decode(png, { width, height, channels }, { x: 0, y: 9, width, height: 20 })
  const cut = decode(await PngEncoder.encode(part))
  expect([...cut.data]).toEqual([...data.slice(4 * width * 9, 4 * width * 29)].filter((_, at) => at % 4 < 3))
})

it("grim takes a picture of just the window, and without it the note says what to do", async () => {
  const app = await desk.openSwatch()
  expect((await desk.ask("desktop_inspect", app)).note).toContain("install grim")
  const PATH = desk.pathWith("grim")
  await desk.expectPictureOf(app, desk.newcomer({ PATH, SWAYSOCK: undefined }))
  expect(await deskwait({ ...desk.desktop.env, PATH }, "doctor --grant")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("needs no consent"),
  })
})

import { expect, it } from "vitest"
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

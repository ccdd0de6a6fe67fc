import { beforeAll, expect, it } from "vitest"
import { layer } from "../../packages/native/src/linux/index.js"
import { Desk } from "../desktops/Desk.js"
import { asking } from "../support/ask.js"
import { act, anyText, failureOf, keys, pointer, usingReceivers, windows } from "./everywhere.js"
import { Receiver } from "./Receiver.js"

const desk = new Desk({ display: "sway" })

beforeAll(async () => {
  desk.desktop.env.PATH = desk.pathWith("wtype")
  await desk.asker.dispose()
  desk.asker = asking(layer({ env: desk.desktop.env }))
})

const apps = usingReceivers(desk)
const order = ({ target }: Receiver, command: string) =>
  desk.desktop.run("swaymsg", [`[pid=${target.pid}] ${command}`], { debian13: true }).then(() => {})

keys(desk, apps, () => order(apps.current, "focus"))
pointer(desk, apps)

it("without wtype, the error names it", async () => {
  const typing = desk.newcomer({ PATH: "/nowhere" }).ask("desktop_act", { do: "key", ...apps.old.target, text: "x" })
  expect(await failureOf(typing)).toContain("need the program wtype")
})

it("an XWayland window takes keys and clicks too", async () => {
  const app = await Receiver.start(desk, 3, "X", { GDK_BACKEND: "x11" })
  await act(desk, "focus", apps.old)
  await act(desk, "key", app, { text: anyText })
  await desk.ask("desktop_click", { ...app.target, element: { role: "button", title: "Pad" }, button: "right" })
  expect([app.text, app.got("press").length]).toEqual([anyText, 1])
  expect(await act(desk, "close", app)).toMatchObject({ confirmed: true })
})

windows(desk, apps, () => order(apps.old, "move scratchpad"))

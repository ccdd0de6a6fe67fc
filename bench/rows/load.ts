import type { Server } from "../../test/load/server.js"
import type { Widget } from "../../test/support/Stage.js"
import { atMost, type Figure, under } from "../Figure.js"
import { matched } from "../matched.js"
import { residentMb } from "../memory.js"
import { type Rig, type Row, timed } from "../Rig.js"
import { smallWindow } from "../windows.js"

const timeoutMs = 5_000
const mostLateMs = 2_000

/** Runs waits that never hold side by side. Gives how late the last one ended, and how many could not tell. */
const together = async (server: Server, count: number, request: (index: number) => object) => {
  let unknown = 0
  const wait = async (index: number) => {
    const result = await server.ask("desktop_wait", { ...request(index), timeout_ms: timeoutMs })
    if (result.status !== "timed_out") throw new Error(`A wait that can't hold gave ${JSON.stringify(result)}`)
    if (result.gaps.length > 0) unknown++
  }
  const took = await timed(() => Promise.all(Array.from({ length: count }, (_, index) => wait(index))))
  return { lateMs: took - timeoutMs, unknown, peakMb: residentMb(server.pid, "VmHWM") }
}

type Outcome = Awaited<ReturnType<typeof together>>

const figuresOf = (work: string, outcomes: ReadonlyArray<Outcome>): Array<Figure> => [
  {
    work: `${work}: the last is late by`,
    unit: "ms",
    results: { deskwait: outcomes.map(({ lateMs }) => lateMs) },
    floor: [0, "on time"],
    targets: [atMost(mostLateMs)],
  },
  {
    work: "Those that could not tell",
    unit: "",
    results: { deskwait: outcomes.map(({ unknown }) => unknown) },
    floor: [0, "none"],
    targets: [atMost(0)],
  },
  {
    work: "The server's peak memory meanwhile",
    unit: "MB",
    results: { deskwait: outcomes.map(({ peakMb }) => peakMb) },
    floor: [0, "none"],
    targets: [under(250)],
  },
]

const button = (label: string): Widget => ({ id: label, kind: "button", label })

/** Each sample has a server of its own, which has yet to learn which frame is which window. */
const manyWindows = (rig: Rig) =>
  rig.withApp(
    "gtk3",
    smallWindow,
    async (app): Promise<Array<Figure>> => {
      const { pid } = app
      for (let number = 1; number < 300; number++)
        await app.open({ id: `window${number}`, title: `Note ${number}`, widgets: [button(`Save ${number}`)] })
      await rig.quiet(app)
      const absent = (index: number) => ({ pid, element: { role: "button", title: `Absent ${index}` } })
      const one = await rig.samples(5, () =>
        rig.withServer((server) => timed(() => matched(server, { ...absent(0), until: "element_gone" }))),
      )
      const many = await rig.samples(5, () =>
        rig.withServer((server) => together(server, 256, (index) => ({ ...absent(index), until: "element_appears" }))),
      )
      return [
        {
          work: "Prove absence in 300 windows, on a first look",
          unit: "ms",
          results: { deskwait: one },
          floor: [0, "at once"],
          targets: [atMost(mostLateMs)],
        },
        ...figuresOf("256 waits on those windows", many),
      ]
    },
    [],
  )

const longText = (rig: Rig) => {
  const value = "Příliš žluťoučký kůň úpěl ďábelské ódy.\n".repeat(32_700)
  const window = { ...smallWindow, widgets: [{ id: "text", kind: "area", value } as const, button("Save")] }
  return rig.withApp(
    "gtk3",
    window,
    async ({ pid }) => {
      const seek = (index: number) => ({ pid, until: "text_contains", text: `Chybějící ${index}` })
      const outcomes = await rig.samples(5, () => rig.withServer((server) => together(server, 32, seek)))
      return figuresOf("32 waits on 1.8 MB of accented text", outcomes)
    },
    [],
  )
}

export const load: Row = async (rig) => [...(await manyWindows(rig)), ...(await longText(rig))]

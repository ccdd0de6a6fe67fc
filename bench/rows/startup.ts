import { execFile } from "node:child_process"
import { createRequire } from "node:module"
import { promisify } from "node:util"
import { bin } from "../../test/load/server.js"
import { type Figure, median, under } from "../Figure.js"
import { matched } from "../matched.js"
import { type Row, timed } from "../Rig.js"
import { smallWindow } from "../windows.js"

const xa11y = createRequire(import.meta.url).resolve("@crowecawcaw/xa11y")

export const startup: Row = async (rig) => {
  return rig.withApp("gtk3", smallWindow, async ({ name }): Promise<Array<Figure>> => {
    // Not through the desktop, whose way of starting a program would add to the floor.
    const node = (...args: Array<string>) =>
      timed(() => promisify(execFile)(process.execPath, args, { env: rig.desktop.env }))
    const cli = () => node(bin, "wait", "app_running", "--app", name)
    const peer = `require(${JSON.stringify(xa11y)}).App.byName(${JSON.stringify(name)})`
    await cli()
    const runs = await rig.samples(21, async () => ({
      bare: await node("-e", "0"),
      deskwait: await cli(),
      xa11y: await node("-e", peer),
    }))
    const bare = median(runs.map((run) => run.bare))

    const warm = await rig.withServer(async (server) => {
      const ask = () => matched(server, { until: "app_running", app: name })
      for (let warmUp = 0; warmUp < 20; warmUp++) await ask()
      return rig.samples(101, async () => ({ ping: await timed(server.ping), wait: await timed(ask) }))
    })
    return [
      {
        work: "From the command line",
        unit: "ms",
        results: { deskwait: runs.map((run) => run.deskwait), xa11y: runs.map((run) => run.xa11y) },
        floor: [bare, "`node -e 0`"],
        targets: [under(3 * bare, "3 times the floor")],
      },
      {
        work: "Through a warm MCP server",
        unit: "ms",
        results: { deskwait: warm.map(({ wait }) => wait) },
        floor: [median(warm.map(({ ping }) => ping)), "a ping"],
        targets: [under(10)],
      },
    ]
  })
}

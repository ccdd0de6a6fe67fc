import { fileURLToPath } from "node:url"
import { parseArgs } from "node:util"
import { startPrivateDesktop } from "../scripts/lib/private-desktop.mjs"
import { now } from "../test/support/clock.js"
import { publish } from "./publish.js"
import { Rig, type Row } from "./Rig.js"
import { machine, measureSteal, type Section, table, tally } from "./report.js"
import { cpu } from "./rows/cpu.js"
import { announced, silent } from "./rows/latency.js"
import { load } from "./rows/load.js"
import { page } from "./rows/page.js"
import { scale } from "./rows/scale.js"
import { settling } from "./rows/settling.js"
import { sharing } from "./rows/sharing.js"
import { since } from "./rows/since.js"
import { soak } from "./rows/soak.js"
import { startup } from "./rows/startup.js"

const rows: Record<string, readonly [heading: string, row: Row]> = {
  announced: ["Change to result, where the toolkit announces it", announced],
  silent: ["Change to result, where the toolkit is silent", silent],
  cpu: ["CPU over a still 10 s wait", cpu],
  page: ["A long page in Chromium", page],
  since: ["`since`, after one change in a page of 5,000 elements", since],
  sharing: ["Many waits on one window", sharing],
  scale: ["Ten times the elements", scale],
  load: ["Many windows, and much text", load],
  startup: ["`app_running` that is already true", startup],
  settling: ["Settling at 300 ms", settling],
  soak: ["A server after the soak", soak],
}

const refuse = (why: string): never => {
  console.error(`${why}\nUsage: npm run bench -- [--quick] [--repeat N] [--write] [--only ROW]...`)
  console.error(`Rows: ${Object.keys(rows).join(", ")}`)
  process.exit(2)
}

const parse = () => {
  try {
    return parseArgs({
      options: {
        quick: { type: "boolean", default: false },
        write: { type: "boolean", default: false },
        repeat: { type: "string", default: "1" },
        only: { type: "string", multiple: true },
      },
    }).values
  } catch (error) {
    return refuse((error as Error).message)
  }
}

const { quick, write, repeat, only } = parse()
for (const name of only ?? []) if (!Object.hasOwn(rows, name)) refuse(`There is no row "${name}".`)
if (!/^[1-9]\d*$/.test(repeat)) refuse("--repeat takes a whole number.")
if (write && (quick || only)) refuse("--write takes one full run, so it goes with neither --quick nor --only.")

const began = now()
const stolen = measureSteal()
const sections: Array<Section> = []
const desktop = await startPrivateDesktop()
try {
  const rig = await Rig.start(desktop, { isQuick: quick, repeat: Number(repeat) })
  for (const [name, [heading, row]] of Object.entries(rows)) {
    if (only && !only.includes(name)) continue
    console.error(`Measuring ${name}, ${Math.round((now() - began) / 1000)} s in`)
    const section = { heading, figures: await row(rig) }
    sections.push(section)
    console.log(`${table(section)}\n`)
  }
} finally {
  await desktop.stop()
}

const command = ["npm run bench", ...(repeat === "1" ? [] : [`-- --repeat ${repeat}`])].join(" ")
const minutes = Math.ceil((now() - began) / 60_000)
const provenance = `Measured by \`${command}\` in ${minutes} min, on ${machine()}. ${stolen()}`
console.log(
  quick ? "A quick run takes one sample of each, so it judges no target." : `${provenance} ${tally(sections)}`,
)
if (write) publish(fileURLToPath(new URL("../docs", import.meta.url)), provenance, sections)

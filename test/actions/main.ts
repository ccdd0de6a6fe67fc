import { parseArgs } from "node:util"
import { startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import { runActions } from "./actions.js"
import { type Toolkit, toolkits } from "./LoggingApp.js"

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    actions: { type: "string", default: "2000" },
    seed: { type: "string", default: "1" },
    verbose: { type: "boolean", default: false },
  },
})
const chosen = positionals.length > 0 ? (positionals as Array<Toolkit>) : toolkits
const seed = Number(values.seed)
const actions = Math.ceil(Number(values.actions) / chosen.length)
if (!(actions > 0 && Number.isInteger(seed) && chosen.every((name) => toolkits.includes(name)))) {
  console.error(`Usage: npm run churn:actions -- [--actions N] [--seed N] [--verbose] [${toolkits.join(" | ")}]...`)
  process.exit(2)
}

const headings = [
  "Toolkit ",
  "Actions",
  "Done",
  "Unconfirmed",
  "Refused",
  "Failed partway",
  "Faults",
  "Last round trip",
  "Published late",
  "Seconds",
]
const printRow = (cells: ReadonlyArray<unknown>) =>
  console.log(`| ${cells.map((cell, index) => String(cell).padEnd(headings[index]?.length ?? 0)).join(" | ")} |`)

console.log(`Seed ${seed}\n`)
printRow(headings)
printRow(headings.map((heading) => "-".repeat(heading.length)))

const remarks: Array<string> = []
const desktop = await startPrivateDesktop()
try {
  for (const toolkit of chosen) {
    const began = performance.now()
    const { attempts, count, faults, lastRoundTrip, publishedLate } = await runActions(desktop, toolkit, {
      seed,
      actions,
    })
    const reports = (["done", "unconfirmed", "refused", "failed"] as const).map(count)
    const findings = [faults, lastRoundTrip, publishedLate]
    const seconds = Math.round((performance.now() - began) / 1000)
    printRow([toolkit, attempts.length, ...reports, ...findings.map(({ length }) => length), seconds])
    if (faults.length > 0) process.exitCode = 1
    const undone = values.verbose ? attempts.filter(({ report }) => report !== "done") : []
    remarks.push(
      ...undone.map(({ message, report, verb }) => `${toolkit}: ${verb} ${report}: ${message}`),
      ...findings.flat().map((finding) => `${toolkit}: ${JSON.stringify(finding)}`),
    )
  }
} finally {
  await desktop.stop()
}
console.log(["", ...remarks, process.exitCode ? "Failed" : "Passed"].join("\n"))

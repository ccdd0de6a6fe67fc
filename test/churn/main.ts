import { parseArgs } from "node:util"
import { type Toolkit, toolkits } from "../support/linux-apps.js"
import { churn } from "./churn.js"

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { verdicts: { type: "string", default: "5000" }, seed: { type: "string", default: "1" } },
})
const chosen = positionals.length > 0 ? (positionals as Array<Toolkit>) : toolkits
const seed = Number(values.seed)
const verdicts = Math.ceil(Number(values.verdicts) / chosen.length)
if (!(verdicts > 0 && Number.isInteger(seed) && chosen.every((name) => toolkits.includes(name)))) {
  console.error(`Usage: npm run churn -- [--verdicts N] [--seed N] [${toolkits.join(" | ")}]...`)
  process.exit(2)
}

const headings = [
  "Toolkit ",
  "Verdicts",
  "False matches",
  "False timeouts",
  "Overstays",
  "Worst overrun",
  "Unknown under churn",
  "Unknown when still",
]
const printRow = (cells: ReadonlyArray<unknown>) =>
  console.log(`| ${cells.map((cell, index) => String(cell).padEnd(headings[index]?.length ?? 0)).join(" | ")} |`)

console.log(`Seed ${seed}\n`)
printRow(headings)
printRow(headings.map((heading) => "-".repeat(heading.length)))

const faults: Array<string> = []
const reasons = new Map<string, number>()
for (const toolkit of chosen) {
  const report = await churn(toolkit, { seed, verdicts })
  const { falseMatches, falseTimeouts, overstays, unknownUnderChurn, unknownWhenStill, underChurn } = report
  printRow([
    toolkit,
    report.verdicts,
    falseMatches.length,
    falseTimeouts.length,
    overstays.length,
    `${Math.round(report.worstOverrunMs)} ms`,
    `${unknownUnderChurn.length} of ${underChurn}`,
    `${unknownWhenStill.length} of ${report.verdicts - underChurn}`,
  ])
  for (const verdict of [falseMatches, falseTimeouts, overstays, unknownWhenStill].flatMap((each) =>
    each.slice(0, 5),
  )) {
    faults.push(`${toolkit}: ${JSON.stringify(verdict)}`)
  }
  for (const { result } of unknownUnderChurn)
    reasons.set(result.gaps[0].reason, 1 + (reasons.get(result.gaps[0].reason) ?? 0))
}

if (reasons.size > 0) console.log(`\nUnknown under churn: ${[...reasons].map((each) => each.join(" ")).join(", ")}`)
console.log(faults.length === 0 ? "\nPassed" : `\nFailed:\n${faults.join("\n")}`)
process.exitCode = faults.length === 0 ? 0 : 1

import { parseArgs } from "node:util"
import { churn, type Setting, settings } from "./churn.js"

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { verdicts: { type: "string", default: "6000" }, seed: { type: "string", default: "1" } },
})
const chosen = positionals.length > 0 ? (positionals as Array<Setting>) : settings
const seed = Number(values.seed)
const verdicts = Math.ceil(Number(values.verdicts) / chosen.length)
if (!(verdicts > 0 && Number.isInteger(seed) && chosen.every((name) => settings.includes(name)))) {
  console.error(`Usage: npm run churn -- [--verdicts N] [--seed N] [${settings.join(" | ")}]...`)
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
for (const setting of chosen) {
  const report = await churn(setting, { seed, verdicts })
  const { falseMatches, falseTimeouts, overstays, unknownUnderChurn, unknownWhenStill, underChurn } = report
  printRow([
    setting,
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
    faults.push(`${setting}: ${JSON.stringify(verdict)}`)
  }
  for (const { result } of unknownUnderChurn)
    reasons.set(result.gaps[0].reason, 1 + (reasons.get(result.gaps[0].reason) ?? 0))
}

if (reasons.size > 0) console.log(`\nUnknown under churn: ${[...reasons].map((each) => each.join(" ")).join(", ")}`)
console.log(faults.length === 0 ? "\nPassed" : `\nFailed:\n${faults.join("\n")}`)
process.exitCode = faults.length === 0 ? 0 : 1

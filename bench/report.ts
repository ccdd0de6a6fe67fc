import { readFileSync } from "node:fs"
import { availableParallelism, cpus, totalmem } from "node:os"
import { type ContenderName, contenderNames } from "./Contender.js"
import { type Figure, isMet, median, p95, type Samples, type Target } from "./Figure.js"

export interface Section {
  readonly heading: string
  readonly figures: ReadonlyArray<Figure>
}

export const amount = (value: number, unit: Figure["unit"] = "") => {
  const digits = value < 100 && (unit === "ms" || unit === "MB") ? 1 : 0
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })
}

export const withUnit = (value: number, unit: Figure["unit"]) => `${amount(value, unit)} ${unit}`.trim()

const summary = (samples: Samples | undefined, unit: Figure["unit"]) => {
  if (samples === undefined) return ""
  const middle = withUnit(median(samples), unit)
  return samples.length === 1 ? middle : `${middle} (${amount(p95(samples), unit)}; n=${samples.length})`
}

const outcome = (figure: Figure, target: Target) => {
  const bound = `${target.isExclusive ? "<" : "≤"} ${amount(target.limit, figure.unit)}`
  return `${isMet(figure, target) ? "met" : "**missed**"}: ${bound}${target.says ? ` (${target.says})` : ""}`
}

export const contendersIn = (figures: ReadonlyArray<Figure>) =>
  (Object.keys(contenderNames) as Array<ContenderName>).filter((name) => figures.some(({ results }) => results[name]))

export const table = ({ heading, figures }: Section) => {
  const contenders = contendersIn(figures)
  const header = ["Work", ...contenders.map((name) => contenderNames[name]), "Floor", "Target"]
  const lines = figures.map((figure) => [
    figure.work,
    ...contenders.map((name) => summary(figure.results[name], figure.unit)),
    `${withUnit(figure.floor[0], figure.unit)}: ${figure.floor[1]}`,
    figure.targets.map((target) => outcome(figure, target)).join("; "),
  ])
  const rows = [header, header.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`)
  return [`### ${heading}`, "", ...rows].join("\n")
}

export const tally = (sections: ReadonlyArray<Section>) => {
  const outcomes = sections.flatMap(({ figures }) =>
    figures.flatMap((figure) => figure.targets.map((target) => isMet(figure, target))),
  )
  return `${outcomes.filter(Boolean).length} of ${outcomes.length} targets were met.`
}

export const machine = () => {
  const system = /^PRETTY_NAME="?([^"\n]*)/m.exec(readFileSync("/etc/os-release", "utf8"))?.[1] ?? "Linux"
  const peer = JSON.parse(
    readFileSync(new URL("../node_modules/@crowecawcaw/xa11y/package.json", import.meta.url), "utf8"),
  )
  const hardware = `${availableParallelism()} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GiB`
  return `${hardware}, ${system}, Node ${process.versions.node} and xa11y ${peer.version}`
}

const ticks = () => {
  const [user = 0, nice = 0, system = 0, , , irq = 0, soft = 0, stolen = 0] = readFileSync("/proc/stat", "utf8")
    .split(/\s+/)
    .slice(1)
    .map(Number)
  return { wanted: user + nice + system + irq + soft + stolen, stolen }
}

/** A virtual machine's host can withhold the CPU, which lengthens every latency. Gives a sentence on how much it did. */
export const measureSteal = () => {
  const before = ticks()
  return () => {
    const { stolen, wanted } = ticks()
    const share = Math.round((100 * (stolen - before.stolen)) / (wanted - before.wanted))
    return `The host withheld ${share}% of the CPU time that the machine asked for (steal).`
  }
}

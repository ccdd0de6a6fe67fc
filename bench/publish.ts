import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { chart } from "./chart.js"
import { type Section, table, tally } from "./report.js"

const [begin, end] = ["<!-- figures: written by `npm run bench -- --write` -->", "<!-- end of figures -->"]

/** Draws the chart, and replaces what stands between the markers in performance.md. */
export const publish = (docs: string, provenance: string, sections: ReadonlyArray<Section>) => {
  const page = join(docs, "performance.md")
  const old = readFileSync(page, "utf8")
  const [from, to] = [old.indexOf(begin), old.indexOf(end)]
  if (from < 0 || to < from) throw new Error(`${page} has lost its markers: ${begin} and ${end}`)
  const image = "![Medians of deskwait, xa11y and deskwait with hints off](images/benchmark.svg)"
  const body = [begin, `${provenance} ${tally(sections)}`, image, ...sections.map(table), ""].join("\n\n")
  mkdirSync(join(docs, "images"), { recursive: true })
  writeFileSync(join(docs, "images/benchmark.svg"), chart(sections))
  writeFileSync(page, old.slice(0, from) + body + old.slice(to))
}

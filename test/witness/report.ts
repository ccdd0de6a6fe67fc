import { readFileSync, writeFileSync } from "node:fs"
import { cpus } from "node:os"
import { type Exception, misread, painted } from "./exceptions.js"
import { percent, tally, targets, withTree } from "./targets.js"
import type { Testimony } from "./witness.js"

const table = (head: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<unknown>>) =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |\n`).join("")

const promptOf = ({ spinnersGoneAfterMs }: ReturnType<typeof tally>) =>
  spinnersGoneAfterMs.filter((ms) => ms <= targets.promptMs).length

export const byApp = (testimonies: ReadonlyArray<Testimony>) => {
  const row = (name: string, toolkit: string, group: ReadonlyArray<Testimony>) => {
    const sums = tally(group)
    const { screens, words, found, unknown, falselyGone, painted, misread, decisive, spinners } = sums
    const shares = [`${decisive} of ${screens}`, `${promptOf(sums)} of ${spinners}`]
    return [name, toolkit, words, found, unknown, falselyGone, painted, misread, ...shares]
  }
  const apps = new Map(testimonies.map(({ app, toolkit }) => [app, toolkit]))
  const of = (name: string) => testimonies.filter(({ app }) => app === name)
  const counts = ["Words", "Found", "Unknown", "Falsely gone", "Painted", "Misread"]
  return table(
    ["App", "Toolkit", ...counts, "Absence certain", "Spinner gone"],
    [...[...apps].map(([app, toolkit]) => row(app, toolkit, of(app))), row("**All**", "", testimonies)],
  )
}

export const byTarget = (testimonies: ReadonlyArray<Testimony>) => {
  const all = tally(testimonies)
  const readable = tally(withTree(testimonies))
  const share = (part: number, whole: number) => `${part} of ${whole} (${percent(part, whole)})`
  const delays = all.spinnersGoneAfterMs.toSorted((a, b) => a - b)
  const timing = delays.length > 0 ? `; median ${delays[delays.length >> 1]} ms, slowest ${delays.at(-1)} ms` : ""
  return table(
    ["Measure", "Target", "Result"],
    [
      ["Legible words that are falsely gone, and not listed", "None", share(all.falselyGone, all.words)],
      ["Listed as painted or misread", "Under 2%", share(all.painted + all.misread, all.words)],
      ["Found, in apps that publish a tree", "90% or more", share(readable.found, readable.words)],
      ["Screens on which an absent word is certainly absent", "Two thirds or more", share(all.decisive, all.screens)],
      ["Spinners gone within 2 s of their removal", "All", `${promptOf(all)} of ${all.spinners}${timing}`],
      [
        "Spinners also found by role, and not by their label alone",
        "",
        `${all.spinnerElementsSeen} of ${all.spinners}`,
      ],
      ["Words left out because their pixels changed", "", all.changed],
    ],
  )
}

const cell = (text: string) => text.replace(/ \(pid \d+\)/g, "").replace(/[|<*_`\\]/g, "\\$&")

const undecided = (testimonies: ReadonlyArray<Testimony>) =>
  table(
    ["Screen", "Reason", "The first gap's detail"],
    testimonies.flatMap(({ app, screen, doubts: [gap] }) =>
      gap ? [[`${app}/${screen}`, `\`${gap.reason}\``, cell(gap.detail)]] : [],
    ),
  )

const listed = (why: string, exceptions: ReadonlyArray<Exception>) =>
  exceptions.length === 0
    ? "None.\n"
    : table(
        ["App", "Words", why],
        exceptions.map(({ app, words, why }) => [app, words.join(", "), why]),
      )

/** Rewrites the blocks between the `generated` markers of docs/witness.md. */
export const publish = (testimonies: ReadonlyArray<Testimony>) => {
  const apps = new Set(testimonies.map(({ app }) => app)).size
  const machine = `${cpus().length} cores (${cpus()[0]?.model.trim()}) and Node ${process.versions.node}`
  const run = `${testimonies.length} screens of ${apps} apps, by \`npm run witness -- --write\` on ${machine}.`
  const blocks: Record<string, string> = {
    figures: `${run}\n\n${byTarget(testimonies)}\n${byApp(testimonies)}`,
    undecided: undecided(testimonies),
    painted: listed("Where", painted),
    misread: listed("The screen says", misread),
  }
  const page = new URL("../../docs/witness.md", import.meta.url)
  const between = /(<!-- generated: (\w+) -->\n).*?(<!-- end -->)/gs
  writeFileSync(
    page,
    readFileSync(page, "utf8").replace(between, (_, start, name, end) => start + blocks[name] + end),
  )
}

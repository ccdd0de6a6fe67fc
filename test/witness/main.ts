import { spawn } from "node:child_process"
import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { apps, type Subject, subjects, subjectsNamed } from "./apps.js"
import { folder } from "./folders.js"
import { byApp, byTarget, publish } from "./report.js"
import { faultsOf, missedShares, needlessExceptions, tally } from "./targets.js"
import { onScreen, type Testimony, witness } from "./witness.js"

const refuse = (why: string): never => {
  console.error(
    `${why}\nUsage: npm run witness -- [--write | --shell | --no-spinner] [APP | APP/SCREEN | /SCREEN | TOOLKIT]...`,
  )
  for (const { name, toolkit, screens } of apps)
    console.error(`  ${name} (${toolkit}): ${Object.keys(screens).join(" ")}`)
  process.exit(2)
}

const parse = () => {
  try {
    return parseArgs({
      allowPositionals: true,
      options: { write: { type: "boolean" }, shell: { type: "boolean" }, "no-spinner": { type: "boolean" } },
    })
  } catch (error) {
    return refuse((error as Error).message)
  }
}

const nameOf = ({ app, screen }: Subject) => `${app.name}/${screen}`

/** What apps print and publish is not to be trusted with the terminal. */
const say = (text: string) => console.log(text.replace(/[^\P{Cc}\n]/gu, " "))

/** Leaves a screen open for a shell on its desktop. The app's pid is in $APP_PID. */
const explore = (subject: Subject) =>
  onScreen(subject, async (screen) => {
    const env = { ...screen.desktop.env, APP_PID: String(await screen.pid()) }
    await once(spawn("bash", { env, stdio: "inherit" }), "exit")
  })

const judge = async (chosen: ReadonlyArray<Subject>, withSpinner: boolean) => {
  const testimonies: Array<Testimony> = []
  const failures: Array<string> = []
  for (const subject of chosen) {
    try {
      const testimony = await witness(subject, { withSpinner })
      testimonies.push(testimony)
      const { words, found } = tally([testimony])
      const unknown = testimony.words.flatMap(({ text, verdict }) => (verdict === "unknown" ? [text] : []))
      const faults = faultsOf(testimony)
      say(`${nameOf(subject)}: ${found} of ${words} found`)
      if (unknown.length > 0) say(`  unknown: ${unknown.join(" ")}`)
      for (const { reason, detail } of testimony.doubts) say(`  ${reason}: ${detail}`)
      for (const fault of faults) say(`  FAULT ${fault}`)
      failures.push(...faults.map((fault) => `${nameOf(subject)}: ${fault}`))
    } catch (error) {
      say(`${nameOf(subject)}: COULD NOT BE JUDGED: ${(error as Error).message}`)
      failures.push(`${nameOf(subject)} could not be judged`)
    }
  }
  return { testimonies, failures }
}

const { values, positionals } = parse()
for (const filter of positionals) if (subjectsNamed(filter).length === 0) refuse(`No screen is called "${filter}".`)
const isWhole = positionals.length === 0
const chosen = isWhole ? subjects : [...new Set(positionals.flatMap(subjectsNamed))]
if (values.write && process.argv.length > 3) refuse("--write records a whole run, so it takes no other argument.")
if (values.shell && chosen.length > 1) refuse("--shell opens one screen. Name it as APP/SCREEN.")

if (values.shell) await explore(chosen[0])
else {
  const { testimonies, failures } = await judge(chosen, !values["no-spinner"])
  // A share of a few screens says little, and a listed word may be needed on a screen that was not opened.
  if (isWhole) failures.push(...missedShares(testimonies), ...needlessExceptions(testimonies))
  writeFileSync(join(folder(), "report.json"), JSON.stringify({ failures, testimonies }, null, 1))
  if (values.write && testimonies.length === chosen.length) publish(testimonies)
  else if (values.write) failures.push("docs/witness.md is left as it was, since the figures would lack some screens")
  if (testimonies.length > 0) say(`\n${byApp(testimonies)}\n${byTarget(testimonies)}`)
  say(`The pictures and report.json are in ${folder()}`)
  say(failures.length === 0 ? "Passed" : `Failed:\n${failures.join("\n")}`)
  process.exitCode = failures.length === 0 ? 0 : 1
}

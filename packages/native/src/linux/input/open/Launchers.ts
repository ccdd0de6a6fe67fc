/** The installed apps' desktop files, as ways to start them. */
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { basename, delimiter, resolve } from "node:path"
import * as DesktopEntries from "../../apps/DesktopEntries.js"
import { attempt } from "../../apps/Processes.js"
import type { Env } from "../../session/Env.js"

export interface Word {
  readonly text: string
  readonly isQuoted: boolean
}

export interface Launcher {
  readonly id: string
  readonly names: ReadonlyArray<string>
  readonly words: ReadonlyArray<Word>
  /** The name of the program that it runs, leaving out any `env` in front. */
  readonly program: string
  readonly windowClass: string | undefined
  readonly folder: string | undefined
  readonly isInMenus: boolean
  readonly needsTerminal: boolean
}

const escapes: Readonly<Record<string, string>> = { s: " ", n: "\n", t: "\t", r: "\r", "\\": "\\" }

/** Splits an Exec line. The standard has only double quotes, but GLib takes single ones too, and so files have them. */
const wordsOf = (exec: string) => {
  const line = exec.replace(/\\([sntr\\])/g, (_, letter: string) => escapes[letter] ?? letter)
  return (line.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/gs) ?? []).map(
    (word): Word => ({
      text: word.replace(
        /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs,
        (_, double?: string, single?: string, escaped?: string) =>
          double?.replace(/\\(["`$\\])/g, "$1") ?? single ?? escaped ?? "",
      ),
      isQuoted: /["']/.test(word),
    }),
  )
}

const isInstalled = (program: string, { PATH = "" }: Env) =>
  PATH.split(delimiter).some((folder) => existsSync(resolve(folder, program)))

const read = (id: string, path: string, env: Env): Launcher | undefined => {
  const text = attempt(() => readFileSync(path, "utf8")) ?? ""
  const value = DesktopEntries.valuesIn(text)
  const words = wordsOf(value("Exec") ?? "")
  const program = words.find(({ text }) => basename(text) !== "env" && !/^-|=/.test(text))?.text
  const required = value("TryExec")
  if (value("Type") !== "Application" || value("Hidden") === "true" || program === undefined) return undefined
  if (required !== undefined && !isInstalled(required, env)) return undefined
  return {
    id,
    names: DesktopEntries.parse(id, text, DesktopEntries.localeOf(env)).names,
    words,
    program: basename(program),
    windowClass: value("StartupWMClass"),
    folder: value("Path"),
    isInMenus: value("NoDisplay") !== "true",
    needsTerminal: value("Terminal") === "true",
  }
}

/** Of several files with one id, the one in the earliest folder counts, even if all it says is that it is hidden. */
export const list = (env: Env) => {
  const paths = new Map<string, string>()
  for (const folder of DesktopEntries.foldersOf(env)) {
    for (const name of attempt(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? []) {
      const id = name.replace(/\.desktop$/, "").replaceAll("/", "-")
      if (name.endsWith(".desktop") && !paths.has(id)) paths.set(id, `${folder}/${name}`)
    }
  }
  return [...paths].flatMap(([id, path]) => read(id, path, env) ?? [])
}

/** What a launcher answers to, the surest kind of name first. */
const namings: ReadonlyArray<(launcher: Launcher) => ReadonlyArray<string | undefined>> = [
  ({ id }) => [id, `${id}.desktop`],
  ({ names }) => names,
  ({ id, windowClass }) => [id.split(".").at(-1), windowClass],
  ({ program, words }) => (words.slice(1).every(({ text }) => /^[-%]/.test(text)) ? [program] : []),
]

/** The launchers that a name fits best. Those that menus show win over helpers, such as an app's settings. */
export const named = (launchers: ReadonlyArray<Launcher>, name: string) => {
  const fitting = namings.map((namesOf) =>
    launchers.filter((launcher) => namesOf(launcher).some((each) => each?.toLowerCase() === name.toLowerCase())),
  )
  const best = fitting.find((some) => some.length > 0) ?? []
  return best.some(({ isInMenus }) => isInMenus) ? best.filter(({ isInMenus }) => isInMenus) : best
}

/** Those whose names hold what was asked for, for a message. */
export const resembling = (launchers: ReadonlyArray<Launcher>, name: string) =>
  launchers.filter(
    ({ id, isInMenus, names }) =>
      isInMenus && [id, ...names].some((each) => each.toLowerCase().includes(name.toLowerCase())),
  )

const fileCode = /%[fFuU]/
const interpreter =
  /^(a?sh|[bd]ash|t?csh|[fkz]sh|fish|pwsh|python|pypy|perl|ruby|node|deno|bun|lua|luajit|php|gjs|wish|tclsh|Rscript|java|mono|dotnet|wine)[\d.]*$/
const commandFlag = /^(-[cex]|--(command|execute|exec|eval|run|script))(=|$)/

/** A script or a jar, as opposed to a flag, or to a switch of Wine's such as `/unix`. */
const isProgramFile = ({ text }: Word) => /^[^-].*\/./.test(text)

/**
 * Whether a launcher can be given a file without the risk that the file is run. Inside quotes, the file's name could
 * become part of a shell's command. After a terminal's `-e` it would be the command, and after an interpreter with no
 * script it would be the script.
 */
export const takesFile = ({ words }: Launcher) => {
  const at = words.findIndex(({ text }) => fileCode.test(text.replaceAll("%%", "")))
  const word = words[at]
  if (word === undefined || (word.isQuoted && !/^%.$/.test(word.text))) return false
  if ([word, words[at - 1]].some((each) => commandFlag.test(each?.text ?? ""))) return false
  const before = words.slice(0, at)
  const runner = before.findLastIndex(({ text }) => interpreter.test(basename(text)))
  return runner < 0 || before.slice(runner + 1).some(isProgramFile)
}

/** The command line, with its field codes filled in. */
export const commandOf = ({ names, words }: Launcher, file: string | undefined) =>
  words.flatMap(({ text }) => {
    const filled = text.replace(/%(.)/g, (code, letter) => {
      if (fileCode.test(code)) return file ?? ""
      return letter === "%" ? "%" : letter === "c" ? (names[0] ?? "") : ""
    })
    return filled === "" && text !== "" ? [] : filled
  })

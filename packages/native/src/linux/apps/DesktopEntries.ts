/** The installed apps' desktop files, which give an app's id and its name in menus without asking the app. */
import { readdirSync, readFileSync } from "node:fs"
import type { Env } from "../session/Env.js"
import { attempt } from "./Processes.js"

export interface Entry {
  readonly id: string
  /** Its name as menus show it in the session's language, followed by the untranslated name. */
  readonly names: ReadonlyArray<string>
  readonly command: string
}

const listAgainMs = 10_000

const squashed = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, "")

export const foldersOf = ({ HOME, XDG_DATA_DIRS, XDG_DATA_HOME }: Env) => {
  const own = XDG_DATA_HOME || `${HOME}/.local/share`
  // An MCP server is given no XDG_DATA_DIRS, so the folders that Flatpak and Snap add to it are named here.
  const usual = `${own}/flatpak/exports/share:/var/lib/flatpak/exports/share:/usr/local/share:/usr/share:/var/lib/snapd/desktop`
  return [own, ...(XDG_DATA_DIRS || usual).split(":")].map((folder) => `${folder}/applications`)
}

export const localeOf = ({ LANG, LC_ALL, LC_MESSAGES }: Env) => LC_ALL || LC_MESSAGES || LANG || ""

/** Looks up keys in a desktop file's main group. */
export const valuesIn = (text: string) => {
  const [main = ""] = text.slice(text.indexOf("[Desktop Entry]")).split("\n[")
  return (key: string) => main.split(`\n${key}=`)[1]?.split("\n", 1)[0]?.trim() || undefined
}

export const parse = (id: string, text: string, locale: string): Entry => {
  const value = valuesIn(text)
  const [region = "", language = ""] = /^([a-z]+)(?:_[A-Z]+)?/.exec(locale) ?? []
  const names = [`Name[${region}]`, `Name[${language}]`, "Name"].flatMap((key) => value(key) ?? [])
  return { id, names: [...new Set(names)], command: value("Exec") ?? "" }
}

/** Reads only the files whose names fit an app, since reading them all would take longer than a whole wait may. */
export class DesktopEntries {
  private files: Array<{ readonly id: string; readonly path: string; readonly key: string }> = []
  private listedAt = Number.NEGATIVE_INFINITY

  constructor(private readonly env: Env) {}

  withId(id: string) {
    const path = this.list().find((file) => file.id === id)?.path
    const text = path && attempt(() => readFileSync(path, "utf8"))
    return text ? parse(id, text, localeOf(this.env)) : undefined
  }

  /**
   * The desktop files that start this program. Only those whose id ends in the program's name are read, as
   * "org.kde.kcalc" does for kcalc and "org.gnome.TextEditor" for gnome-text-editor.
   */
  starting(program: string) {
    const key = squashed(program)
    const runsIt = ({ command }: Entry) => command.split(" ", 1)[0]?.split("/").at(-1) === program
    const likely = key === "" ? [] : this.list().filter((file) => file.key.endsWith(key))
    return likely.flatMap(({ id }) => this.withId(id) ?? []).filter(runsIt)
  }

  private list() {
    if (performance.now() - this.listedAt < listAgainMs) return this.files
    this.listedAt = performance.now()
    this.files = []
    for (const folder of foldersOf(this.env)) {
      for (const name of attempt(() => readdirSync(folder)) ?? []) {
        const id = name.replace(/\.desktop$/, "")
        if (id !== name) this.files.push({ id, path: `${folder}/${name}`, key: squashed(id) })
      }
    }
    return this.files
  }
}

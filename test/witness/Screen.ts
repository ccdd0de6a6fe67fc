import type { ChildProcess, SpawnOptions } from "node:child_process"
import { setTimeout as sleep } from "node:timers/promises"
import { openInChromium, openInFirefox, startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import type { PrivateDesktop } from "../support/linux-apps.js"
import type { App } from "./apps.js"
import { furnish } from "./home.js"
import { type Word, wordsIn } from "./ocr.js"
import { Picture } from "./Picture.js"
import { preloadVariables } from "./spinner/inject.js"

/** Only a screen that never opens waits this long. */
const patienceMs = 90_000
/** A screen that never stops moving, such as a graph's, is taken as it is after this long. */
const restlessMs = 4000

/** The host's programs get no network, as those of Debian 13 have none. */
const offline = (desktop: PrivateDesktop) => ({
  ...desktop,
  spawn: (command: string, args: ReadonlyArray<string>, options: SpawnOptions) =>
    desktop.spawn(
      "unshare",
      [...(process.getuid?.() ? ["--map-current-user"] : []), "--net", command, ...args],
      options,
    ),
})

const launch = (desktop: PrivateDesktop, { command, isOnHost = false }: App): ChildProcess => {
  const [program, ...args] = command.split(" ").map((word) => word.replace("~", desktop.home))
  const stdio: SpawnOptions["stdio"] = ["ignore", "ignore", "pipe"]
  if (program === "chromium") return openInChromium(offline(desktop), args[0], { stdio })
  if (program === "firefox") return openInFirefox(offline(desktop), args[0], { stdio })
  const options = { stdio, env: preloadVariables(desktop, isOnHost) }
  return isOnHost
    ? offline(desktop).spawn(program, args, options)
    : desktop.spawn(program, args, { ...options, debian13: true })
}

/** One stock app, alone on a desktop of its own. It is driven by xdotool and watched by Tesseract, never by deskwait. */
export class Screen {
  /** The picture in which the last `see` step saw its word, and all that was read in it. */
  picture!: Picture
  words: ReadonlyArray<Word> = []
  /** The end of what the app has written to stderr. */
  printed = ""
  private landmark = ""

  private constructor(readonly desktop: PrivateDesktop) {}

  /** Starts the app, and stops it and its desktop when `use` is done. */
  static async of<A>(app: App, use: (screen: Screen) => Promise<A>) {
    const desktop = await startPrivateDesktop()
    try {
      const screen = new Screen(desktop)
      furnish(desktop.home)
      // Openbox reads its settings again on this signal.
      process.kill(desktop.pids.windowManager, "SIGUSR2")
      await screen.parkPointer()
      launch(desktop, app).stderr?.on("data", (chunk) => {
        screen.printed = (screen.printed + chunk).slice(-1500)
      })
      return await use(screen)
    } finally {
      await desktop.stop()
    }
  }

  /** The process that the window manager says is behind every window. */
  async pid() {
    const lines = (await this.desktop.run("wmctrl", ["-lp"])).trim().split("\n")
    const [pid, ...others] = new Set(lines.map((line) => Number(line.split(/\s+/)[2])))
    if (!pid || others.length > 0) throw new Error(`The windows are not those of one app:\n${lines.join("\n")}`)
    return pid
  }

  /** Carries out steps such as "key ctrl+o, see Cancel". `apps.ts` lists them. */
  async perform(steps: string) {
    for (const step of steps.split(", ")) {
      const [verb, ...rest] = step.split(" ")
      const object = rest.join(" ")
      if (verb === "see") await this.see(object)
      else if (this.words.length === 0) throw new Error(`"${step}" comes before anything was seen`)
      else if (verb === "key") await this.xdotool("key", "--delay", "150", ...rest)
      else if (verb === "type") await this.xdotool("type", "--delay", "40", object)
      else if (verb === "click") await this.click(object, "1")
      else if (verb === "right-click") await this.click(object, "3")
      else throw new Error(`There is no step "${step}"`)
    }
  }

  /** Takes a new picture, in which the word that showed this screen to be open must still be. */
  async retake() {
    this.picture = await this.stillPicture()
    this.words = await wordsIn(this.picture)
    if (!this.shows(this.landmark)) throw new Error(`"${this.landmark}" has left the screen`)
  }

  private shows(text: string) {
    return this.words.some((word) => word.text === text)
  }

  private async stillPicture() {
    const giveUpAt = Date.now() + restlessMs
    let last = await Picture.take(this.desktop)
    while (true) {
      await sleep(400)
      const next = await Picture.take(this.desktop)
      if (next.isLike(last) || Date.now() > giveUpAt) return next
      last = next
    }
  }

  private async see(text: string) {
    if (this.shows(text)) throw new Error(`"${text}" was on the screen before, so it can't show that another opened`)
    this.landmark = text
    const giveUpAt = Date.now() + Number(process.env.WITNESS_PATIENCE_MS ?? patienceMs)
    do {
      const picture = await this.stillPicture()
      if (this.picture?.isLike(picture)) continue
      this.picture = picture
      this.words = await wordsIn(picture)
      if (this.shows(text)) return
    } while (Date.now() < giveUpAt)
    const read = this.words.map((word) => word.text).join(" ")
    throw new Error(`"${text}" never showed. The screen reads: ${read}\nThe app printed: ${this.printed}`)
  }

  /** Clicks a word of the last picture, or the point "X Y" from the top left corner of the active window. */
  private async click(where: string, button: string) {
    const box = this.words.find((word) => word.text === where)?.box
    if (box) await this.xdotool("mousemove", `${box.x + (box.width >> 1)}`, `${box.y + (box.height >> 1)}`)
    else if (/^\d+ \d+$/.test(where))
      await this.xdotool("getactivewindow", "mousemove", "-w", "%1", ...where.split(" "))
    else throw new Error(`"${where}" is not on the screen, so it can't be clicked`)
    await this.xdotool("sleep", "0.1", "click", button, "sleep", "0.2")
    await this.parkPointer()
  }

  /** Out of the way, where it raises no tooltip. */
  private parkPointer() {
    return this.xdotool("mousemove", "9999", "9999")
  }

  private xdotool(...args: Array<string>) {
    return this.desktop.run("xdotool", args)
  }
}

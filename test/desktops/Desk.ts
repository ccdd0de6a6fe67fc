import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { decode } from "fast-png"
import { expect } from "vitest"
import { aButton, appears, type Json, patiently, Room } from "../../packages/native/test/linux/Room.js"
import { inDebian13 } from "../../scripts/lib/debian13.mjs"

export const textArea = { role: "text_area", any: true }
export const aMenuItem = (title: string) => ({ role: "menu_item", title })

/** The Qt variable is the one that the test desktops set, and a real GNOME or bare KWin does not. */
export const offBus = { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: undefined, GTK_A11Y: "none", NO_AT_BRIDGE: "1" }

/** A GTK 3 window of one colour, with a shadow, a title bar of its own and one button. */
const swatch = `
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
style = Gtk.CssProvider()
style.load_from_data(b"window, headerbar, button { background: #102030; border: none; border-radius: 0; box-shadow: none }")
window = Gtk.Window(title="Swatch", default_width=310, default_height=170, resizable=False)
Gtk.StyleContext.add_provider_for_screen(window.get_screen(), style, 800)
window.set_titlebar(Gtk.HeaderBar(title="Swatch"))
window.add(Gtk.Button(label="Fill"))
window.show_all()
Gtk.main()`

/** Debian 13 has the host's /tmp, and none of its other folders. */
const leaveCheckout = 'case "$PWD" in /tmp/*) ;; *) cd / ;; esac'

/** A room on GNOME, KWin or sway, with Debian 13's own apps. */
export class Desk extends Room {
  /** An app that ends with the test. */
  start(command: string, args: ReadonlyArray<string> = [], env: Record<string, string | undefined> = {}) {
    return this.own(this.desktop.spawn(command, [...args], { debian13: true, env }))
  }

  /** Starts an app, and waits for its window. */
  async open(...command: Parameters<Desk["start"]>) {
    const app = this.start(...command)
    await this.matches({ ...app, until: "window_appears" })
    return app
  }

  async windowOf(app: object): Promise<Json> {
    return (await this.ask("desktop_windows", app)).windows[0]
  }

  /** A PATH on which a program on the host finds these programs of Debian 13. */
  pathWith(...programs: ReadonlyArray<string>) {
    const folder = join(this.desktop.home, `bin-${programs.join("-")}`)
    mkdirSync(folder, { recursive: true })
    for (const program of programs) {
      const words = inDebian13(program)
        .flat()
        .map((word) => `'${word.replaceAll("'", "'\\''")}'`)
      writeFileSync(join(folder, program), `#!/bin/sh\n${leaveCheckout}\nexec ${words.join(" ")} "$@"\n`, {
        mode: 0o755,
      })
    }
    return [folder, process.env.PATH].join(delimiter)
  }

  async click(target: object, element: object, expecting?: object) {
    const request = {
      ...target,
      element,
      timeout_ms: 20_000,
      ...(expecting && { expect: { timeout_ms: 20_000, ...expecting } }),
    }
    const result = await this.ask("desktop_click", request)
    if (expecting) expect(result.expect.status, JSON.stringify(result)).toBe("matched")
    return result.expect
  }

  /** A whole job, by the app's name alone: type, Save As through the file dialog, close. */
  async saveAs(app: string, steps: { choose: () => Promise<Json>; nameField: object; closer: object }) {
    const file = join(this.desktop.home, `saved by ${app}.txt`)
    await this.matches({ app, ...appears(textArea) })
    await this.ask("desktop_type", { app, element: textArea, text: "Buy milk" })
    const [dialog] = (await steps.choose()).match.dialogs
    expect(dialog).toMatchObject({ is_modal: true })

    await this.matches({ ...dialog.target, ...appears(aButton("Save")) })
    await this.timesOut({ app, until: "dialog_gone" }, [], this.newcomer())
    await this.ask("desktop_type", { ...dialog.target, element: steps.nameField, text: `saved by ${app}.txt` })
    await this.click(dialog.target, aButton("Save"), { app, until: "dialog_gone" })
    await this.matches({ app, until: "window_appears", title_contains: `saved by ${app}` })
    await expect.poll(() => readFileSync(file, "utf8").trim(), patiently).toBe("Buy milk")
    await this.click({ app }, steps.closer, { app, until: "window_gone" })
    await this.matches({ app, until: "app_quit" })
  }

  /** Opens a window of one colour, and checks that its button's bounds fill the window below the title bar. */
  async openSwatch() {
    const app = this.start("python3", ["-c", swatch])
    const margins = async () => {
      const [{ bounds: inner }] = (await this.matches({ ...app, ...appears(aButton("Fill")) })).match.matches
      const { bounds: outer } = await this.windowOf(app)
      return (
        inner &&
        outer && [inner.x - outer.x, outer.width - inner.width, outer.y + outer.height - inner.y - inner.height]
      )
    }
    await expect.poll(margins, patiently).toEqual([0, 0, 0])
    return app
  }

  /** Checks that a picture has the swatch's size, and its colour just inside each edge. */
  async expectPictureOf(app: object, asker = this.asker) {
    const { height, width } = (await this.windowOf(app)).bounds
    const seen = async () => {
      const { image, result } = await asker.askWithImage("desktop_inspect", app)
      if (image === undefined) return result.note
      const picture = decode(image)
      const at = (x: number, y: number) => [
        ...picture.data.slice(picture.channels * (y * picture.width + x)).slice(0, 3),
      ]
      const edges = [at(2, height - 20), at(width - 3, height - 20), at(20, 2), at(20, height - 3)]
      return { width: picture.width, height: picture.height, edges }
    }
    await expect
      .poll(seen, { ...patiently, interval: 500 })
      .toEqual({ width, height, edges: Array(4).fill([0x10, 0x20, 0x30]) })
  }
}

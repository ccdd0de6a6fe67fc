import { copyFileSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { dictionary } from "./ocr.js"

const prose = `The harbour pilot boards every vessel before sunrise.
Heavy weather closed the northern channel yesterday.
Seven barges wait beside the granite lighthouse.
`

/** 300 different words in alphabetical order, so that no row of a long list repeats another. */
const names = [...dictionary]
  .filter((word) => /^[a-z]{5,7}[^s']$/.test(word))
  .filter((_, index) => index % 50 === 1)
  .slice(0, 300)

// A still screen is quicker to wait for, and gives the same picture each time, whose reading is then in the cache.
// GTK 4 keeps its animations, because its spinner is known only by its turning.
const gtkSettings = "[Settings]\ngtk-cursor-blink=false\n"

// The window manager keeps its frames, but writes no title in them and takes no keys: every word is the app's own.
const openboxSettings = `<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><titleLayout>C</titleLayout></theme><keyboard><chainQuitKey>C-g</chainQuitKey></keyboard>
</openbox_config>`

const source = (name: string) => new URL(name, import.meta.url)

const files = {
  ".config/gtk-3.0/settings.ini": `${gtkSettings}gtk-enable-animations=false\n`,
  ".config/gtk-4.0/settings.ini": gtkSettings,
  ".config/openbox/rc.xml": openboxSettings,
  ".bashrc": "PS1='$ '; cat ~/notes.txt\n",
  "notes.txt": prose,
  "draft.txt": prose.replace("northern", "southern"),
  "long.txt": `${names.join("\n")}\n`,
  "letter.rtf": `{\\rtf1 ${prose.replaceAll("\n", "\\par ")}}`,
  "table.slk": `ID;P\n${names.map((name, row) => `C;X1;Y${row + 1};K"${name}"\nC;X2;K${row}\n`).join("")}E\n`,
  "page.html": readFileSync(source("page.html"), "utf8").replace("<ol></ol>", `<ol><li>${names.join("<li>")}</ol>`),
  ...Object.fromEntries(names.map((name) => [`many/${name}`, name])),
}

/** Writes the documents that the apps open, and the few settings that make a screen repeatable. */
export const furnish = (home: string) => {
  const longAgo = new Date("2020-03-04T12:00:00Z")
  for (const [name, content] of Object.entries(files)) {
    const path = join(home, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    utimesSync(path, longAgo, longAgo)
  }
  copyFileSync(source("spinner/page.js"), join(home, "page.js"))
}

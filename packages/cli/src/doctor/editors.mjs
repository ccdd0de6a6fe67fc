// The editors that `doctor --live` and `npm start` drive. It is JavaScript because `npm start` runs it unbuilt.
import { existsSync } from "node:fs"
import { delimiter, join } from "node:path"

/**
 * How to start and drive a plain editor. It runs as a separate instance, in English, with none of the user's documents.
 *
 * @typedef {object} Editor
 * @property {string} app What `app` finds it by. On Linux, its program too.
 * @property {(file: string) => ReadonlyArray<string>} command
 * @property {(folder: string) => Record<string, string>} env Keeps its settings and recent files in the scratch folder.
 * @property {{ role: string, title: string }} closer The element that closes its window.
 * @property {{ role: string, title: string }} [menuButton] Its menu has no items until this is pressed.
 * @property {true} [isLaunchedByProxy] The process that the command starts is not the editor itself.
 * @property {true} [outlivesWindows]
 * @property {true} [triesKeys] Real keys need no further consent on its system, so `doctor --live` tries them too.
 */

/**
 * The settings are not put beside the document. GTK watches their folder, and Mousepad would then hear late of a save
 * in its first half second, and take it for another program's change.
 *
 * @param {string} folder
 */
const isolatedIn = (folder) => ({
  XDG_CONFIG_HOME: join(folder, "config"),
  XDG_DATA_HOME: join(folder, "data"),
  XDG_STATE_HOME: join(folder, "state"),
  GSETTINGS_BACKEND: "memory",
  LANGUAGE: "en",
})

/** @type {Editor} */
const mousepad = {
  app: "mousepad",
  command: (file) => ["mousepad", "--disable-server", file],
  env: isolatedIn,
  closer: { role: "menu_item", title: "Close Window" },
}

/** @type {Editor} */
const textEditor = {
  app: "gnome-text-editor",
  command: (file) => ["gnome-text-editor", "--standalone", file],
  env: isolatedIn,
  closer: { role: "button", title: "Close" },
  menuButton: { role: "toggle_button", title: "Main Menu" },
}

/** @type {Editor} */
const kwrite = {
  app: "kwrite",
  command: (file) => ["kwrite", file],
  env: (folder) => ({ ...isolatedIn(folder), QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1" }),
  closer: { role: "menu_item", title: "Quit" },
}

/** @type {Editor} */
export const textEdit = {
  app: "com.apple.TextEdit",
  // -n starts another instance, and ApplePersistenceIgnoreState keeps it from restoring the user's windows. `open -F`
  // would do that too, but it discards the saved windows.
  command: (file) => [
    ...["open", "-n", "-a", "TextEdit", file],
    ...["--args", "-ApplePersistenceIgnoreState", "YES", "-AppleLanguages", "(en)"],
  ],
  env: () => ({}),
  closer: { role: "menu_item", title: "Close" },
  isLaunchedByProxy: true,
  outlivesWindows: true,
  triesKeys: true,
}

/**
 * The desktop's own editor if it is installed, or else any that is. With none it is Mousepad, which is the smallest.
 *
 * @param {Readonly<Record<string, string | undefined>>} env
 */
export const editorFor = ({ PATH = "", XDG_CURRENT_DESKTOP = "" }) => {
  if (process.platform === "darwin") return textEdit
  const own = XDG_CURRENT_DESKTOP.includes("KDE") ? [kwrite] : XDG_CURRENT_DESKTOP.includes("GNOME") ? [textEditor] : []
  const isInstalled = (/** @type {Editor} */ { app }) =>
    PATH.split(delimiter).some((folder) => existsSync(join(folder, app)))
  return [...own, mousepad, textEditor, kwrite].find(isInstalled) ?? mousepad
}

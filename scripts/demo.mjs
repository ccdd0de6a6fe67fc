// What `npm start` shows: the CLI waiting on a real editor, which is given a scratch document and nothing else.
import { spawnSync } from "node:child_process"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { editorFor } from "../packages/cli/src/doctor/editors.mjs"
import { root } from "./lib/commands.mjs"

const bin = join(root, "packages/cli/bin/deskwait.cjs")
const folder = mkdtempSync(join(tmpdir(), "deskwait-demo-"))
const name = `notes-${process.pid}`
const file = `${name}.txt`

const editor = editorFor(process.env)
const env = { ...process.env, ...editor.env(folder) }

const deskwait = (args, stdio) => spawnSync(process.execPath, [bin, ...args], { cwd: folder, env, stdio })

const ask = (...args) => JSON.parse(String(deskwait([...args, "--json"], "pipe").stdout) || "{}")

const paint = (code, text) => (process.stdout.isTTY && !process.env.NO_COLOR ? `\x1b[${code}m${text}\x1b[0m` : text)

const quoted = (word) => (/^[\w.-]+$/.test(word) ? word : `'${word}'`)

/** Shows a command as it would be typed, and runs it. */
const show = (remark, args, expectedCode = 0) => {
  console.log(`${paint(2, `# ${remark}`)}\n${paint(1, `$ deskwait ${args.map(quoted).join(" ")}`)}`)
  const { status, signal } = deskwait(args, "inherit")
  console.log()
  if (signal !== null) process.exit(130)
  if (status === expectedCode) return
  console.error("The demonstration stopped there. To check this desktop, run: npm start doctor")
  process.exit(1)
}

const earlier = (ask("apps").apps ?? []).map(({ pid }) => pid)

/** The process that shows the scratch document, unless it is one that was running already. */
const ownEditor = () =>
  ask("windows", "--app", editor.app, "--title-contains", name).windows?.find(({ pid }) => !earlier.includes(pid))?.pid

// The editor's pid. It is undefined until the editor has been found, and null once it has been ended.
let pid
process.on("exit", () => {
  try {
    if (pid !== null) process.kill(pid ?? ownEditor(), "SIGKILL")
  } catch {
    // It never started, or has ended by itself.
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
})
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130))

writeFileSync(join(folder, file), "")
const opening = ["--app", editor.app, "--title-contains", name, "--timeout", "30s", "--", ...editor.command(file)]
show("Start an editor, and return the moment its window is there.", ["wait", "window_appears", ...opening])

pid = ownEditor()
if (pid === undefined) {
  console.error(`The document opened in a ${editor.app} that was already running. Quit it, and try again.`)
  process.exit(1)
}
const app = ["--pid", String(pid)]
const expecting = (until) => ["--expect", JSON.stringify({ until, timeout_ms: 30_000 })]
const textArea = ["--role", "text_area", "--any"]
const menuItem = (label) => ["--role", "menu_item", "--label", label]

show("Type into it.", ["type", ...app, ...textArea, "--text", "Buy milk"])
show("The text is there already, so this is one look.", [
  "wait",
  "text_contains",
  ...app,
  ...textArea,
  "--text",
  "milk",
])
if (editor.menuButton)
  show("Open its menu.", ["click", ...app, "--role", editor.menuButton.role, "--label", editor.menuButton.title])
show("Click, with the wait armed first.", ["click", ...app, ...menuItem("Save As..."), ...expecting("dialog_appears")])
const [{ window_id }] = ask("dialog", ...app).dialogs
const inDialog = [...app, "--window", String(window_id)]
ask("wait", "element_appears", ...inDialog, "--role", "text_field", "--any")
const [dialog] = ask("dialog", ...inDialog).dialogs
// GNOME's file dialog has only its window's Close button.
const cancel = dialog.buttons.some(({ title }) => title === "Cancel") ? "Cancel" : "Close"
const button = (label) => [...inDialog, "--role", "button", "--label", label]
show(
  "A timeout says what it saw instead, and exits with 1.",
  ["wait", "element_appears", ...button(cancel.toLowerCase()), "--timeout", "2s"],
  1,
)
show("Now spelt right.", ["click", ...button(cancel), ...expecting("dialog_gone")])

process.kill(pid, "SIGSTOP")
show(
  "The editor is now frozen. That is not gone but unknown: exit 3.",
  ["wait", "element_gone", ...app, ...textArea, "--timeout", "1s"],
  3,
)
show("End it, and wait until it has gone.", ["wait", "app_quit", ...app, "--", "kill", "-9", String(pid)])
pid = null

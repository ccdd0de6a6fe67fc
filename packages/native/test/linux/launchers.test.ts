/** What `open` may start for a caller who chooses both `app` and `file`, as an MCP client does. */
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { afterEach, beforeEach, expect, it, vi } from "vitest"
import { open } from "../../src/linux/input/open/Open.js"
import { Deadline } from "../../src/linux/io/Deadline.js"

let home = ""
const at = (name: string) => join(home, name)

/** Every program is this stand-in, which only writes down its arguments. */
const programs = ["viewer", "python3", "pypy3", "java", "wine", "nice", "xterm", "sh", "flatpak"]

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "deskwait-launchers-"))
  mkdirSync(at("applications"))
  for (const name of programs)
    writeFileSync(at(name), `#!/bin/sh\nprintf '%s\\n' "$@" > ${at("ran")}\n`, { mode: 0o755 })
  writeFileSync(at("notes.txt"), "Notes")
})
afterEach(() => rmSync(home, { recursive: true }))

const install = (exec: string, more = "") =>
  writeFileSync(at("applications/app.desktop"), `[Desktop Entry]\nType=Application\nName=App\nExec=${exec}\n${more}`)

const opening = (app: string, file?: string) =>
  open(
    { _tag: "Open", app, file },
    {
      env: { HOME: home, PATH: home, XDG_DATA_HOME: home, XDG_DATA_DIRS: home },
      outputFor: () => "ignore",
      deadline: new Deadline(30_000, new AbortController().signal),
    },
  )

const argumentsGiven = () => vi.waitFor(() => readFileSync(at("ran"), "utf8").trimEnd().split("\n"), 30_000)

it.each(["viewer", "viewer --help", "sh -c viewer"])("%j is not an app, though it is a command", async (app) => {
  expect(await opening(app)).toMatch(/^no installed app is called .* nothing was started$/)
})

it.each(["--help", "a; viewer $(viewer) `viewer` %f.txt"])("the file %j arrives as one absolute path", async (name) => {
  install("viewer --new-window %U")
  writeFileSync(at(name), "")
  expect(await opening("App", at(name))).toHaveProperty("started")
  expect(await argumentsGiven()).toEqual(["--new-window", at(name)])
})

it.each([
  "python3 /usr/share/app/main.py %f",
  "nice python3 /usr/share/app/main.py %f",
  "java -jar /usr/share/app/app.jar %f",
  "flatpak run --command=viewer --file-forwarding org.example.App @@ %f @@",
])("%j is given the file, which stays data", async (exec) => {
  install(exec)
  await opening("app", at("notes.txt"))
  expect(await argumentsGiven()).toContain(at("notes.txt"))
})

it.each([
  "viewer",
  'sh -c "viewer %f"',
  "python3 %f",
  "pypy3 -i %f",
  "java -jar %f",
  "java -Dlog=/tmp/log -jar %f",
  "nice python3 %f",
  "wine start /unix %f",
  "xterm -e %f",
  "viewer --command=%f",
])("%j is given no file, since it takes none or would run it", async (exec) => {
  install(exec)
  expect(await opening("app", at("notes.txt"))).toMatch(/can't be given a file.* nothing was started$/)
})

it("a helper that no menu shows is given no file of the caller's choice", async () => {
  install("viewer %f", "NoDisplay=true")
  expect(await opening("app", at("notes.txt"))).toMatch(/in no menu.* nothing was started$/)
})

it("a program or a launcher is not opened, under another name either", async () => {
  install("viewer %f")
  symlinkSync(at("applications/app.desktop"), at("link.txt"))
  chmodSync(at("notes.txt"), 0o755)
  for (const file of ["applications/app.desktop", "link.txt", "notes.txt"])
    expect(await opening("app", at(file))).toMatch(/opening could run it, so nothing was started$/)
})

/** The folder, the variables and the processes of a desktop that shares nothing with the user's. */
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, mkdtempSync } from "node:fs"
import { createRequire } from "node:module"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import * as Mark from "./Mark.js"

export const startLimitMs = 60_000

/** Resolves with the first match of `pattern` in what a starting server prints. */
const announcement = (name: string, child: ChildProcess, pattern: RegExp) =>
  new Promise<RegExpExecArray>((resolve, reject) => {
    let printed = ""
    const fail = (why: string) => reject(new Error(`${name} ${why}\n${printed}`.trim()))
    const timer = setTimeout(fail, startLimitMs, "did not start in time").unref()
    const outputs = [child.stdout, child.stderr]
    const read = (chunk: Buffer) => {
      printed += chunk
      const match = pattern.exec(printed)
      if (match === null) return
      clearTimeout(timer)
      // The streams go on flowing, so that the server is never held up by a full pipe.
      for (const output of outputs) output?.off("data", read)
      resolve(match)
    }
    for (const output of outputs) output?.on("data", read)
    child.on("error", (error) => fail(`could not be run: ${error.message}`))
    child.on("close", (code) => fail(`ended with code ${code}`))
  })

export class PrivateDesktop {
  readonly folder = mkdtempSync(join(tmpdir(), "deskwait-"))
  /** The environment that the desktop's programs start with. Each server adds the variables that clients find it by. */
  readonly env: NodeJS.ProcessEnv = { XDG_RUNTIME_DIR: this.makeFolder("run") }
  /** The pids of the desktop's servers, by job, such as "xServer". */
  readonly pids: Record<string, number | undefined> = {}
  private readonly mark = Mark.make()
  private readonly keeper
  private readonly removed

  /** At the end, its programs are asked to quit, and are killed after `graceMs`. */
  constructor({ graceMs }: { readonly graceMs: number }) {
    const script = join(createRequire(import.meta.url).resolve("deskwait/package.json"), "../dist/bin/keeper.mjs")
    const command = [process.execPath, script, this.folder, this.mark, String(graceMs)]
    this.keeper = spawn(...Mark.applied(Mark.none, command), {
      detached: true,
      stdio: ["pipe", "ignore", "inherit"],
      env: {},
    })
    this.removed = once(this.keeper, "exit")
  }

  makeFolder(name: string) {
    const path = join(this.folder, name)
    mkdirSync(path, { mode: 0o700 })
    return path
  }

  /** Has a file removed when the desktop ends. This is for a file that has to be outside the desktop's folder. */
  removeAtEnd(file: string) {
    this.keeper.stdin.write(`${file}\n`)
  }

  /** Starts a program that ends with the desktop. `env` adds variables, or with `undefined` removes them. */
  spawn(command: ReadonlyArray<string>, options: SpawnOptions = {}) {
    if (this.keeper.stdin.writableEnded) throw new Error(`Cannot start ${command[0]}: the desktop has stopped`)
    return spawn(...Mark.applied(this.mark, command), {
      stdio: "ignore",
      // A process group of its own keeps Ctrl-C from ending a server while a program that is cleaning up still needs
      // it.
      detached: true,
      ...options,
      env: { ...this.env, ...options.env },
    })
  }

  /** Runs a program to its end and gives its output. Rejects if it fails. */
  async run(command: ReadonlyArray<string>, options: SpawnOptions = {}) {
    const child = this.spawn(command, { ...options, stdio: ["ignore", "pipe", "pipe"] })
    const [stdout, stderr, [code]] = await Promise.all([
      child.stdout ? text(child.stdout) : "",
      child.stderr ? text(child.stderr) : "",
      once(child, "close"),
    ])
    if (code !== 0) throw new Error(`${command.join(" ")} ended with code ${code}\n${stderr}`)
    return stdout
  }

  /** Starts a server, and waits until it prints that it is ready. */
  startServer(job: string, command: ReadonlyArray<string>, ready: RegExp) {
    const child = this.spawn(command, { cwd: this.folder, stdio: ["ignore", "pipe", "pipe"] })
    this.pids[job] = child.pid
    return announcement(command[0] ?? job, child, ready)
  }

  /** Resolves once every process and file is gone. It may be called twice. */
  async stop() {
    this.keeper.stdin.end()
    await this.removed
  }
}

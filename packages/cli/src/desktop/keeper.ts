/**
 * A process of its own, which removes one private desktop when its stdin ends. That happens however the desktop's
 * owner ends, even by SIGKILL. Until then, each line that it reads names a file that the desktop made elsewhere.
 */
import { rmSync, statSync } from "node:fs"
import { createInterface } from "node:readline"
import { setTimeout as sleep } from "node:timers/promises"
import * as Mark from "./Mark.js"

const [folder = "", mark = "", graceMs = "0"] = process.argv.slice(2)

const killWithinMs = 5_000

/**
 * Tells a file from a later one with the same path. Once an X server has gone, another program may make a new socket
 * for the same display, which must not be removed.
 */
const identityOf = (path: string) => {
  const stat = statSync(path, { throwIfNoEntry: false })
  return stat && `${stat.ino} ${stat.birthtimeMs}`
}

const send = (pid: number, signal: NodeJS.Signals) => {
  try {
    process.kill(pid, signal)
  } catch {
    // It has just ended, or has become another user's.
  }
}

/** Signals each process once, those that are born meanwhile too, until all have ended or the time is up. */
const end = async (signal: NodeJS.Signals, withinMs: number) => {
  const signalled = new Set<number>()
  for (const giveUpAt = performance.now() + withinMs; performance.now() < giveUpAt; await sleep(10)) {
    const left = Mark.bearers(mark)
    if (left.length === 0) return
    for (const pid of left.filter((each) => !signalled.has(each))) {
      signalled.add(pid)
      send(pid, signal)
    }
  }
}

const files = new Map<string, string | undefined>()
for await (const file of createInterface({ input: process.stdin })) files.set(file, identityOf(file))

await end("SIGTERM", Number(graceMs))
await end("SIGKILL", killWithinMs)
for (const [file, identity] of files) if (identityOf(file) === identity) rmSync(file, { force: true })
rmSync(folder, { recursive: true, force: true, maxRetries: 5 })

// Removes one private desktop when its stdin ends, which happens however its owner ends, even by SIGKILL.
// Until then the owner sends it a JSON line for each session that it starts and each file made outside its folder.
import { rmSync, statSync } from "node:fs"
import { createInterface } from "node:readline"
import { setTimeout as sleep } from "node:timers/promises"
import { allProcesses, procFile, signal, withDescendants } from "./processes.mjs"

const [folder] = process.argv.slice(2)
const sessions = new Map()
const files = new Map()

const identityOf = (path) => {
  const stat = statSync(path, { throwIfNoEntry: false })
  return stat && `${stat.ino} ${stat.birthtimeMs}`
}

/** Once a session is empty, or has a new leader, its number may be a stranger's. */
const forgetEndedSessions = (processes) => {
  for (const [session, startedAt] of sessions) {
    const members = processes.filter((each) => each.session === session)
    const isReused = members.some((each) => each.pid === session && each.startedAt !== startedAt)
    if (members.length === 0 || isReused) sessions.delete(session)
  }
}

/** Daemons leave their session and Chromium wipes its environment, so either mark is enough. */
const members = () => {
  const processes = allProcesses()
  forgetEndedSessions(processes)
  const marked = processes.filter(
    ({ pid, session }) =>
      sessions.has(session) || procFile(pid, "environ").split("\0").includes(`PRIVATE_DESKTOP=${folder}`),
  )
  return withDescendants(
    marked.map(({ pid }) => pid),
    processes,
  )
}

const pruning = setInterval(() => forgetEndedSessions(allProcesses()), 30_000)
for await (const line of createInterface({ input: process.stdin })) {
  const { session, startedAt, file } = JSON.parse(line)
  if (session) sessions.set(session, startedAt)
  if (file) files.set(file, identityOf(file))
}
clearInterval(pruning)

for (let left = members(), round = 0; left.length > 0 && round < 500; left = members(), round++) {
  for (const pid of left) signal(pid, "SIGKILL")
  await sleep(10)
}
for (const [file, identity] of files) if (identityOf(file) === identity) rmSync(file, { force: true })
rmSync(folder, { recursive: true, force: true, maxRetries: 5 })

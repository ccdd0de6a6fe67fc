import type { ChildProcess } from "node:child_process"
import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { createServer, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { createInterface } from "node:readline"
import { text } from "node:stream/consumers"
import { now } from "./clock.js"

/** When the app began and finished a command, by its own reading of the clock that `now` reads. */
export interface Timing {
  readonly at: number
  readonly doneAt: number
}

export interface Channel {
  readonly child: ChildProcess
  send(command: string, ...args: ReadonlyArray<unknown>): Promise<Timing & { readonly value?: unknown }>
}

/** Pairs replies with commands, and fails those that are still open when the app ends. */
const exchange = (child: ChildProcess, write: (line: string) => void) => {
  const open = new Map<number, { resolve(reply: Timing): void; reject(error: Error): void }>()
  let lastId = 0
  let printed = ""
  let ending: Error | undefined
  const end = (why: unknown) => {
    ending = new Error(`${child.spawnargs.slice(0, 2).join(" ")} ended (${why})\n${printed}`)
    for (const { reject } of open.values()) reject(ending)
  }
  child.stderr?.on("data", (chunk) => {
    printed = (printed + chunk).slice(-2000)
  })
  child.on("error", end).on("exit", (code, signal) => end(signal ?? code))

  const send: Channel["send"] = (command, ...args) =>
    new Promise((resolve, reject) => {
      if (ending) return reject(ending)
      open.set(++lastId, { resolve, reject })
      write(JSON.stringify({ id: lastId, command, args }))
    })
  const receive = (line: string) => {
    const { id, error, ...reply } = JSON.parse(line)
    if (error) open.get(id)?.reject(new Error(error))
    else open.get(id)?.resolve(reply)
    open.delete(id)
  }
  return { send, receive }
}

/** Drives a Python app through its stdin and stdout. */
export const overPipes = (child: ChildProcess): Channel => {
  const { stdin, stdout } = child
  if (!stdin || !stdout) throw new Error("The app was started without pipes")
  // A write to an app that has ended fails its command through "exit".
  stdin.on("error", () => {})
  const { send, receive } = exchange(child, (line) => stdin.write(`${line}\n`))
  createInterface({ input: stdout }).on("line", receive)
  return { child, send }
}

/**
 * A page's clock is the monotonic one less a constant. A ping arrives after it was sent, so each gives a lower bound on
 * that constant, and the greatest is short only by the fastest delivery. A change is thus never dated late.
 */
const calibrate = async (send: Channel["send"]) => {
  let offset = Number.NEGATIVE_INFINITY
  for (let ping = 0; ping < 30; ping++) {
    const sentAt = now()
    offset = Math.max(offset, sentAt - (await send("ping")).at)
  }
  return offset
}

/** Drives a page: commands go out as server-sent events on loopback, and replies come back as posts. */
export const overLoopback = async (openPage: (address: string) => ChildProcess): Promise<Channel> => {
  const server = createServer().listen(0, "127.0.0.1")
  await once(server, "listening")
  const path = `/${randomUUID()}`
  const child = openPage(`http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`)
  const closeServer = () => server.close().closeAllConnections()
  child.on("exit", closeServer).on("error", closeServer)

  const events = new Promise<ServerResponse>((connected) => {
    server.on("request", (request, response) => {
      response.setHeader("access-control-allow-origin", "*")
      if (request.url !== path) response.writeHead(404).end()
      else if (request.method === "GET") connected(response.writeHead(200, { "content-type": "text/event-stream" }))
      else
        text(request)
          .then(receive, closeServer)
          .then(() => response.writeHead(204).end())
    })
  })
  const { send, receive } = exchange(child, (line) => events.then((stream) => stream.write(`data: ${line}\n\n`)))

  const offset = await calibrate(send)
  return {
    child,
    async send(command, ...args) {
      const { at, doneAt, value } = await send(command, ...args)
      return { at: at + offset, doneAt: doneAt + offset, value }
    },
  }
}

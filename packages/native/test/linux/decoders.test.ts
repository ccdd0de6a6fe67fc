import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { createServer, type Socket } from "node:net"
import { hostname, tmpdir } from "node:os"
import { join } from "node:path"
import * as fc from "effect/FastCheck"
import { afterEach, describe, expect, it } from "vitest"
import { cases } from "../../../../test/support/cases.js"
import { parseStat } from "../../src/linux/apps/Processes.js"
import * as Events from "../../src/linux/atspi/Events.js"
import { Accessible, Component, Text, Value } from "../../src/linux/atspi/Protocol.js"
import * as Address from "../../src/linux/dbus/Address.js"
import { Connection as Bus } from "../../src/linux/dbus/Connection.js"
import * as Message from "../../src/linux/dbus/Message.js"
import { Malformed, Writer } from "../../src/linux/dbus/Wire.js"
import { Connection as X } from "../../src/linux/x11/Connection.js"
import { isHiddenBy } from "../../src/linux/x11/Cover.js"
import * as Display from "../../src/linux/x11/Display.js"
import * as Requests from "../../src/linux/x11/Requests.js"

const seeded = { seed: 20_240_229, numRuns: cases(1_000) }
const fewer = { ...seeded, numRuns: cases(150) }
const bytes = (maxLength: number) => fc.uint8Array({ maxLength }).map((array) => Buffer.from(array))

/** Mostly valid bytes get further into a decoder than noise does. */
const damaged = (valid: Buffer) =>
  fc
    .array(fc.tuple(fc.nat(valid.length - 1), fc.constantFrom(0, 1, 8, 0x61, 0x7f, 0xff)), { maxLength: 4 })
    .map((changes) => {
      const copy = Buffer.from(valid)
      for (const [at, value] of changes) copy[at] = value
      return copy
    })

const reply = (signature: string, write: (body: Writer) => unknown, extraField?: (header: Writer) => unknown) => {
  const body = new Writer()
  write(body)
  const out = new Writer().byte(0x6c).byte(Message.Type.reply).byte(0).byte(1).int(body.length).int(7)
  out.array(8, [0], () => {
    extraField?.(out)
    out.align(8).byte(5).signature("u").int(1).align(8).byte(8).signature("g").signature(signature)
  })
  return Buffer.from(out.align(8).raw(body.bytes()).bytes())
}

const children = reply("a(so)", (body) => body.array(8, [1, 2], (n) => body.align(8).string(":1.5").string(`/a/${n}`)))
const parse = (buffer: Buffer) => Message.read(buffer, 0, Math.min(buffer.length, Message.lengthAt(buffer, 0)))

const givesOrRefuses = (decode: () => unknown) => {
  try {
    decode()
  } catch (error) {
    expect(error).toBeInstanceOf(Malformed)
  }
}

let cleanUp = () => {}
afterEach(() => cleanUp())

/** A server that sends each client the next script in pieces, and then hangs up. */
const serve = async () => {
  const folder = mkdtempSync(join(tmpdir(), "deskwait-"))
  const server = {
    path: join(folder, "socket"),
    greeting: Buffer.alloc(0) as Buffer,
    answer: Buffer.alloc(0) as Buffer,
    cut: 0,
  }
  const talk = async (socket: Socket) => {
    const { answer, cut, greeting } = server
    await once(socket, "data")
    socket.write(greeting)
    await once(socket, "data")
    socket.write(answer.subarray(0, cut), () => setImmediate(() => socket.end(answer.subarray(cut))))
  }
  const listener = createServer((socket) => talk(socket.on("error", () => {})).catch(() => {}))
  await once(listener.listen(server.path), "listening")
  cleanUp = () => {
    listener.close()
    rmSync(folder, { recursive: true, force: true })
  }
  return server
}

describe("D-Bus", () => {
  const expected = [1, 2].map((n) => ({ owner: ":1.5", path: `/a/${n}` }))

  it("a damaged message gives a value or is refused as malformed", () => {
    fc.assert(
      fc.property(damaged(children), (message) =>
        givesOrRefuses(() => Message.decode(parse(message), Accessible.children.returns)),
      ),
      seeded,
    )
  })

  it("so does any body, for every reply and event that is read", () => {
    const methods = [...Object.values(Accessible), Component.onScreen, Text.selected, Value.current].flatMap((each) =>
      typeof each === "function" ? [] : [each as Message.Method<unknown>],
    )
    const property = fc.property(fc.constantFrom(...methods), bytes(64), ({ returns }, noise) => {
      givesOrRefuses(() => Message.decode(parse(reply(returns.signature, (body) => body.raw(noise))), returns))
      const event = {
        ...parse(reply("siiva{sv}", (body) => body.string("add").raw(noise))),
        member: "ChildrenChanged",
        path: "/a",
      }
      expect(Events.announcement(event).source.path).toMatch(/^\//)
    })
    fc.assert(property, seeded)
  })

  it("ignores an unknown header field of any type, and reads big-endian messages", () => {
    const unknown = (out: Writer) =>
      out
        .byte(99)
        .signature("(yasv)")
        .align(8)
        .byte(1)
        .array(4, ["x"], (s) => out.string(s))
        .signature("u")
        .int(3)
    expect(Message.decode(parse(reply("u", (body) => body.int(43), unknown)), Accessible.role.returns)).toBe(43)
    const big = Buffer.from("42020001 00000004 00000007 00000007 08016700 01750000 0000002b".replaceAll(" ", ""), "hex")
    expect(Message.decode(parse(big), Accessible.role.returns)).toBe(43)
  })

  it("a call is answered however the stream is cut, and always settles however it is damaged", async () => {
    const server = await serve()
    server.greeting = Buffer.from("OK 0123\r\n")
    const call = async (answer: Buffer, cut: number) => {
      Object.assign(server, { answer, cut })
      const connection = await Bus.direct(`unix:path=${server.path}`, new AbortController().signal)
      return connection.call(undefined, "/a", Accessible.children).catch((error: unknown) => error)
    }
    const property = fc.asyncProperty(damaged(children), fc.nat(children.length), async (answer, cut) => {
      expect(await call(children, cut)).toEqual(expected)
      expect(await call(answer, cut)).toSatisfy((outcome) => outcome instanceof Error || Array.isArray(outcome))
    })
    await fc.assert(property, fewer)
  })

  it("an address gives its local sockets, and nothing for what is not one", () => {
    expect(Address.sockets("tcp:host=h,port=1;unix:guid=1,path=/run/a%20b;unix:abstract=x")).toEqual([
      { path: "/run/a b" },
      { path: "\0x" },
    ])
    const property = fc.property(fc.string(), (text) =>
      Address.sockets(`unix:path=${text}%`).every((socket) => "path" in socket),
    )
    fc.assert(property, seeded)
  })
})

describe("X11", () => {
  const setup = Buffer.alloc(80)
  setup.set([1, 0, 11, 0, 0, 0, 18])
  setup[28] = 1
  const answer = Buffer.alloc(56)
  answer.set([1, 32, 1, 0, 6])
  answer[16] = 2

  it("a request always settles, whatever the server says", async () => {
    const server = await serve()
    const requests = [
      Requests.numbers(1, 1),
      Requests.text(1, 1),
      Requests.children(1),
      Requests.clientPids(1),
      Requests.hasWindows(1, 1),
    ]
    const ask = async (request: (typeof requests)[number]) => {
      const display = { number: "0", screen: 0, sockets: [{ path: server.path }] }
      const { connection } = await X.open(display, undefined, new AbortController().signal)
      return connection.ask<unknown>(request)
    }
    Object.assign(server, { greeting: setup, answer, cut: 5 })
    expect(await ask(Requests.numbers(1, 1))).toEqual([0, 0])

    // A greeting that claims more bytes than it has leaves a client waiting, which its deadline sees to.
    const greetings = damaged(setup).filter((greeting) => greeting.readUInt16LE(6) <= 18)
    const property = fc.asyncProperty(
      greetings,
      damaged(answer),
      fc.constantFrom(...requests),
      async (greeting, damage, request) => {
        Object.assign(server, { greeting, answer: damage })
        await ask(request).catch((error: unknown) => expect(error).toBeInstanceOf(Error))
      },
    )
    await fc.assert(property, fewer)
  })

  it("an Xauthority file gives this host's cookie for the display, and a damaged one does no harm", () => {
    const counted = (text: string) => [0, text.length, ...Buffer.from(text)]
    const entry = (host: string, display: string, cookie: string) => [
      1,
      0,
      ...[host, display, Display.cookieScheme, cookie].flatMap(counted),
    ]
    const file = Buffer.from([
      ...entry("elsewhere", "1", "no"),
      ...entry(hostname(), "0", "no"),
      ...entry(hostname(), "1", "yes"),
    ])
    expect(`${Display.cookieIn(file, "1")}`).toBe("yes")
    const property = fc.property(damaged(file), fc.nat(file.length), (damage, length) => {
      expect(Display.cookieIn(damage.subarray(0, length), "1")?.length ?? 0).toBeLessThanOrEqual(length)
    })
    fc.assert(property, seeded)
  })

  it("a window is covered exactly when each of its points on the screen is", () => {
    const box = fc.record({
      x: fc.integer({ min: -2, max: 5 }),
      y: fc.integer({ min: -2, max: 5 }),
      width: fc.nat(8),
      height: fc.nat(8),
    })
    const screen = { x: 0, y: 0, width: 6, height: 6 }
    const holds = ({ x, y, width, height }: typeof screen, [px = 0, py = 0]: Array<number>) =>
      px >= x && px < x + width && py >= y && py < y + height
    const points = Array.from({ length: 36 }, (_, index) => [index % 6, Math.floor(index / 6)])
    const property = fc.property(box, fc.array(box, { maxLength: 5 }), (area, covers) => {
      const isCovered = points.every((point) => !holds(area, point) || covers.some((cover) => holds(cover, point)))
      expect(isHiddenBy(area, screen, covers)).toBe(isCovered)
    })
    fc.assert(property, seeded)
  })
})

describe("/proc", () => {
  const stat = (command: string, state: string, threads: number, startedAt: string) =>
    `7 (${command}) ${state} ${"0 ".repeat(16)}${threads} 0 ${startedAt} 0 0\n`

  it("a process's start time and state are read whatever it calls itself", () => {
    const property = fc.property(fc.stringMatching(/^[a-z ()TZ]{0,15}$/), (command) => {
      expect(parseStat(7, stat(command, "T", 1, "991"))).toEqual({
        pid: 7,
        parent: 0,
        startedAt: "991",
        command,
        isStopped: true,
      })
    })
    fc.assert(property, seeded)
  })

  it("a zombie has ended, unless it still has threads", () => {
    expect(parseStat(7, stat("app", "Z", 1, "991"))).toBeUndefined()
    expect(parseStat(7, stat("app", "Z", 3, "991"))).toMatchObject({ startedAt: "991" })
    expect(parseStat(7, "")).toBeUndefined()
  })
})

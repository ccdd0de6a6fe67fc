import { once } from "node:events"
import * as NativeRole from "../../src/linux/atspi/NativeRole.js"
import { nullPath, rootPath } from "../../src/linux/atspi/Protocol.js"
import { bits } from "../../src/linux/atspi/States.js"
import * as Address from "../../src/linux/dbus/Address.js"
import * as Message from "../../src/linux/dbus/Message.js"
import * as Types from "../../src/linux/dbus/Types.js"
import { Writer } from "../../src/linux/dbus/Wire.js"
import * as Socket from "../../src/linux/io/Socket.js"

export interface Made {
  readonly role: string
  readonly name?: string
  readonly text?: string
  /** The names of its children. */
  readonly children?: ReadonlyArray<string>
}

export type Reply = Message.Arguments

export const variant = ({ signature, write }: Reply): Reply => ({
  signature: "v",
  write: (body) => write(body.signature(signature)),
})

const reference = (owner: string, path: string): Reply => ({
  signature: "(so)",
  write: (body) => body.align(8).string(owner).string(path),
})

const array = (signature: string, items: ReadonlyArray<Reply>): Reply => ({
  signature: `a${signature}`,
  write: (body) => body.array(signature.length > 1 ? 8 : 4, items, ({ write }) => write(body)),
})

export const references = (owner: string, paths: ReadonlyArray<string>) =>
  array(
    "(so)",
    paths.map((path) => reference(owner, path)),
  )

const replyTo = (call: Pick<Message.Message, "sender" | "serial">, { signature, write }: Reply) => {
  const body = new Writer()
  write(body)
  const out = new Writer()
    .byte(0x6c)
    .byte(Message.Type.reply)
    .byte(0)
    .byte(1)
    .int(body.length)
    .int(call.serial + 1)
  out.array(8, [call], ({ sender, serial }) => {
    out.byte(5).signature("u").int(serial)
    out.align(8).byte(6).signature("s").string(sender)
    out.align(8).byte(8).signature("g").signature(signature)
  })
  return out.align(8).raw(body.bytes()).bytes()
}

const shown = (1 << bits.visible) | (1 << bits.showing) | (1 << bits.sensitive) | (1 << bits.editable)
const pathOf = (name: string) => ({ root: rootPath, null: nullPath })[name] ?? `/made/${name}`

const answer = (self: string, object: string, made: Made, member: string, args: ReadonlyArray<unknown>) => {
  const { children = [], name = "", role, text = "" } = made
  const replies: Record<string, () => Reply> = {
    GetRole: () => Types.ints("u", ...NativeRole.numbersOf((each) => each === role)),
    GetState: () => array("u", [Types.ints("u", shown), Types.ints("u", 0)]),
    GetChildren: () => references(self, children.map(pathOf)),
    GetChildAtIndex: () => reference(self, pathOf(children[Number(args[0])] ?? "none")),
    GetInterfaces: () =>
      array(
        "s",
        ["Action", "Text", "EditableText"].map((each) => Types.strings(`org.a11y.atspi.${each}`)),
      ),
    GetText: () => Types.strings(args[1] === -1 ? text : text.slice(0, Number(args[1]))),
    GetName: () => Types.strings("click"),
    DoAction: () => Types.ints("b", 1),
    SetTextContents: () => Types.ints("b", 1),
    Name: () => variant(Types.strings(name)),
    Parent: () => variant(reference(self, pathOf(object === "window" ? "root" : "window"))),
    ChildCount: () => variant(Types.ints("i", children.length)),
    CharacterCount: () => variant(Types.ints("i", text.length)),
    NActions: () => variant(Types.ints("i", 1)),
  }
  return replies[member]?.()
}

/** An app on a real bus, with a tree that no toolkit would publish. Its one window is the object named "window". */
export const impostor = async (busAddress: string, objects: (name: string) => Made) => {
  const socket = await Socket.open(Address.sockets(busAddress), new AbortController().signal)
  socket.write(`\0AUTH EXTERNAL ${Buffer.from(`${process.getuid?.()}`).toString("hex")}\r\n`)
  await once(socket, "data")
  const hello = new Writer()
  const daemon = "org.freedesktop.DBus"
  Message.writeCall(hello, 1, 0, daemon, "/org/freedesktop/DBus", Message.method(daemon, "Hello", Types.string))
  socket.write(Buffer.concat([Buffer.from("BEGIN\r\n"), hello.bytes()]))

  let self = ""
  const app = {
    /** Replaces an answer; undefined leaves the call unanswered. */
    tamper: (reply: Reply, _member: string): Reply | undefined => reply,
    calls: [] as Array<{ object: string; member: string; args: ReadonlyArray<unknown> }>,
    quit: () => socket.destroy(),
  }

  const serve = (call: Message.Message) => {
    const args = [...call.signature].map((type) => (type === "s" ? call.body.string() : call.body.int()))
    const object = call.path.slice(call.path.lastIndexOf("/") + 1)
    const member = call.member === "Get" ? String(args[1]) : call.member
    app.calls.push({ object, member, args })
    const made = object === "root" ? { role: "application", name: "impostor", children: ["window"] } : objects(object)
    const honest = answer(self, object, made, member, args)
    const reply = honest && app.tamper(honest, member)
    const refusal = new Writer()
    if (honest === undefined) Message.writeRefusal(refusal, call.serial + 1, call)
    socket.write(reply ? replyTo(call, reply) : refusal.bytes())
  }

  Socket.onFrames(socket, (buffer, start) => {
    const length = buffer.length - start < 16 ? 16 : Message.lengthAt(buffer, start)
    const message = start + length <= buffer.length ? Message.read(buffer, start, start + length) : undefined
    if (message?.type === Message.Type.reply) self = message.body.string()
    if (message?.type === Message.Type.call) serve(message)
    return length
  })
  return app
}

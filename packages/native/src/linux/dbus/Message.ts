import { Malformed, Reader, Writer } from "./Wire.js"

export const Type = { call: 1, reply: 2, error: 3, signal: 4 } as const
export const Flag = { none: 0, noReply: 1, noAutoStart: 2 } as const
const Field = { path: 1, interface: 2, member: 3, error: 4, replyTo: 5, destination: 6, sender: 7, signature: 8 }

/** The longest message that the D-Bus specification allows, in bytes. */
const maxLength = 2 ** 27

export interface Message {
  type: number
  flags: number
  serial: number
  replyTo: number
  path: string
  member: string
  error: string
  sender: string
  signature: string
  body: Reader
}

/** A type's signature, with the way to read it. */
export interface Decoder<A> {
  readonly signature: string
  readonly read: (body: Reader) => A
}

export interface Arguments {
  readonly signature: string
  readonly write: (body: Writer) => unknown
}

/** A call with its arguments, marshalled once so that a walk can send it to thousands of objects. */
export interface Method<A> {
  readonly fields: Uint8Array
  readonly body: Uint8Array
  readonly returns: Decoder<A>
}

const field = (out: Writer, code: number, type: string) => out.align(8).byte(code).signature(type)

export const method = <A>(iface: string, member: string, returns: Decoder<A>, args?: Arguments): Method<A> => {
  const fields = new Writer()
  const body = new Writer()
  field(fields, Field.interface, "s").string(iface)
  field(fields, Field.member, "s").string(member)
  if (args) field(fields, Field.signature, "g").signature(args.signature)
  args?.write(body)
  return { fields: fields.bytes(), body: body.bytes(), returns }
}

const begin = (out: Writer, type: number, flags: number, serial: number, bodyLength: number) => {
  out.origin = out.length
  out.byte(0x6c).byte(type).byte(flags).byte(1).int(bodyLength).int(serial).int(0)
}

const endHeader = (out: Writer) => {
  out.buffer.writeUInt32LE(out.length - out.origin - 16, out.origin + 12)
  return out.align(8)
}

export const writeCall = (
  out: Writer,
  serial: number,
  flags: number,
  destination: string | undefined,
  path: string,
  { fields, body }: Method<unknown>,
) => {
  begin(out, Type.call, flags, serial, body.length)
  field(out, Field.path, "o").string(path)
  if (destination) field(out, Field.destination, "s").string(destination)
  endHeader(out.align(8).raw(fields)).raw(body)
}

const addressReply = (out: Writer, call: Message) => {
  field(out, Field.replyTo, "u").int(call.serial)
  if (call.sender) field(out, Field.destination, "s").string(call.sender)
  endHeader(out)
}

export const writeRefusal = (out: Writer, serial: number, call: Message) => {
  begin(out, Type.error, Flag.noReply, serial, 0)
  field(out, Field.error, "s").string("org.freedesktop.DBus.Error.UnknownMethod")
  addressReply(out, call)
}

export const writeEmptyReply = (out: Writer, serial: number, call: Message) => {
  begin(out, Type.reply, Flag.noReply, serial, 0)
  addressReply(out, call)
}

/** The length of the message whose first 16 bytes are at `start`. */
export const lengthAt = (buffer: Buffer, start: number) => {
  const isLittleEndian = buffer[start] === 0x6c
  if ((!isLittleEndian && buffer[start] !== 0x42) || buffer[start + 3] !== 1) throw new Malformed("not D-Bus")
  const body = isLittleEndian ? buffer.readUInt32LE(start + 4) : buffer.readUInt32BE(start + 4)
  const fields = isLittleEndian ? buffer.readUInt32LE(start + 12) : buffer.readUInt32BE(start + 12)
  const length = 16 + Math.ceil(fields / 8) * 8 + body
  if (length > maxLength) throw new Malformed("a message is too long")
  return length
}

export const read = (buffer: Buffer, start: number, end: number): Message => {
  const body = new Reader(buffer, start, end)
  body.byte()
  const type = body.byte()
  const flags = body.byte()
  body.align(4).uint()
  const serial = body.uint()
  const message = { type, flags, serial, replyTo: 0, path: "", member: "", error: "", sender: "", signature: "", body }
  body.array(8, () => {
    const code = body.byte()
    const kind = body.signature()
    if (code === Field.replyTo && kind === "u") message.replyTo = body.uint()
    else if (code === Field.signature && kind === "g") message.signature = body.signature()
    else if (code === Field.path && kind === "o") message.path = body.path()
    else if (code === Field.member && kind === "s") message.member = body.string()
    else if (code === Field.error && kind === "s") message.error = body.string()
    else if (code === Field.sender && kind === "s" && type !== Type.reply) message.sender = body.string()
    else body.skip(kind)
  })
  body.align(8)
  return message
}

export const decode = <A>(message: Message, { signature, read }: Decoder<A>) => {
  if (message.signature !== signature) throw new Malformed(`a reply is not of type "${signature}"`)
  return read(message.body)
}

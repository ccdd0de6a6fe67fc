import type * as Net from "node:net"
import * as Faults from "../io/Faults.js"
import * as Socket from "../io/Socket.js"
import * as Address from "./Address.js"
import * as Message from "./Message.js"
import * as Types from "./Types.js"
import { Malformed, Writer } from "./Wire.js"

/** An error reply. Its text is left out, since an app may quote an argument in it. */
export class Refused extends Error {}

/** A handler of rejections that takes an error reply for `answer`, and passes on any other failure. */
export const unlessRefused =
  <A>(answer: A) =>
  (error: unknown) => {
    if (error instanceof Refused) return answer
    throw error
  }

export class Closed extends Error {
  constructor() {
    super("the connection was closed")
  }
}

/**
 * Receives a call's outcome. A walk of a tree already tracks each of its calls, so this saves it a promise for each.
 */
export interface Pending<A> {
  readonly method: Message.Method<A>
  resolve(value: A): void
  reject(error: unknown): void
}

const daemon = "org.freedesktop.DBus"

export class Connection {
  /** The unique name on a bus; "" on a direct connection. */
  name = ""
  onSignal: (signal: Message.Message) => void = () => {}
  /**
   * The handlers of incoming calls, by object path. A call to one of these paths gets an empty reply, and any other
   * call is refused.
   */
  readonly objects = new Map<string, (call: Message.Message) => void>()
  readonly closed: Promise<void>
  private readonly pending = new Map<number, Pending<unknown>>()
  private out = new Writer()
  private serial = 0
  private isAccepted = false
  private accept = () => {}
  private readonly accepted = new Promise<void>((resolve) => {
    this.accept = resolve
  })

  private constructor(private readonly socket: Net.Socket) {
    this.closed = new Promise((resolve) => socket.on("close", () => resolve()))
    socket.on("close", () => {
      for (const call of this.pending.values()) call.reject(Socket.faultOf(socket) ?? new Closed())
      this.pending.clear()
    })
    Socket.onFrames(socket, (buffer, start) => (this.isAccepted ? this.take(buffer, start) : this.greet(buffer, start)))
    socket.write(`\0AUTH EXTERNAL ${Buffer.from(String(process.getuid?.())).toString("hex")}\r\n`)
  }

  /** A connection straight to one app. It lasts until `signal` aborts. */
  static async direct(address: string, signal: AbortSignal) {
    const connection = new Connection(await Socket.open(Address.sockets(address), signal))
    await Promise.race([connection.accepted, connection.closed])
    if (!connection.isOpen) throw new Error("the connection was refused")
    return connection
  }

  static async toBus(address: string, signal: AbortSignal) {
    const connection = await Connection.direct(address, signal).catch((error) => {
      throw new Error(`${Faults.messageOf(error).replaceAll("\0", "@")}${Address.advice(address)}`)
    })
    connection.name = await connection.askBus("Hello", Types.string)
    return connection
  }

  get isOpen() {
    return !this.socket.destroyed
  }

  close() {
    this.socket.destroy()
  }

  /** Sends a call. The bus does not start a service to answer it, unless `flags` allows that. */
  send<A>(destination: string | undefined, path: string, call: Pending<A>, flags: number = Message.Flag.noAutoStart) {
    if (!this.isOpen) return call.reject(new Closed())
    Message.writeCall(this.outbox(), this.nextSerial(), flags, destination, path, call.method)
    this.pending.set(this.serial, call)
  }

  call<A>(destination: string | undefined, path: string, method: Message.Method<A>, flags?: number) {
    return new Promise<A>((resolve, reject) => this.send(destination, path, { method, resolve, reject }, flags))
  }

  askBus<A>(member: string, returns: Message.Decoder<A>, ...args: Array<string>) {
    const method = Message.method(daemon, member, returns, args.length > 0 ? Types.strings(...args) : undefined)
    return this.call(daemon, "/org/freedesktop/DBus", method)
  }

  /** The process behind a name on the bus. Undefined if nobody has that name. */
  pidOf(name: string) {
    return this.askBus("GetConnectionUnixProcessID", Types.uint, name).catch(unlessRefused(undefined))
  }

  private nextSerial() {
    this.serial = (this.serial % 0xffff_ffff) + 1
    return this.serial
  }

  /** The buffer for outgoing messages. Everything that is sent in one turn of the event loop goes out in one write. */
  private outbox() {
    if (this.out.length === 0) {
      process.nextTick(() => {
        if (this.isOpen) this.socket.write(this.out.bytes())
        this.out = new Writer()
      })
    }
    return this.out
  }

  private greet(buffer: Buffer, start: number) {
    const end = buffer.indexOf("\r\n", start)
    if (end < 0 && buffer.length - start < 512) return buffer.length - start + 1
    if (end < 0 || buffer.toString("latin1", start, start + 3) !== "OK ") throw new Malformed("not accepted")
    this.socket.write("BEGIN\r\n")
    this.isAccepted = true
    this.accept()
    return end + 2 - start
  }

  private take(buffer: Buffer, start: number) {
    const length = buffer.length - start < 16 ? 16 : Message.lengthAt(buffer, start)
    if (start + length <= buffer.length) this.dispatch(Message.read(buffer, start, start + length))
    return length
  }

  private dispatch(message: Message.Message) {
    if (message.type === Message.Type.signal) return this.onSignal(message)
    if (message.type === Message.Type.call) {
      const take = this.objects.get(message.path)
      const answer = take ? Message.writeEmptyReply : Message.writeRefusal
      // Other clients ask every connection whether it is an app, and would wait for the answer.
      if (!(message.flags & Message.Flag.noReply)) answer(this.outbox(), this.nextSerial(), message)
      return take?.(message)
    }
    const call = this.pending.get(message.replyTo)
    if (call === undefined || message.type > Message.Type.signal) return
    this.pending.delete(message.replyTo)
    if (message.type === Message.Type.error) return call.reject(new Refused(message.error))
    try {
      call.resolve(Message.decode(message, call.method.returns))
    } catch (error) {
      call.reject(error)
    }
  }
}

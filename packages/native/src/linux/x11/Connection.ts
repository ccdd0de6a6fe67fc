import type * as Net from "node:net"
import * as Socket from "../io/Socket.js"
import * as Display from "./Display.js"

/** A request whose arguments are all 32-bit words, but for a name at the end. */
export interface Request<A> {
  readonly opcode: number
  readonly detail?: number
  readonly words: ReadonlyArray<number>
  readonly name?: string
  readonly read: (reply: Buffer) => A
}

export interface Screen {
  readonly root: number
  /** Clear these bits of an id to get the client that made it. */
  readonly idMask: number
  /** Our own ids count up from this. */
  readonly idBase: number
  readonly isLittleEndian: boolean
}

interface Pending {
  readonly sequence: number
  readonly settle: (reply: Buffer | undefined) => void
  readonly reject: (error: Error) => void
}

const Kind = { error: 0, reply: 1, genericEvent: 35 }
const longestReply = 2 ** 28

const padded = (length: number) => (length + 3) & ~3
const lost = () => new Error("the connection was closed")

const greeting = (cookie: Buffer | undefined) => {
  const scheme = cookie === undefined ? "" : Display.cookieScheme
  const bytes = Buffer.alloc(12 + padded(scheme.length) + padded(cookie?.length ?? 0))
  bytes.write("l")
  bytes.writeUInt16LE(11, 2)
  bytes.writeUInt16LE(scheme.length, 6)
  bytes.writeUInt16LE(cookie?.length ?? 0, 8)
  bytes.write(scheme, 12)
  cookie?.copy(bytes, 12 + padded(scheme.length))
  return bytes
}

const screenOf = (setup: Buffer, index: number): Screen => {
  if (setup[0] !== 1) throw new Error(`the server said "${setup.toString("latin1", 8, 8 + setup.readUInt8(1)).trim()}"`)
  if (index >= setup.readUInt8(28)) throw new Error("there is no such screen")
  let at = 40 + padded(setup.readUInt16LE(24)) + 8 * setup.readUInt8(29)
  for (let screen = 0; screen < index; screen++) {
    const depths = setup.readUInt8(at + 39)
    at += 40
    for (let depth = 0; depth < depths; depth++) at += 8 + 24 * setup.readUInt16LE(at + 2)
  }
  return {
    root: setup.readUInt32LE(at),
    idBase: setup.readUInt32LE(12),
    idMask: setup.readUInt32LE(16),
    isLittleEndian: setup[30] === 0,
  }
}

/** The X protocol's framing. Requests are pipelined, and the server answers them in order. */
export class Connection {
  onEvent: (event: Buffer) => void = () => {}
  readonly closed: Promise<void>
  private readonly pending: Array<Pending> = []
  /** The requests of one turn of the event loop, which go out in one write. */
  private readonly outbox: Array<Buffer> = []
  private sequence = 0
  private onSetup: ((setup: Buffer) => void) | undefined

  private constructor(private readonly socket: Net.Socket) {
    this.closed = new Promise((resolve) => socket.on("close", () => resolve()))
    socket.on("close", () => {
      for (const request of this.pending.splice(0)) request.reject(Socket.faultOf(socket) ?? lost())
    })
    Socket.onFrames(socket, (buffer, start) => this.take(buffer.subarray(start)))
  }

  /** The connection lasts until `signal` aborts. */
  static async open(display: Display.Display, cookie: Buffer | undefined, signal: AbortSignal) {
    const connection = new Connection(await Socket.open(display.sockets, signal))
    try {
      const setup = await new Promise<Buffer>((resolve, reject) => {
        connection.onSetup = resolve
        connection.closed.then(() => reject(lost()))
        connection.socket.write(greeting(cookie))
      })
      return { connection, screen: screenOf(setup, display.screen) }
    } catch (error) {
      connection.close()
      throw error
    }
  }

  get isOpen() {
    return !this.socket.destroyed
  }

  close() {
    this.socket.destroy()
  }

  /** Sends a request that has no reply. */
  tell({ opcode, detail = 0, words, name = "" }: Omit<Request<unknown>, "read">) {
    const bytes = Buffer.allocUnsafe(4 + 4 * words.length + padded(name.length)).fill(0)
    bytes[0] = opcode
    bytes[1] = detail
    bytes.writeUInt16LE(bytes.length / 4, 2)
    for (const [index, word] of words.entries()) bytes.writeUInt32LE(word >>> 0, 4 + 4 * index)
    if (name !== "") bytes.write(name, 4 + 4 * words.length, "latin1")
    if (this.outbox.push(bytes) === 1) process.nextTick(() => this.socket.write(Buffer.concat(this.outbox.splice(0))))
    this.sequence = (this.sequence + 1) & 0xffff
  }

  /** Gives undefined for an X error, which mostly means that the window has gone. Rejects if the connection is lost. */
  ask<A>(request: Request<A>) {
    return new Promise<A | undefined>((resolve, reject) => {
      if (!this.isOpen) return reject(lost())
      this.tell(request)
      this.pending.push({ sequence: this.sequence, settle: (reply) => resolve(reply && request.read(reply)), reject })
    })
  }

  private take(bytes: Buffer) {
    if (bytes.length < 8) return 8
    const hasMore = bytes[0] === Kind.reply || bytes[0] === Kind.genericEvent
    const length = this.onSetup ? 8 + 4 * bytes.readUInt16LE(6) : 32 + (hasMore ? 4 * bytes.readUInt32LE(4) : 0)
    if (length > longestReply) throw new Error("a reply is too long")
    if (length <= bytes.length) this.dispatch(bytes.subarray(0, length))
    return length
  }

  private dispatch(frame: Buffer) {
    const [next] = this.pending
    if (this.onSetup) {
      this.onSetup(frame)
      this.onSetup = undefined
    } else if (frame[0] !== Kind.reply && frame[0] !== Kind.error) {
      this.onEvent(frame)
    } else if (next?.sequence === frame.readUInt16LE(2)) {
      // A reply that can't be read closes the socket, which fails this request with the rest.
      next.settle(frame[0] === Kind.reply ? frame : undefined)
      this.pending.shift()
    }
  }
}

/** The X requests that deskwait makes. None of them changes what is on the screen. */
import type { Bounds } from "deskwait/port"
import type { Request } from "./Connection.js"

const wordsAt = (reply: Buffer, start: number, count: number) => {
  const words: Array<number> = []
  while (words.length < count) words.push(reply.readUInt32LE(start + 4 * words.length))
  return words
}

/** Packs two 16-bit numbers into one word. */
export const pair = (low: number, high: number) => (low & 0xffff) | (high << 16)

export const atom = (name: string): Request<number> => ({
  opcode: 16,
  words: [name.length],
  name,
  read: (reply) => reply.readUInt32LE(8),
})

/** Gives the extension's opcode, or 0 if the server lacks it. */
export const extension = (name: string): Request<number> => ({
  opcode: 98,
  words: [name.length],
  name,
  read: (reply) => (reply[8] === 1 ? reply.readUInt8(9) : 0),
})

const longestProperty = 2 ** 16
const latin1Type = 31

const property = <A>(window: number, name: number, read: Request<A>["read"]): Request<A> => ({
  opcode: 20,
  words: [window, name, 0, 0, longestProperty],
  read,
})

/** A list of numbers, atoms or windows; null if the property is not set. */
export const numbers = (window: number, name: number) =>
  property(window, name, (reply) => (reply[1] === 32 ? wordsAt(reply, 32, reply.readUInt32LE(16)) : null))

/** Null if the property is not set. */
export const text = (window: number, name: number) =>
  property(window, name, (reply) => {
    const encoding = reply.readUInt32LE(8) === latin1Type ? "latin1" : "utf8"
    return reply[1] === 8 ? reply.toString(encoding, 32, 32 + reply.readUInt32LE(16)) : null
  })

export const attributes = (window: number) => ({
  opcode: 3,
  words: [window],
  read: (reply: Buffer) => ({
    isDrawn: reply.readUInt16LE(12) === 1,
    isMapped: reply.readUInt8(26) !== 0,
    isViewable: reply.readUInt8(26) === 2,
    isPopup: reply.readUInt8(27) === 1,
  }),
})

/** A window's size, and its position within its parent. */
export const geometry = (window: number): Request<Bounds> => ({
  opcode: 14,
  words: [window],
  read: (reply) => ({
    x: reply.readInt16LE(12),
    y: reply.readInt16LE(14),
    width: reply.readUInt16LE(16),
    height: reply.readUInt16LE(18),
  }),
})

export const origin = (window: number, root: number): Request<Pick<Bounds, "x" | "y">> => ({
  opcode: 40,
  words: [window, root, 0],
  read: (reply) => ({ x: reply.readInt16LE(12), y: reply.readInt16LE(14) }),
})

/** A window's children, from the bottom of the stack to the top. */
export const children = (window: number): Request<Array<number>> => ({
  opcode: 15,
  words: [window],
  read: (reply) => wordsAt(reply, 32, reply.readUInt16LE(16)),
})

export const parent = (window: number): Request<number> => ({
  opcode: 15,
  words: [window],
  read: (reply) => reply.readUInt32LE(12),
})

export const selectionOwner = (name: number): Request<number> => ({
  opcode: 23,
  words: [name],
  read: (reply) => reply.readUInt32LE(8),
})

export const focus: Request<number> = { opcode: 43, words: [], read: (reply) => reply.readUInt32LE(8) }

export const image = (window: number, { x, y, width, height }: Bounds) => ({
  opcode: 73,
  detail: 2,
  words: [window, pair(x, y), pair(width, height), 0xffff_ffff],
  read: (reply: Buffer) => ({ depth: reply.readUInt8(1), pixels: reply.subarray(32) }),
})

export const Events = { structure: 1 << 17, substructure: 1 << 19, focus: 1 << 21, property: 1 << 22 }

export const selectEvents = (window: number, events: number) => ({ opcode: 2, words: [window, 1 << 11, events] })

const pidMask = 2

/** X-Resource: the pid of each local client, by the base of its ids. */
export const clientPids = (opcode: number): Request<Map<number, number>> => ({
  opcode,
  detail: 4,
  words: [1, 0, pidMask],
  read: (reply) => {
    const pids = new Map<number, number>()
    for (let at = 32; at < reply.length; ) {
      const [client = 0, , bytes = 0] = wordsAt(reply, at, 3)
      if (bytes === 4) pids.set(client, reply.readUInt32LE(at + 12))
      at += 12 + bytes
    }
    return pids
  },
})

const windowType = 33

/** X-Resource: whether a client has made any window, mapped or not. */
export const hasWindows = (opcode: number, client: number): Request<boolean> => ({
  opcode,
  detail: 2,
  words: [client],
  read: (reply) =>
    wordsAt(reply, 32, 2 * reply.readUInt32LE(8)).some((word, at) => at % 2 === 0 && word === windowType),
})

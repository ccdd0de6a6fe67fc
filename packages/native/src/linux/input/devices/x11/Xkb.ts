/** The requests of X's keyboard extension: the key map, and which modifiers and layout are in effect. */
import type { Request } from "../../../x11/Connection.js"
import type { Command } from "./Requests.js"

export interface Key {
  /** The type of each of its layouts, a byte each. */
  readonly types: number
  /** How many layouts it has, in the low four bits, and above them what it does under any other layout. */
  readonly layouts: number
  /** How many keysyms each layout has. */
  readonly width: number
  readonly keysyms: ReadonlyArray<number>
}

export interface KeyMap {
  /** The id of the core keyboard, which takes on the map of whichever real keyboard was used last. */
  readonly device: number
  readonly minKeycode: number
  readonly maxKeycode: number
  readonly keys: ReadonlyMap<number, Key>
}

/** Modifiers are masks, with Shift as the lowest bit. */
export interface State {
  readonly held: number
  readonly locked: number
  readonly layout: number
}

const coreKeyboard = 0x100
const keysymsPart = 2

const bytes = (a: number, b: number, c = 0, d = 0) => a | (b << 8) | (c << 16) | (d << 24)

const readMap = (reply: Buffer): KeyMap => {
  const keys = new Map<number, Key>()
  for (let index = 0, at = 40; index < reply.readUInt8(20); index++) {
    const keysyms = Array.from({ length: reply.readUInt16LE(at + 6) }, (_, n) => reply.readUInt32LE(at + 8 + 4 * n))
    const [types, layouts, width] = [reply.readUInt32LE(at), reply.readUInt8(at + 4), reply.readUInt8(at + 5)]
    keys.set(reply.readUInt8(17) + index, { types, layouts, width, keysyms })
    at += 8 + 4 * keysyms.length
  }
  return { device: reply.readUInt8(1), minKeycode: reply.readUInt8(10), maxKeycode: reply.readUInt8(11), keys }
}

export const xkb = (opcode: number) => ({
  /** XkbUseExtension, which must be sent before any other request of the extension. */
  greet: { opcode, detail: 0, words: [1], read: (reply) => reply[1] === 1 } satisfies Request<boolean>,

  state: {
    opcode,
    detail: 4,
    words: [coreKeyboard],
    read: (reply) => ({ held: reply.readUInt8(9), locked: reply.readUInt8(11), layout: reply.readUInt8(12) }),
  } satisfies Request<State>,

  /** Sets which of the modifiers in `mask` are locked, and drops any that sticky keys have latched. */
  lock: (mask: number, locked: number): Command => ({
    opcode,
    detail: 5,
    words: [bytes(0, 1, mask, locked & mask), bytes(0, 0, 0xff, 0), 0],
  }),

  map: { opcode, detail: 8, words: [bytes(0, 1, keysymsPart), 0, 0, 0, 0, 0], read: readMap } satisfies Request<KeyMap>,

  /**
   * Replaces some keys in one request, since every app reads the whole map again after each. It names the device by
   * its id: the alias for the core keyboard would pass the change on to the maps of all real keyboards.
   */
  change: ({ device, keys, maxKeycode, minKeycode }: KeyMap, changes: ReadonlyMap<number, Key>): Command => {
    const [first, last] = [Math.min(...changes.keys()), Math.max(...changes.keys())]
    const span = [...keys].flatMap(([code, key]) => (code >= first && code <= last ? (changes.get(code) ?? key) : []))
    const total = span.reduce((sum, { keysyms }) => sum + keysyms.length, 0)
    const head = [
      bytes(device, 0, keysymsPart),
      bytes(0, 0, minKeycode, maxKeycode),
      bytes(0, 0, first, span.length),
      total,
    ]
    const body = span.flatMap(({ keysyms, layouts, types, width }) => [
      types,
      bytes(layouts, width) | (keysyms.length << 16),
      ...keysyms,
    ])
    return { opcode, detail: 9, words: [...head, 0, 0, 0, 0, ...body] }
  },
})

export type Xkb = ReturnType<typeof xkb>

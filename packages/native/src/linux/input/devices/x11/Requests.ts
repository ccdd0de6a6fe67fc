/** The X requests that input needs. Unlike those of a read, most of them change something. */
import type { Request } from "../../../x11/Connection.js"
import { pair } from "../../../x11/Requests.js"
import type { Point } from "../../Point.js"

export type Command = Omit<Request<unknown>, "read">

/** Until it is released, the server serves no other client. */
export const holdServer: Command = { opcode: 36, words: [] }
export const releaseServer: Command = { opcode: 37, words: [] }

const inputOnly = 2

/** A window that is never shown. */
export const createHelper = (id: number, root: number): Command => ({
  opcode: 1,
  words: [id, root, 0, pair(1, 1), pair(0, inputOnly), 0, 0],
})

const alreadyGrabbed = 1
const asynchronous = 0x0101

/**
 * Whether some client has grabbed a device. This tries a grab for our helper window, which always fails because that
 * window is not shown, and the status in the reply tells whether the device was already grabbed.
 */
export const isGrabbed = (device: "keyboard" | "pointer", helper: number): Request<boolean> => ({
  ...(device === "keyboard"
    ? { opcode: 31, words: [helper, 0, asynchronous] }
    : { opcode: 26, words: [helper, pair(0, asynchronous), 0, 0, 0] }),
  read: (reply) => reply[1] === alreadyGrabbed,
})

/** The child of `window` that takes input at a point on the screen, or 0. */
export const childAt = (root: number, window: number, { x, y }: Point): Request<number> => ({
  opcode: 40,
  words: [root, window, pair(x, y)],
  read: (reply) => reply.readUInt32LE(8),
})

export const pointerPlace = (root: number): Request<Point> => ({
  opcode: 38,
  words: [root],
  read: (reply) => ({ x: reply.readInt16LE(16), y: reply.readInt16LE(18) }),
})

/** What each of the pointer's buttons means, from the first. A left-handed user swaps 1 and 3. */
export const buttonMeanings: Request<Array<number>> = {
  opcode: 117,
  words: [],
  read: (reply) => [...reply.subarray(32, 32 + reply.readUInt8(1))],
}

export const keysDown: Request<(keycode: number) => boolean> = {
  opcode: 44,
  words: [],
  read: (reply) => (keycode) => (reply.readUInt8(8 + (keycode >> 3)) & (1 << (keycode & 7))) !== 0,
}

/** The keycodes of each of the eight modifiers: Shift, Lock, Control, and Mod1 to Mod5. */
export const modifierKeys: Request<Array<Array<number>>> = {
  opcode: 119,
  words: [],
  read: (reply) => {
    const each = reply.readUInt8(1)
    return Array.from({ length: 8 }, (_, index) =>
      [...reply.subarray(32 + index * each).subarray(0, each)].filter(Boolean),
    )
  },
}

const clientMessage = 33

/**
 * Sends a ClientMessage about `window` to the clients that listen for `events` on the window `to`. If `events` is 0, it
 * goes to the client that made `to`.
 */
export const message = (to: number, events: number, window: number, type: number, ...data: Array<number>): Command => ({
  opcode: 25,
  words: [to, events, clientMessage | (32 << 8), window, type, ...data, 0, 0, 0, 0, 0].slice(0, 10),
})

export const messageIn = (event: Buffer) =>
  (event.readUInt8(0) & 0x7f) === clientMessage
    ? { type: event.readUInt32LE(8), data: [12, 16, 20].map((at) => event.readUInt32LE(at)) }
    : undefined

const [append, stringType, propertyNotify] = [2, 31, 28]

/** Appends nothing to a property, which makes the server send an event that tells its time. */
export const touch = (window: number, property: number): Command => ({
  opcode: 18,
  detail: append,
  words: [window, property, stringType, 8, 0],
})

export const timeIn = (event: Buffer) => (event[0] === propertyNotify ? event.readUInt32LE(12) : undefined)

const [stackMode, above, revertToParent] = [1 << 6, 0, 2]

export const raise = (window: number): Command => ({ opcode: 12, words: [window, stackMode, above] })
export const setFocus = (window: number): Command => ({ opcode: 42, detail: revertToParent, words: [window, 0] })
export const takeSelection = (owner: number, name: number): Command => ({ opcode: 22, words: [owner, name, 0] })

const Fake = { keyDown: 2, keyUp: 3, buttonDown: 4, buttonUp: 5, motion: 6 }

/** XTEST, whose events are taken for a real device's. */
export const xtest = (opcode: number, root: number) => {
  const fake = (type: number, detail: number, place = 0, afterMs = 0): Command => ({
    opcode,
    detail: 2,
    words: [type | (detail << 8), afterMs, root, 0, 0, place, 0, 0],
  })
  return {
    keyDown: (keycode: number) => fake(Fake.keyDown, keycode),
    keyUp: (keycode: number) => fake(Fake.keyUp, keycode),
    buttonDown: (button: number, afterMs = 0) => fake(Fake.buttonDown, button, 0, afterMs),
    buttonUp: (button: number, afterMs = 0) => fake(Fake.buttonUp, button, 0, afterMs),
    move: ({ x, y }: Point) => fake(Fake.motion, 0, pair(x, y)),
  }
}

export type Xtest = ReturnType<typeof xtest>

/** The DAMAGE extension, by which the server tells where a window has been drawn in. */
import type { Bounds } from "deskwait/port"
import * as Requests from "./Requests.js"
import type { Server } from "./Server.js"

const Minor = { queryVersion: 0, create: 1, subtract: 3 }
/** An event comes only when the box round all that was drawn grows, so an animation can't flood the connection. */
const reportBoundingBox = 2
/** GetInputFocus, which is asked only because its reply shows that all earlier requests have been carried out. */
const roundTrip = { opcode: 43, words: [], read: () => {} }

/**
 * Starts to follow a window. `index` counts the windows that this connection has followed before. Undefined if the server
 * lacks the extension.
 */
export const follow = async ({ connection, idBase }: Server, window: number, index = 0) => {
  const query = Requests.extension("DAMAGE")
  const found = await connection.ask({ ...query, read: (reply) => ({ opcode: query.read(reply), event: reply[10] }) })
  if (!found?.opcode) return undefined
  const { opcode } = found
  const id = idBase + 1 + index
  // The extension refuses every other request until the client has named its version.
  await connection.ask({ opcode, detail: Minor.queryVersion, words: [1, 1], read: () => {} })
  connection.tell({ opcode, detail: Minor.create, words: [id, window, reportBoundingBox] })
  return {
    /** The box that an event says was drawn in, within the window. Undefined for any other event. */
    boxIn: (event: Buffer): Bounds | undefined =>
      (event.readUInt8(0) & 0x7f) === found.event
        ? {
            x: event.readInt16LE(16),
            y: event.readInt16LE(18),
            width: event.readUInt16LE(20),
            height: event.readUInt16LE(22),
          }
        : undefined,
    /** Resolves once the server has forgotten what was drawn so far, so that it will tell of the next drawing. */
    clear: () => {
      connection.tell({ opcode, detail: Minor.subtract, words: [id, 0, 0] })
      return connection.ask(roundTrip)
    },
  }
}

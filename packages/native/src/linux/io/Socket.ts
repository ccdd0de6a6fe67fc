import * as Net from "node:net"
import * as Faults from "./Faults.js"
import * as Log from "./Log.js"

/** Connects to the first of `places` that accepts. The socket is destroyed when `signal` aborts. */
export const open = async (places: ReadonlyArray<Net.NetConnectOpts>, signal: AbortSignal) => {
  let failure: unknown = new Error("no usable address")
  for (const place of places) {
    signal.throwIfAborted()
    try {
      return await new Promise<Net.Socket>((resolve, reject) => {
        const socket = Net.connect(place, () => resolve(socket))
        const destroy = () => socket.destroy()
        signal.addEventListener("abort", destroy)
        socket.on("error", reject).on("close", () => {
          signal.removeEventListener("abort", destroy)
          reject(new Error("the connection was closed"))
        })
      })
    } catch (error) {
      failure = error
    }
  }
  throw failure
}

/**
 * Cuts a socket's stream into frames. `take` looks at the bytes from `start` on, and returns the length of the frame
 * there, or the number of bytes that it needs to work that length out. It must handle the frame only if all of it has
 * arrived. If `take` throws, the socket is closed.
 */
export const onFrames = (socket: Net.Socket, take: (buffer: Buffer, start: number) => number) => {
  let chunks: Array<Buffer> = []
  let held = 0
  let needed = 0
  socket.on("data", (chunk) => {
    chunks.push(chunk)
    held += chunk.length
    if (held < needed) return
    const buffer = chunks.length === 1 ? chunk : Buffer.concat(chunks)
    let start = 0
    try {
      while (start < buffer.length) {
        needed = take(buffer, start)
        if (start + needed > buffer.length) break
        start += needed
        needed = 0
      }
    } catch (error) {
      Log.swallowed("reading from a socket", error)
      socket.destroy(Faults.isOurs(error) ? (error as Error) : undefined)
    }
    held = buffer.length - start
    chunks = held > 0 ? [buffer.subarray(start)] : []
  })
}

/**
 * The bug in deskwait that made `onFrames` close this socket, if one did. Pending calls should fail with this error, so
 * that the bug is not mistaken for a lost connection.
 */
export const faultOf = ({ errored }: Net.Socket) => (errored !== null && Faults.isOurs(errored) ? errored : undefined)

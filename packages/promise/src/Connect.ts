import * as Core from "deskwait"
import * as Native from "deskwait/native"
import * as Effect from "effect/Effect"
import { open } from "./Connection.js"
import { type Desktop, make } from "./Desktop.js"
import { type ConnectOptions, refuseIfWrong } from "./Options.js"

/**
 * Connects to this system's desktop, or rejects with a `DesktopError` that says why it can't. The connection keeps the
 * process alive until it is closed, and connects again by itself if a server restarts.
 *
 * @example
 * ```ts
 * import { connect } from "deskwait/promise"
 *
 * const desktop = await connect()
 * const { status, note } = await desktop.wait({ until: "text_contains", app: "mousepad", text: "Saved" })
 * await desktop.close()
 * ```
 */
export const connect = async (options: ConnectOptions = {}): Promise<Desktop> => {
  refuseIfWrong("connect", options)
  const connection = await open(Native.layerWith(options), options)
  try {
    await connection.run(
      Effect.flatMap(Core.Desktop, ({ ready }) => ready),
      options.signal,
    )
    return make(connection)
  } catch (error) {
    await connection.close()
    throw error
  }
}

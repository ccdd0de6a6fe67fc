/** Tells when some X windows have been drawn in. An app that announces nothing must still draw what it changes. */
import * as Log from "../io/Log.js"
import type { Session } from "../Session.js"
import * as Damage from "../x11/Damage.js"
import type { Server } from "../x11/Server.js"

const mostFollowed = 64

export class Drawings {
  private server: Promise<Server> | undefined
  private readonly followed = new Map<number, ReturnType<typeof Damage.follow>>()

  constructor(
    private readonly session: Session,
    private readonly onDrawn: () => void,
    private readonly signal: AbortSignal,
  ) {}

  /**
   * Arranges for `onDrawn` to be called at the next drawing in any of these windows. It gives false if any of them
   * can't be followed.
   */
  async expect(windows: ReadonlyArray<number>) {
    const arm = async (window: number) => {
      const damage = await this.follow(window)
      await damage?.clear()
      return damage !== undefined
    }
    const areArmed = await Promise.all(windows.map(arm)).catch(Log.ignoring("following what an app draws"))
    return areArmed?.every(Boolean) === true
  }

  private follow(window: number) {
    const index = this.followed.size
    if (!this.followed.has(window) && index < mostFollowed) {
      this.server ??= this.connect()
      this.followed.set(
        window,
        this.server.then((x) => Damage.follow(x, window, index)),
      )
    }
    return this.followed.get(window)
  }

  private async connect() {
    const x = await this.session.connectX(this.signal)
    // This connection asks for no other kind of event, so every event is a drawing.
    x.connection.onEvent = this.onDrawn
    return x
  }
}

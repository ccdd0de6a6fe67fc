/** GNOME's keyboard layouts. If the one in use lacks the keys, another of the user's is switched to for a moment. */
import { CallBatch } from "../../../atspi/CallBatch.js"
import type { Peer } from "../../../atspi/Peer.js"
import type { Reference } from "../../../atspi/Protocol.js"
import { Deadline } from "../../../io/Deadline.js"
import type { Remote } from "../../../portal/Remote.js"
import type { Target } from "../Devices.js"
import type { Obstacle } from "../Seat.js"
import { keysymOf, modifierKeysyms } from "../Strokes.js"
import * as Layouts from "../wayland/Layouts.js"
import type { Layouts as Choice, Layout } from "../wayland/PortalKeyboard.js"
import * as Settings from "./Settings.js"
import * as Stage from "./Stage.js"

const switchWithinMs = 2_000
const tidyUpWithinMs = 5_000
/** GNOME loads the sources three at a time, so the key map says nothing of those after the first three. */
const mostLoaded = 3

export class InputSources implements Choice {
  private switched: { readonly indicator: Reference; readonly count: number; readonly from: number } | undefined

  constructor(
    private readonly shell: Peer,
    private readonly remote: Remote,
    private readonly target: Target,
    private readonly lacksFocus: () => Promise<Obstacle>,
  ) {}

  isCapsLocked() {
    return Settings.isCapsLocked(this.remote.connection)
  }

  async choose(suits: (layout: Layout) => boolean) {
    const { deadline, session } = this.target
    const [kinds, layouts] = await Promise.all([Settings.inputSources(this.remote.connection), Layouts.read(session)])
    if (layouts === undefined) return Layouts.noXwayland
    // An input method would turn the keys into other text.
    const usable = layouts
      .slice(0, Math.min(mostLoaded, kinds.length || 1))
      .map((layout, index) => kinds[index] !== "ibus" && suits(layout))
    if (kinds.length < 2) return usable[0] ? layouts[0] : undefined

    return CallBatch.run(this.shell, deadline, async (calls) => {
      const indicator = await Stage.findIndicator(calls, kinds.length)
      // The top bar is hidden behind a window that fills the screen.
      if (indicator === undefined) return Layouts.inCommon(session).choose(suits)
      const from = await Stage.sourceInUse(calls, indicator)
      if (from >= mostLoaded) return "only the first three of your input sources can be typed in; switch to one of them"
      const wanted = usable[from] ? from : usable.indexOf(true)
      if (wanted === from || wanted < 0) return layouts[wanted]
      const obstacle = await this.lacksFocus()
      if (obstacle !== undefined) return obstacle
      this.switched ??= { indicator, count: kinds.length, from }
      if (!(await this.switchTo(calls, wanted)))
        return "your keyboard layout lacks the keys for that, and Super+Space did not switch it"
      // The shell takes the keyboard while it shows its switcher.
      await calls.until(async () => (await this.lacksFocus()) === undefined, switchWithinMs)
      return layouts[wanted]
    })
  }

  async putBack() {
    const { switched } = this
    const deadline = new Deadline(tidyUpWithinMs, new AbortController().signal)
    if (switched) await CallBatch.run(this.shell, deadline, (calls) => this.switchTo(calls, switched.from))
  }

  /**
   * Switches the input source with Super+Space. The shell orders its sources by their last use, so one press of Space,
   * then two, then three and so on, reach each of them in turn.
   */
  private async switchTo(calls: CallBatch, wanted: number) {
    const { remote, switched } = this
    if (switched === undefined) return false
    const inUse = () => Stage.sourceInUse(calls, switched.indicator)
    for (let presses = 1; presses < switched.count; presses++) {
      const before = await inUse()
      if (before === wanted) return true
      await remote.chord([modifierKeysyms.meta], async () => {
        for (let press = 0; press < presses; press++) await remote.chord([keysymOf(" ")])
      })
      if (!(await calls.until(async () => (await inUse()) !== before, switchWithinMs))) return false
    }
    return (await inUse()) === wanted
  }
}

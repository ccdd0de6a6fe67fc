/**
 * Keys and the pointer on X11, through XTEST. The server is held while input is checked and sent, so no other client
 * can change anything in between.
 */
import { Deadline } from "../../../io/Deadline.js"
import * as Log from "../../../io/Log.js"
import * as Reads from "../../../x11/Requests.js"
import type { Target } from "../Devices.js"
import type { Keyboard, Obstacle, Pointer, Seat } from "../Seat.js"
import { modifierKeysyms, type Stroke } from "../Strokes.js"
import { Client } from "./Client.js"
import * as Layout from "./Layout.js"
import * as Requests from "./Requests.js"
import { type Xkb, xkb } from "./Xkb.js"
import { type Commands, XPointer } from "./XPointer.js"
import { XWindow } from "./XWindow.js"

/** Every modifier but Mod2, which is Num Lock and changes no key that we press. */
const allButNumLock = 0xef
/** How long an interrupted action waits for the app to read its last keys, before their meanings are taken back. */
const lastKeysWithinMs = 500

class XTest {
  readonly pointer: Pointer
  private hasTyped = false

  constructor(
    private readonly client: Client,
    private readonly window: XWindow,
    private readonly fake: Requests.Xtest,
    private readonly xkb: Xkb,
    deadline: Deadline,
  ) {
    this.pointer = new XPointer(client, window, fake, this.send.bind(this), deadline)
  }

  readonly keyboard: Keyboard = { isAtomic: true, prepare: (strokes, later) => this.prepare(strokes, later) }

  /** An app looks a key up when it reads the event, so a lent key must keep its meaning until then. */
  async takeBackKeys(wasInterrupted: boolean) {
    const { client, xkb } = this
    if (!this.hasTyped || Layout.takeBack(await client.get(xkb.map)).size === 0) return
    if (wasInterrupted) await this.window.landed(new Deadline(lastKeysWithinMs, new AbortController().signal))
    await client.alone(async () => {
      const map = await client.get(xkb.map)
      const changes = Layout.takeBack(map)
      if (changes.size > 0) client.tell(xkb.change(map, changes))
    })
    await client.sync()
  }

  /**
   * Finds the keys for as many of the first strokes as the key map has. If it lacks even the first, spare keys are lent
   * to these strokes and the later ones.
   */
  private async findKeys(strokes: ReadonlyArray<Stroke>, later: ReadonlyArray<Stroke>) {
    const { client, fake, xkb } = this
    // The core keyboard takes on XTEST's map at XTEST's first event. Releasing a key that is not down is a harmless way
    // to bring that about before the map is read.
    client.tell(fake.keyUp(255))
    let [map, { layout }] = await Promise.all([client.get(xkb.map), client.get(xkb.state)])
    let known = Layout.placesIn(map, layout)
    const placeOf = ({ character, keysym }: Stroke) => {
      const place = known.get(keysym)
      // A command can't use the second meaning of a lent key, because the Shift that picks it would make it a different
      // chord.
      return character === undefined && place?.isShifted && Layout.isLent(map.keys.get(place.keycode))
        ? undefined
        : place
    }
    const changes =
      strokes[0] && placeOf(strokes[0])
        ? new Map()
        : Layout.lend(
            map,
            layout,
            [...strokes, ...later].map(({ keysym }) => keysym),
          )
    if (changes.size > 0) {
      client.tell(xkb.change(map, changes))
      map = Layout.changed(map, changes)
      known = Layout.placesIn(map, layout)
    }
    const found = strokes.map(placeOf)
    const places = found.slice(0, [...found, undefined].indexOf(undefined)).filter((place) => place !== undefined)
    return { known, places, hasChanged: changes.size > 0 }
  }

  private async prepare(strokes: ReadonlyArray<Stroke>, later: ReadonlyArray<Stroke>) {
    const { client, fake, xkb } = this
    this.hasTyped = true
    const { hasChanged, known, places } = await client.alone(() => this.findKeys(strokes, later))
    // The window manager reads the whole map again after each change. Without this wait, a long text would leave it so
    // far behind that the desktop hangs once the text has been typed.
    if (hasChanged) await this.window.managerCaughtUp()
    const keys = places.map(({ isShifted, keycode }, index) => {
      const modifiers = new Set([...(strokes[index]?.modifiers ?? []), ...(isShifted ? (["shift"] as const) : [])])
      return [...Array.from(modifiers, (name) => known.get(modifierKeysyms[name])?.keycode ?? 0), keycode]
    })
    const check = async (): Promise<Obstacle> => {
      if (places.length === 0) return "the key map has no spare key to type a character that the layout lacks"
      if (keys.flat().includes(0)) return "the key map has no key for one of the modifiers"
      const [obstacle, now, state] = await Promise.all([
        this.window.lacksFocus(),
        client.get(xkb.map),
        client.get(xkb.state),
      ])
      const current = Layout.placesIn(now, state.layout)
      const isSame = places.every((place, index) => current.get(strokes[index]?.keysym ?? 0)?.keycode === place.keycode)
      return obstacle ?? (isSame ? undefined : "the keyboard's layout changed, or somebody typed")
    }
    const events = keys.flatMap((held) => [...held.map(fake.keyDown), ...held.toReversed().map(fake.keyUp)])
    return { length: places.length, send: () => this.send(check, events) }
  }

  /**
   * Sends events if `check` finds no obstacle, with no modifier in effect. Caps Lock is turned off and on again in the
   * same write. A key that is held is released and not pressed again, since it would stick if the user had let go.
   * The events in `afterwards` follow once the server is free again.
   */
  private async send(check: () => Promise<Obstacle>, events: Commands, afterwards: Commands = []) {
    const { client, fake, xkb } = this
    const obstacle = await client.alone(async () => {
      let [obstacle, state] = await Promise.all([check(), client.get(xkb.state)])
      if (obstacle !== undefined) return obstacle
      if (state.held !== 0) {
        const [modifiers, isDown] = await Promise.all([
          client.get(Requests.modifierKeys),
          client.get(Requests.keysDown),
        ])
        client.tell(...modifiers.flat().filter(isDown).map(fake.keyUp))
        state = await client.get(xkb.state)
        if (state.held !== 0) return "a modifier key is held down"
      }
      client.tell(xkb.lock(allButNumLock, 0), ...events, xkb.lock(allButNumLock, state.locked))
    })
    if (obstacle === undefined) client.tell(...afterwards)
    await client.sync()
    return obstacle
  }
}

const noXtest = "this X server lacks XTEST or XKEYBOARD; start it with both extensions"

export const open = async ({ deadline, session, window: { id } }: Target): Promise<Seat> => {
  const client = await Client.open(session)
  const window = new XWindow(client, id, deadline)
  const connect = async () => {
    const [test, keys] = await Promise.all(["XTEST", "XKEYBOARD"].map((name) => client.get(Reads.extension(name))))
    if (!test || !keys || !(await client.get(xkb(keys).greet))) return undefined
    return new XTest(client, window, Requests.xtest(test, client.x.root), xkb(keys), deadline)
  }
  let connecting: Promise<XTest | undefined> | undefined
  const devices = () => (connecting ??= connect())
  return {
    keyboard: async () => (await devices())?.keyboard ?? noXtest,
    pointer: async () => (await devices())?.pointer ?? noXtest,
    lacksFocus: () => window.lacksFocus(),
    openMenu: () => window.openMenu(),
    // A window that has the focus may have a menu open, which would close if it were raised again.
    raise: async () => void ((await window.lacksFocus()) && (await window.raise())),
    close: () => window.close(),
    landed: () => window.landed(),
    release: async () => {
      await connecting
        ?.then((xtest) => xtest?.takeBackKeys(deadline.leftMs === 0))
        .catch(Log.ignoring("putting the key map back"))
      client.close()
    },
  }
}

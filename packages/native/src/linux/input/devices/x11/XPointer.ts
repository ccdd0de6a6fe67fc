/** The pointer on X11, through XTEST. */
import type { Deadline } from "../../../io/Deadline.js"
import * as Reads from "../../../x11/Requests.js"
import { type Button, clickPace, type Obstacle, type Pointer, type Spot } from "../Seat.js"
import type { Client } from "./Client.js"
import * as Requests from "./Requests.js"
import type { XWindow } from "./XWindow.js"

const buttons = { left: 1, middle: 2, right: 3 }
const Wheel = { up: 4, down: 5, left: 6, right: 7 }
/** A later click waits no longer than this for the window manager, or it would come too late to make a double click. */
const managerWithinMs = 100

export type Commands = ReadonlyArray<Requests.Command>

/** Sends events while the server is held, if `check` finds no obstacle, and `afterwards` once it is free again. */
type Send = (check: () => Promise<Obstacle>, events: Commands, afterwards?: Commands) => Promise<Obstacle>

export class XPointer implements Pointer {
  constructor(
    private readonly client: Client,
    private readonly window: XWindow,
    private readonly fake: Requests.Xtest,
    private readonly send: Send,
    private readonly deadline: Deadline,
  ) {}

  move(spot: Spot) {
    return this.send(() => this.isCovered(spot), [this.fake.move(spot)])
  }

  async click(spot: Spot, name: Button, clicks: number) {
    const { fake } = this
    const button = (await this.buttonFor())(buttons[name])
    // While the server is held, no window manager can pass a press on, and so the app would not see that it lasts.
    const obstacle = await this.sendAt(spot, [fake.buttonDown(button)], [fake.buttonUp(button, clickPace.holdMs)])
    if (obstacle !== undefined) return obstacle
    for (let sent = 1; sent < clicks; sent++) await this.clickAgain(button)
    return this.passedOn(clicks)
  }

  async wheel(spot: Spot, dx: number, dy: number) {
    const { fake } = this
    const meanings = [
      ...Array(Math.abs(dy)).fill(dy < 0 ? Wheel.up : Wheel.down),
      ...Array(Math.abs(dx)).fill(dx < 0 ? Wheel.left : Wheel.right),
    ]
    const notches = meanings.map(await this.buttonFor()).flatMap((each) => [fake.buttonDown(each), fake.buttonUp(each)])
    return (await this.sendAt(spot, notches)) ?? this.passedOn(meanings.length)
  }

  /**
   * Qt sees two single clicks if a lagging window manager lets go of the first press while the button is down for the
   * second. So the second waits for the manager, and if that takes too long, its button is not held down.
   */
  private async clickAgain(button: number) {
    const { client, fake } = this
    const catchingUp = this.window.managerCaughtUp().then(() => true)
    const holdMs = (await this.deadline.race(catchingUp, managerWithinMs)) ? clickPace.holdMs : 0
    client.tell(fake.buttonDown(button, clickPace.betweenMs), fake.buttonUp(button, holdMs))
    await Promise.all([client.sync(), catchingUp])
  }

  /** Gives the button that has a meaning, which differs on a left-handed mouse. */
  private async buttonFor() {
    const mapped = await this.client.get(Requests.buttonMeanings)
    return (meaning: number) => mapped.indexOf(meaning) + 1 || meaning
  }

  private async isCovered(spot: Spot) {
    const screen = await this.client.get(Reads.geometry(this.client.x.root))
    const isOnScreen = spot.x >= 0 && spot.y >= 0 && spot.x < screen.width && spot.y < screen.height
    return isOnScreen ? this.window.isCovered(spot) : "that point is off the screen"
  }

  private async sendAt(spot: Spot, events: Commands, afterwards?: Commands) {
    // The user may have moved the pointer since we did.
    const { x, y } = await this.client.get(Requests.pointerPlace(this.client.x.root))
    const back = x === spot.x && y === spot.y ? [] : [this.fake.move(spot)]
    return this.send(() => this.isCovered(spot), [...back, ...events], afterwards)
  }

  /**
   * A window manager holds each press back until it has seen it. This waits for that, or the ping that `landed` sends
   * would reach the app before the presses do.
   */
  private async passedOn(presses: number): Promise<undefined> {
    const { client } = this
    for (let press = 0; press < presses && (await client.get(Requests.isGrabbed("pointer", client.helper))); press++)
      await this.window.managerCaughtUp()
  }
}

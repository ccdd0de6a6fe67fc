/** Takes pictures of one X window, and reads its pixels only when the server has said that it was drawn in. */
import { type Bounds, Box, type Picture, type Reading, type WindowFacts, type WindowPicture } from "deskwait/port"
import * as Unseen from "../../pictures/Unseen.js"
import type { Deadline } from "../io/Deadline.js"
import { Reconnecting } from "../io/Reconnecting.js"
import * as Damage from "./Damage.js"
import * as Pixels from "./Pixels.js"
import * as Requests from "./Requests.js"
import type { Server } from "./Server.js"

const visibilityChanges = 1 << 16
const visibilityEvent = 15
/** A top-level window was unmapped, mapped, moved or restacked. */
const stackEvents = [18, 19, 22, 26]

type Following = Server & { readonly damage: Awaited<ReturnType<typeof Damage.follow>> }

type Taken = Reading<WindowPicture | undefined>

/** Pads a picture of the `part` of a window that is on the screen to the size of the whole window. */
const padded = (picture: Picture, part: Bounds, { height, width }: Bounds): Picture => {
  if (picture.width === width && picture.height === height) return picture
  const pixels = new Uint32Array(width * height)
  for (let y = 0; y < part.height; y++) {
    pixels.set(picture.pixels.subarray(y * part.width, (y + 1) * part.width), (part.y + y) * width + part.x)
  }
  return { width, height, pixels }
}

export class Camera {
  /**
   * They are called whenever the picture may have changed. If the cause is that the app drew, they get the box that it
   * drew in.
   */
  readonly listeners = new Set<(box: Bounds | undefined) => void>()
  private readonly exposure = Unseen.afterExposure()
  private readonly server: Reconnecting<Following>
  /** The pixels that were last read, unless the window has been drawn in since. */
  private current: { readonly area: string; readonly read: Promise<Reading<Picture | undefined>> } | undefined
  /** Where the picture begins within the X window, which may draw a shadow round it. */
  private corner = { x: 0, y: 0 }
  private wasHidden = false

  constructor(
    connect: () => Promise<Server>,
    /**
     * A connection that follows no damage. Reading an image can make the server finish a pending drawing, and it then
     * writes the damage event into the middle of the image, which shifts every pixel and garbles what comes after.
     */
    private readonly forImages: () => Promise<Server>,
    private readonly id: number,
  ) {
    this.server = new Reconnecting("the X server", async () => this.follow(await connect()))
  }

  async take(window: WindowFacts, deadline: Deadline): Promise<Taken> {
    const { problem, value } = await this.server.use(deadline, async (x): Promise<Taken> => {
      // X sends events in order with its answers. So once these requests are answered, every drawing from before this
      // call has been reported.
      const place = await Pixels.survey(x, this.id)
      if (place === undefined) return Unseen.closed
      const { drawn, hidden, onScreen, whole } = place
      // Under a compositor a covered window keeps its pixels, but its app may well stop drawing them.
      const isCovered = place.isCovered && (hidden.length > 0 || !window.isKey)
      this.wasHidden = hidden.length > 0 || isCovered
      if (!window.isOnScreen || onScreen === undefined) return Unseen.away(window)
      if (isCovered) return Unseen.covered

      this.corner = Box.relativeTo(whole, drawn)
      const area = Box.relativeTo(whole, onScreen)
      const key = JSON.stringify([area, drawn.width, drawn.height])
      if (x.damage === undefined || this.current?.area !== key) {
        const read = this.read(x, area).then(({ gaps, value }) => ({
          gaps,
          value: value && padded(value, Box.relativeTo(drawn, onScreen), drawn),
        }))
        this.current = { area: key, read }
      }
      const { gaps, value: picture } = await this.current.read
      return {
        gaps,
        value: picture && { ...picture, scale: 1, hidden: [...hidden, ...this.exposure.hiddenParts(drawn)] },
      }
    })
    return value ?? Unseen.none("incomplete_read", problem)
  }

  /** A read that brings no picture is not kept, so that the next look tries again. */
  private async read({ damage }: Following, area: Bounds) {
    let image: Reading<Picture | undefined> | undefined
    try {
      const [x] = await Promise.all([this.forImages(), damage?.clear()])
      image = await Pixels.read(x, this.id, area)
      return image
    } finally {
      if (image?.value === undefined) this.current = undefined
    }
  }

  private async follow(x: Server) {
    this.current = undefined
    const damage = await Damage.follow(x, this.id)
    x.connection.onEvent = (event) => {
      const box = damage?.boxIn(event)
      const kind = event.readUInt8(0) & 0x7f
      // When a covering window moves from one part of this window to another, it exposes some of it, but X sends no
      // visibility event. So while any part is hidden, every change of the stack counts as an exposure.
      const isExposure = kind === visibilityEvent || (this.wasHidden && stackEvents.includes(kind))
      if (box === undefined && !isExposure) return
      if (isExposure) this.exposure.expose()
      this.current = undefined
      for (const listener of this.listeners) listener(box && Box.relativeTo(this.corner, box))
    }
    x.connection.tell(Requests.selectEvents(this.id, visibilityChanges))
    x.connection.tell(Requests.selectEvents(x.root, Requests.Events.substructure))
    return { ...x, damage }
  }
}

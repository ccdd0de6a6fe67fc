/** The simulated keyboard and pointer: what each posted event does, to whatever has the focus or lies under it. */
import type { Node } from "./App.js"
import type { Mac } from "./Mac.js"

export interface PostedEvent {
  readonly type: string
  readonly flags: number
  readonly x: number
  readonly y: number
  readonly keyboardEventKeycode?: number
  readonly text?: string
  readonly mouseEventClickState?: number
  readonly wheel?: ReadonlyArray<number>
}

/** What key codes 0 to 50 type: by themselves, with Shift, and with Command. A dot marks a key that types nothing. */
const us = "asdfhgzxcv§bqweryt123465=97-80]ou[ip·lj'k;\\,/nm.· `"
export const layouts = {
  us: [us, 'ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP·LJ"K:|<?NM>· ~', us],
  french: [
    "qsdfhgwxcv@bazeryt&é\"'§(-çè)!à$ou^ip·ljùkm`;=n,:· <",
    "QSDFHGWXCV#BAZERYT123465_97°80*OU¨IP·LJ%KM£.+N?/· >",
  ],
  russian: [
    "фывапрячсмёийцукне123465=97-80ъщгхшз·доэлжёб/тью· ]",
    'ФЫВАПРЯЧСМЁИЙЦУКНЕ!"№%,:+(._;)ЪЩГХШЗ·ДОЭЛЖЁБ?ТЬЮ· [',
    us,
  ],
}

const named: Record<number, string> = {
  36: "return",
  48: "tab",
  51: "backspace",
  53: "escape",
  117: "delete",
  122: "f1",
}
const modifierKeys = [55, 56, 58, 59]
const modifierFlags = { ctrl: 1 << 18, alt: 1 << 19, shift: 1 << 17, cmd: 1 << 20 }

export class Devices {
  layout: ReadonlyArray<string> = layouts.us
  /** Every event but a key's release, in words. */
  readonly log: Array<string> = []
  readonly keysDown = new Set<number>()
  /** Runs after each key press, so that a test can take the focus away in the middle of a text. */
  afterKey: (() => unknown) | undefined
  private selected: Node | undefined

  constructor(private readonly mac: Mac) {}

  layersOf(code: number) {
    const [plain = "", shifted = "", withCommand = plain] = this.layout
    return [plain, shifted, withCommand].map((layer) => layer[code] ?? "")
  }

  /** The deepest element at the point, in the front surface there. */
  hit(x: number, y: number) {
    for (const app of this.mac.apps) {
      const surface = app.surfaces.find(
        ({ frame: { Height, Width, X, Y }, place }) =>
          place === "screen" && x >= X && x < X + Width && y >= Y && y < Y + Height,
      )
      const top = surface && app.everyNode().find(({ windowId }) => windowId === surface.id)
      if (top) return { app, node: top.all().findLast((each) => each.contains(x, y)) ?? top }
    }
    return undefined
  }

  post(event: PostedEvent) {
    const { keyboardEventKeycode: code = 0, mouseEventClickState: clicks, type, wheel, x, y } = event
    if (type === "keyUp") return this.keysDown.delete(code)
    if (type === "keyDown") return this.press(code, event)
    const target = this.hit(x, y)?.node
    const what = `${type}${clicks ? ` ${clicks}` : ""}${wheel ? ` ${wheel}` : ""}`
    this.log.push(`${what} at ${x},${y}`)
    return target?.onPointer?.(what)
  }

  private press(code: number, { flags, text }: PostedEvent) {
    this.keysDown.add(code)
    if (modifierKeys.includes(code)) return
    const held = Object.entries(modifierFlags).flatMap(([name, flag]) => (flags & flag ? name : []))
    const key = named[code] ?? this.layersOf(code)[held.includes("cmd") ? 2 : 0]
    const chord = text ?? [...held, key].join("+")
    this.log.push(chord)
    const [app] = this.mac.apps
    const field = app?.focus
    if (chord === "cmd+a") this.selected = field
    else if (field && (text !== undefined || chord === "backspace")) {
      const before = field === this.selected ? "" : String(field.attributes.AXValue ?? "")
      field.attributes.AXValue = text === undefined ? before.slice(0, -1) : before + text
      field.onEdit?.(field.attributes.AXValue)
      this.selected = undefined
      this.mac.notify(app, "AXValueChanged")
    } else app?.shortcuts[chord]?.()
    this.afterKey?.()
  }
}

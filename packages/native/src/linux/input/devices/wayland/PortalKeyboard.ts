/**
 * Keys through the portal. The compositor presses whichever key has a keysym in the layout in use, and silently drops
 * one that no key has. So the layout is read first, and other characters are entered by their code points.
 */
import type { Remote } from "../../../portal/Remote.js"
import type { Keyboard, Obstacle } from "../Seat.js"
import { keysymOf, keysymsOf, modifierKeysyms, type Stroke } from "../Strokes.js"

/** The keysyms that a layout types. */
export type Layout = Pick<ReadonlySet<number>, "has">

export interface Layouts {
  /** Makes sure that a layout which `suits` is in use, and gives it. Undefined if the user has none such. */
  readonly choose: (suits: (layout: Layout) => boolean) => Promise<Layout | string | undefined>
  readonly isCapsLocked: () => Promise<boolean>
}

const capsLock = 0xffe5
const { ctrl, shift } = modifierKeysyms

/** GTK, and the browsers, take Ctrl+Shift+U, a character's code point in hexadecimal, and a space. */
const byCodePoint = (character: string) => [
  [ctrl, shift, keysymOf("u")],
  ...Array.from(`${character.codePointAt(0)?.toString(16)} `, (digit) => [keysymOf(digit)]),
]

const chordsFor = (stroke: Stroke, layout: Layout, takesCodePoints: boolean) =>
  stroke.character !== undefined && takesCodePoints && !layout.has(stroke.keysym)
    ? byCodePoint(stroke.character)
    : [keysymsOf(stroke)]

interface Parts {
  readonly remote: Remote
  readonly layouts: Layouts
  readonly takesCodePoints: boolean
  readonly lacksFocus: () => Promise<Obstacle>
  /** Is called with the number of key events that were sent. */
  readonly count: (events: number) => void
}

export const make = ({ count, lacksFocus, layouts, remote, takesCodePoints }: Parts): Keyboard => {
  let layout: Layout = new Set()
  let isCapsLocked = false
  return {
    isAtomic: false,
    ready: async (strokes) => {
      const chosen = await layouts.choose((each) =>
        strokes.every((stroke) =>
          chordsFor(stroke, each, takesCodePoints)
            .flat()
            .every((key) => each.has(key)),
        ),
      )
      if (typeof chosen === "string") return chosen
      if (chosen === undefined) {
        return takesCodePoints
          ? "none of your keyboard layouts has the keys for that; add a Latin one in the desktop's settings"
          : "none of your keyboard layouts has the keys for that, and this app takes no others through the portal; use type on the field"
      }
      layout = chosen
      isCapsLocked = await layouts.isCapsLocked()
      return undefined
    },
    prepare: async (strokes) => {
      const chords = strokes.flatMap((stroke) => chordsFor(stroke, layout, takesCodePoints))
      const all = isCapsLocked ? [[capsLock], ...chords, [capsLock]] : chords
      const send = async () => {
        const obstacle = await lacksFocus()
        if (obstacle !== undefined) return obstacle
        for (const chord of all) await remote.chord(chord)
        // Each key is pressed and released, and a capital adds a press and a release of Shift.
        count(4 * all.flat().length)
        return undefined
      }
      return { length: strokes.length, send }
    },
  }
}

/** Which key types a keysym. One that the user's layout lacks is lent a spare key, which no keyboard has. */
import type { Key, KeyMap } from "./Xkb.js"

export interface Place {
  readonly keycode: number
  readonly isShifted: boolean
}

const blank: Key = { types: 0, layouts: 0, width: 0, keysyms: [] }

/**
 * A lent key has one layout, and the flag that clamps all others to it. That flag changes nothing on such a key, so it
 * serves as a mark by which we know the keys that a killed process left behind.
 */
const lentMark = 0x41

const twoLevels = 1

const lent = (...keysyms: [plain: number, shifted: number]): Key => ({
  types: twoLevels,
  layouts: lentMark,
  width: 2,
  keysyms,
})
export const isLent = (key: Key | undefined) => key?.layouts === lentMark && key.types === twoLevels

/** Toolkits take the lowest keycode for "no key". */
const isSpare = (keycode: number, key: Key, map: KeyMap) =>
  keycode > map.minKeycode && (key.keysyms.length === 0 || isLent(key))

/** The keysyms that a layout types, by default plain or with Shift. A plain key wins, and then the lowest. */
export const placesIn = ({ keys }: KeyMap, layout: number, levels = [0, 1]) => {
  const places = new Map<number, Place>()
  for (const level of levels) {
    for (const [keycode, { keysyms, layouts, width }] of keys) {
      const keysym = level < width ? keysyms[(layout % (layouts & 0xf)) * width + level] : undefined
      if (keysym && !places.has(keysym)) places.set(keysym, { keycode, isShifted: level === 1 })
    }
  }
  return places
}

/**
 * The changes that lend the spare keys to the next keysyms that the layout lacks, as many as fit. Every app reads the
 * whole map again after a change, which takes a window manager long, so each key holds two and all are filled at once.
 */
export const lend = (map: KeyMap, layout: number, keysyms: ReadonlyArray<number>) => {
  const own = placesIn(changed(map, takeBack(map)), layout)
  const lacking = [...new Set(keysyms)].filter((keysym) => !own.has(keysym))
  const spare = [...map.keys].flatMap(([keycode, key]) => (isSpare(keycode, key, map) ? keycode : []))
  return new Map(
    spare.map((keycode, index) => {
      const plain = lacking[index]
      return [keycode, plain === undefined ? blank : lent(plain, lacking[spare.length + index] ?? plain)]
    }),
  )
}

export const changed = (map: KeyMap, changes: ReadonlyMap<number, Key>): KeyMap => ({
  ...map,
  keys: new Map([...map.keys, ...changes]),
})

/** The changes that take back every lent key. */
export const takeBack = ({ keys }: KeyMap) =>
  new Map([...keys].flatMap(([keycode, key]) => (isLent(key) ? [[keycode, blank] as const] : [])))

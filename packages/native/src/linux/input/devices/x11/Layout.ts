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

const lent = (keysym: number): Key => ({ types: 0, layouts: lentMark, width: 1, keysyms: [keysym] })
const isLent = ({ layouts, width }: Key) => layouts === lentMark && width === 1

/** Toolkits take the lowest keycode for "no key". */
const isSpare = (keycode: number, key: Key, map: KeyMap) =>
  keycode > map.minKeycode && (key.keysyms.length === 0 || isLent(key))

/** The keysyms that are typed plain or with Shift under a layout. A plain key wins, and then the lowest. */
export const placesIn = ({ keys }: KeyMap, layout: number) => {
  const places = new Map<number, Place>()
  for (const level of [0, 1]) {
    for (const [keycode, { keysyms, layouts, width }] of keys) {
      const keysym = level < width ? keysyms[(layout % (layouts & 0xf)) * width + level] : undefined
      if (keysym && !places.has(keysym)) places.set(keysym, { keycode, isShifted: level === 1 })
    }
  }
  return places
}

/** Finds keys for as many of the first keysyms as the spare keys allow, and says which keys must change for that. */
export const assign = (map: KeyMap, layout: number, keysyms: ReadonlyArray<number>) => {
  const known = placesIn(map, layout)
  // Blank keys go first, and those that this run needs last, so that the map changes as seldom as it can.
  const worth = ({ keysyms: [held] }: Key) => (held === undefined ? 0 : keysyms.includes(held) ? 2 : 1)
  const spare = [...map.keys]
    .filter(([code, key]) => isSpare(code, key, map))
    .sort(([, a], [, b]) => worth(a) - worth(b))
  const changes = new Map<number, Key>()
  const places: Array<Place> = []
  for (const keysym of keysyms) {
    let place = known.get(keysym)
    if (place === undefined) {
      const [keycode, old] = spare.find(([code]) => !places.some((used) => used.keycode === code)) ?? []
      if (keycode === undefined) break
      place = { keycode, isShifted: false }
      known.delete(old?.keysyms[0] ?? 0)
      known.set(keysym, place)
      changes.set(keycode, lent(keysym))
    }
    places.push(place)
  }
  return { places, changes }
}

/** The changes that take back every lent key. */
export const takeBack = ({ keys }: KeyMap) =>
  new Map([...keys].flatMap(([keycode, key]) => (isLent(key) ? [[keycode, blank] as const] : [])))

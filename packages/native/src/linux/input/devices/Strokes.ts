/** Text and chords as keysyms, the names for keys that X, the portal and wtype all go by. */
import { type Chord, type KeyName, keyNames, type Modifier } from "deskwait/port"

export const modifierKeysyms = { ctrl: 0xffe3, alt: 0xffe9, shift: 0xffe1, meta: 0xffeb } as const

/** One key, pressed and released while its modifiers are held. */
export interface Stroke {
  readonly keysym: number
  readonly modifiers: ReadonlyArray<keyof typeof modifierKeysyms>
  /** What it types. A stroke without one is a command, which may rightly move the focus or close the window. */
  readonly character?: string
}

const namedKeysyms: Readonly<Record<KeyName, number>> = {
  enter: 0xff0d,
  tab: 0xff09,
  escape: 0xff1b,
  space: 0x20,
  backspace: 0xff08,
  delete: 0xffff,
  insert: 0xff63,
  menu: 0xff67,
  home: 0xff50,
  left: 0xff51,
  up: 0xff52,
  right: 0xff53,
  down: 0xff54,
  page_up: 0xff55,
  page_down: 0xff56,
  end: 0xff57,
  f1: 0xffbe,
  f2: 0xffbf,
  f3: 0xffc0,
  f4: 0xffc1,
  f5: 0xffc2,
  f6: 0xffc3,
  f7: 0xffc4,
  f8: 0xffc5,
  f9: 0xffc6,
  f10: 0xffc7,
  f11: 0xffc8,
  f12: 0xffc9,
}

/** Latin-1 characters are their own keysyms, and the rest of Unicode lies at this offset. */
const firstOfUnicode = 0x0100_0000

export const keysymOf = (character: string) => {
  const codePoint = character.codePointAt(0) ?? 0
  return codePoint < 0x100 ? codePoint : firstOfUnicode + codePoint
}

export const ofChord = ({ key, modifiers }: Chord): Stroke => ({
  keysym: "name" in key ? namedKeysyms[key.name] : keysymOf(key.character),
  modifiers: [...new Set(modifiers.map((modifier) => (modifier === "primary" ? "ctrl" : modifier)))],
})

/** For chords that are written in this layer's own source, such as "ctrl+a delete". Core parses those of users. */
export const ofLiteral = (chords: string) =>
  chords
    .toLowerCase()
    .split(" ")
    .map((chord) => {
      const [last = "", ...modifiers] = chord.split("+").reverse()
      const name = keyNames.find((each) => each.replace("_", "") === last.replace("_", ""))
      if (name === undefined && [...last].length !== 1) throw new TypeError(`"${last}" is no key`)
      return ofChord({ key: name ? { name } : { character: last }, modifiers: modifiers as Array<Modifier> })
    })

export const ofText = (text: string) =>
  Array.from(text, (character): Stroke => {
    if (character === "\n") return { keysym: namedKeysyms.enter, modifiers: [] }
    if (character === "\t") return { keysym: namedKeysyms.tab, modifiers: [] }
    return { keysym: keysymOf(character), modifiers: [], character }
  })

/** The keys to hold down together, the modifiers first. */
export const keysymsOf = ({ keysym, modifiers }: Stroke) => [...modifiers.map((name) => modifierKeysyms[name]), keysym]

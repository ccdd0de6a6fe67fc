/** Reads chords as people and models write them: `ctrl+s`, `Cmd+Shift+P`, `alt+F4`, `Page_Down`. */
import * as Either from "effect/Either"
import { type Chord, type KeyName, keyNames, type Modifier } from "../port/index.js"

const modifiers = new Map<string, Modifier>([
  ["ctrl", "ctrl"],
  ["control", "ctrl"],
  ["alt", "alt"],
  ["option", "alt"],
  ["shift", "shift"],
  ["meta", "meta"],
  ["super", "meta"],
  ["win", "meta"],
  ["cmd", "meta"],
  ["command", "meta"],
  ["primary", "primary"],
  ["mod", "primary"],
])

const fold = (word: string) => word.toLowerCase().replace(/[_-]/g, "")

const otherNames = {
  return: "enter",
  esc: "escape",
  del: "delete",
  ins: "insert",
  contextmenu: "menu",
  pgup: "page_up",
  pgdn: "page_down",
  arrowup: "up",
  arrowdown: "down",
  arrowleft: "left",
  arrowright: "right",
} satisfies Record<string, KeyName>

const punctuation = { plus: "+", minus: "-", equal: "=", comma: ",", period: ".", slash: "/", backslash: "\\" }

const namedKeys = new Map<string, Chord["key"]>([
  ...keyNames.map((name) => [fold(name), { name }] as const),
  ...Object.entries(otherNames).map(([word, name]) => [word, { name }] as const),
  ...Object.entries(punctuation).map(([word, character]) => [word, { character }] as const),
])

const isCharacter = (word: string) => /^[^\p{Cc}\p{Cs}]$/u.test(word)

const chordOf = (written: string): Either.Either<Chord, string> => {
  // A plus sign that ends the chord is a key, as in "ctrl++".
  const words = written.split(/\+(?!$)/)
  const last = words.pop() ?? ""
  const held = words.map((word) => modifiers.get(fold(word)))
  if (!held.every((modifier) => modifier !== undefined))
    return Either.left("has a modifier that is none of ctrl, alt, shift, meta and primary")
  if (modifiers.has(fold(last).replace(/\+$/, "")))
    return Either.left("has a modifier and no key, where ctrl+s has both")

  const lower = isCharacter(last.toLowerCase()) ? last.toLowerCase() : last
  const key = isCharacter(last) ? { character: lower } : namedKeys.get(fold(last))
  if (key === undefined) {
    const names = keyNames.filter((name) => !/^f\d/.test(name)).join(", ")
    return Either.left(
      `names no key. Give one character, or ${names} or f1 to f12, joined to modifiers by +. To type words, use \`text\``,
    )
  }
  // Menus print Ctrl+S for what is pressed without Shift, so a capital means Shift only where it stands alone.
  const isShifted = held.length === 0 && isCharacter(last) && lower !== last
  return Either.right({ modifiers: isShifted ? ["shift"] : [...new Set(held)], key })
}

/** A mistake is named by its place and never quoted, since it may be a password that was meant for `text`. */
export const parse = (keys: string): Either.Either<ReadonlyArray<Chord>, string> =>
  Either.all(
    (keys.normalize("NFC").match(/\S+/g) ?? []).map((written, index) =>
      Either.mapLeft(chordOf(written), (problem) => `Chord ${index + 1} of \`keys\` ${problem}`),
    ),
  )

/** A chord in the form that `parse` reads. */
export const format = ({ key, modifiers }: Chord) => [...modifiers, "name" in key ? key.name : key.character].join("+")

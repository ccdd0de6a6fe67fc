/** Text and chords, as real key events. */
import type { Chord, ElementRef, KeyName, Modifier, Outcome } from "deskwait/port"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Protocol from "../Protocol.js"
import * as Failures from "./Failures.js"
import { comesTrue, type Hand } from "./Hand.js"

/** The virtual key codes of Carbon's Events.h, which are the same in every layout. */
const codes: Record<KeyName, number> = {
  ...{ enter: 36, tab: 48, space: 49, backspace: 51, escape: 53, menu: 110, insert: 114, delete: 117 },
  ...{ home: 115, page_up: 116, end: 119, page_down: 121, left: 123, right: 124, down: 125, up: 126 },
  ...{ f1: 122, f2: 120, f3: 99, f4: 118, f5: 96, f6: 97, f7: 98, f8: 100, f9: 101, f10: 109, f11: 103, f12: 111 },
}

const command = { code: 55, flag: 1 << 20 }
const modifierKeys: Record<Modifier, typeof command> = {
  shift: { code: 56, flag: 1 << 17 },
  ctrl: { code: 59, flag: 1 << 18 },
  alt: { code: 58, flag: 1 << 19 },
  meta: command,
  primary: command,
}

/** One character or one chord. */
interface Press {
  readonly strokes: ReadonlyArray<Protocol.Stroke>
  /**
   * True for a chord, Tab or Enter. These may move the focus or open a dialog, so the focus is checked again before the
   * next press.
   */
  readonly isCommand: boolean
}

const tap = (code: number, flags = 0, text?: string) => [true, false].map((isDown) => ({ code, isDown, flags, text }))

const held = (modifiers: ReadonlyArray<Modifier>, code: number): Press => {
  const keys = Arr.dedupe(modifiers.map((modifier) => modifierKeys[modifier]))
  const flagsOf = (count: number) => keys.slice(0, count).reduce((flags, { flag }) => flags | flag, 0)
  const downs = keys.map((key, index) => ({ code: key.code, isDown: true, flags: flagsOf(index + 1) }))
  const ups = keys.map((key, index) => ({ code: key.code, isDown: false, flags: flagsOf(index) })).reverse()
  return { strokes: [...downs, ...tap(code, flagsOf(keys.length)), ...ups], isCommand: true }
}

const ofChord = ({ key, modifiers }: Chord, layout: Protocol.Layout) => {
  if ("name" in key) return Effect.succeed(held(modifiers, codes[key.name]))
  const typing = (layer: "plain" | "shifted" | "withCommand") => layout.find((each) => each[layer] === key.character)
  const hasCommand = modifiers.some((modifier) => modifierKeys[modifier] === command)
  // In a layout of another script, shortcuts go by the Latin letters that the keys type under Command. This holds for
  // shortcuts with Control too.
  const latin = modifiers.some((modifier) => modifier !== "shift") ? typing("withCommand") : undefined
  const unshifted = hasCommand ? (latin ?? typing("plain")) : (typing("plain") ?? latin)
  const found = unshifted ?? typing("shifted")
  return found === undefined
    ? Failures.notSent(`no key types ${JSON.stringify(key.character)} in this keyboard layout; send it as text`)
    : Effect.succeed(held(unshifted ? modifiers : [...modifiers, "shift"], found.code))
}

/**
 * Splits text into graphemes, one for each key press. An event carries at most 20 UTF-16 units, so a longer grapheme is
 * split into its code points.
 */
const pieces = (text: string) =>
  Array.from(new Intl.Segmenter().segment(text)).flatMap(({ segment }) =>
    segment.length > 20 ? [...segment] : segment,
  )

const ofPiece = (piece: string): Press => {
  if (piece === "\t") return held([], codes.tab)
  return /^[\r\n]/.test(piece) ? held([], codes.enter) : { strokes: tap(0, 0, piece), isCommand: false }
}

/**
 * Keys are sent in runs, and the focus is checked before each, so at most this many characters can go to the wrong
 * place.
 */
const longestRun = 8
/** An estimate of the time for one character: its two events, and its share of the checks around a run. */
const msPerPress = 15

const inRuns = (presses: ReadonlyArray<Press>) => {
  const runs: Array<Array<Press>> = []
  for (const press of presses) {
    const run = runs.at(-1)
    if (run === undefined || run.length === longestRun || run.at(-1)?.isCommand) runs.push([press])
    else run.push(press)
  }
  return runs
}

export const hasTimeFor = (hand: Hand, text: string) =>
  Effect.map(hand.left, (ms) => pieces(text).length * msPerPress < ms)

export const compose = (hand: Hand, parts: ReadonlyArray<string | Chord>) =>
  Effect.gen(function* () {
    const needsLayout = parts.some((part) => typeof part !== "string" && "character" in part.key)
    const layout = needsLayout ? yield* hand.ask(Protocol.layout) : []
    const presses = yield* Effect.forEach(parts, (part) =>
      typeof part === "string" ? Effect.succeed(pieces(part).map(ofPiece)) : Effect.map(ofChord(part, layout), Arr.of),
    )
    return presses.flat()
  })

/** Puts the focus on the element, and says whether the element has it. */
export const focus = (hand: Hand, ref: ElementRef) => {
  const isFocused = Effect.map(hand.describe(ref, "AXFocused"), ({ values }) => values.AXFocused === 1)
  return Effect.gen(function* () {
    if (yield* isFocused) return true
    return (yield* hand.write(ref, "AXFocused", { flag: true }))._tag === "Some" && (yield* comesTrue(isFocused))
  })
}

/**
 * Sends the presses to the window. With `ref`, that element must have the focus up to the first command, which may move
 * it. With `mustStay`, it must have the focus throughout.
 */
export const send = (
  hand: Hand,
  presses: ReadonlyArray<Press>,
  ref: ElementRef | undefined,
  { mustStay = false } = {},
) =>
  Effect.gen(function* () {
    let sent = 0
    let outcome: Outcome = {}
    const stopped = (fault: Protocol.Fault) =>
      sent === 0
        ? Failures.ofFault(fault)
        : Failures.failed(
            `${sent} of ${presses.length} keys were sent, and perhaps the last few went elsewhere, when ${Failures.explain(fault)}. Look before trying again.`,
          )
    for (const run of inRuns(presses)) {
      const isPinned = mustStay || !presses.slice(0, sent).some(({ isCommand }) => isCommand)
      const strokes = run.flatMap((press) => press.strokes)
      const request = Protocol.keys({ ...hand.on(isPinned ? ref : undefined), strokes })
      outcome = yield* Effect.catchTag(hand.send(request), "Fault", stopped)
      sent += run.length
    }
    return outcome
  })

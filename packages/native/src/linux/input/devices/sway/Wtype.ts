/** Keys on wlroots compositors, through wtype. It plugs in a keyboard with a map of its own, so the user's plays no part. */
import { spawn } from "node:child_process"
import { once } from "node:events"
import { text } from "node:stream/consumers"
import type { Env } from "../../../session/Env.js"
import type { Keyboard, Obstacle } from "../Seat.js"
import type { Stroke } from "../Strokes.js"

const modifierNames = { ctrl: "ctrl", alt: "alt", shift: "shift", meta: "logo" }
const hungMs = 10_000

/**
 * wtype gives its keys codes from 1 up, in the order in which it meets them. Chromium goes by those codes too, and
 * takes 1 for Escape and 14 for Backspace. So code 1 is used up by releasing a key that is not down, and a run has at
 * most twelve different characters, which get the codes 2 to 13.
 */
const skipEscape = ["-p", "VoidSymbol"]
const mostDistinct = 12

/** Text goes by stdin, because any user can read a command line. A run is never cut short, which could leave a key down. */
const wtype = async (env: Env, args: ReadonlyArray<string>, input = "") => {
  const child = spawn("wtype", args, { env: { ...env, LC_ALL: "C.UTF-8" }, detached: true, timeout: hungMs })
  child.stdin.on("error", () => {}).end(input)
  const [[code], complaint] = await Promise.all([once(child, "close"), text(child.stderr)])
  if (code !== 0) throw new Error(`wtype failed: ${complaint.trim() || "it did not end"}`)
}

const chordArguments = ({ keysym, modifiers }: Stroke) => {
  const names = modifiers.map((modifier) => modifierNames[modifier])
  // wtype's keys have only one level, so Shift alone would not make a letter a capital.
  const isCapital = modifiers.includes("shift") && keysym >= 0x61 && keysym <= 0x7a
  const key = `0x${(isCapital ? keysym - 0x20 : keysym).toString(16)}`
  return [...names.flatMap((name) => ["-M", name]), "-k", key, ...names.flatMap((name) => ["-m", name])]
}

export const keyboard = async (
  env: Env,
  lacksFocus: () => Promise<Obstacle>,
  count: (events: number) => void,
): Promise<Keyboard | string> => {
  try {
    await wtype(env, ["-"])
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    return code === "ENOENT" ? "keys on sway need the program wtype, which is not installed" : message
  }
  return {
    isAtomic: false,
    prepare: async (strokes) => {
      const characters = strokes.map(({ character = "" }) => character)
      const run = characters.filter((_, index) => new Set(characters.slice(0, index + 1)).size <= mostDistinct)
      const command = strokes.find(({ character }) => character === undefined)
      const send = async () => {
        const obstacle = await lacksFocus()
        if (obstacle !== undefined) return obstacle
        await wtype(env, [...skipEscape, ...(command ? chordArguments(command) : ["-"])], run.join(""))
        count(2 * run.length)
        return undefined
      }
      return { length: run.length, send }
    },
  }
}

/** Reads the text in pictures. That takes seconds, so no picture is read twice, and a desktop reads one at a time. */
import * as Effect from "effect/Effect"
import { perDesktop } from "../desktop/PerDesktop.js"
import * as Port from "../desktop/Port.js"
import { endOfReads } from "../desktop/Reader.js"
import type { Gap, Reading, WindowPicture } from "../port/index.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import * as Baseline from "./Baseline.js"
import type { Sight } from "./Eye.js"
import * as Pictures from "./Pictures.js"

type Recognized = Reading<string | undefined>

const mostRemembered = 32

const unread = (reason: Gap["reason"], detail: string): Recognized => ({ value: undefined, gaps: [{ reason, detail }] })

const outOfTime = unread("truncated_deadline", "time ran out while the picture was being read; allow a longer timeout")

const recognizerOf = perDesktop(({ recognize }) => {
  const lock = Effect.unsafeMakeSemaphore(1)
  const texts = new Map<string, Recognized>()

  return (look: Look, whole: WindowPicture) =>
    Effect.gen(function* () {
      if (recognize === undefined) return unread("incomplete_read", "this desktop can't read text in pictures")
      const picture = Pictures.withoutHidden(whole)
      const key = Pictures.keyOf(picture)
      const leftMs = Effect.map(Moment.millis, (now) => Math.max(1, Math.round(endOfReads(look) - now)))
      // Another wait may have read the same picture while this one awaited its turn.
      const read = Effect.gen(function* () {
        const text = texts.get(key) ?? (yield* recognize(picture, yield* leftMs))
        if (text.value !== undefined) texts.set(key, text)
        for (const oldest of [...texts.keys()].slice(0, -mostRemembered)) texts.delete(oldest)
        return text
      })
      const locked = Effect.timeoutOption(lock.withPermits(1)(read), yield* leftMs)
      return texts.get(key) ?? (yield* Effect.orElseSucceed(Effect.flatten(locked), () => outOfTime))
    })
})

interface Memory {
  readonly compare: Baseline.Baseline
  readonly hidden: string
  readonly text: Recognized
}

/**
 * Gives one wait or read a function that recognizes the text of a sight. Once a caret is known to blink, its blinking
 * does not cause the window to be read again.
 */
export const open = Effect.map(Port.desktop, (desktop) => {
  const recognize = recognizerOf(desktop)
  const memories = new Map<number, Memory>()

  return (look: Look, { at, container: { window }, gaps, picture }: Sight) =>
    Effect.gen(function* () {
      if (picture === undefined) return { value: undefined, gaps }
      const hidden = JSON.stringify(picture.hidden)
      const memory = memories.get(window.id)
      const comparison = memory?.hidden === hidden ? memory.compare(picture, at)._tag : "Changed"
      const text = comparison === "Same" && memory ? memory.text : yield* recognize(look, picture)
      const wasHurried = text.gaps.some(({ reason }) => reason === "truncated_deadline")
      if (comparison === "Changed" && !wasHurried) {
        memories.set(window.id, { compare: Baseline.of(picture), hidden, text })
        for (const oldest of [...memories.keys()].slice(0, -mostRemembered)) memories.delete(oldest)
      }
      return { value: text.value, gaps: [...text.gaps, ...gaps] }
    })
})

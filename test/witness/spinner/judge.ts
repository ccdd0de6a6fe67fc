import { setTimeout as sleep } from "node:timers/promises"
import type { Json } from "../../support/ask.js"
import { now } from "../../support/clock.js"
import { Picture } from "../Picture.js"
import type { Screen } from "../Screen.js"
import { explain, type Wait } from "../words.js"
import type { Spinner } from "./inject.js"

/** How long after its removal the last wait on a spinner ended, or else what went wrong. */
export type SpinnerOutcome = { readonly goneAfterMs: number } | { readonly fault: string }

const timeout_ms = 10_000

const untilDrawn = async (screen: Screen, before: Picture) => {
  for (const giveUpAt = now() + 30_000; (await Picture.take(screen.desktop)).isLike(before); await sleep(100)) {
    if (now() > giveUpAt) throw new Error(`The spinner was never drawn. The app printed: ${screen.printed}`)
  }
}

/** Shows the spinner, waits for its text and for its element to go, and removes it once those waits have seen it. */
export const judgeSpinner = async (screen: Screen, wait: Wait, spinner: Spinner): Promise<SpinnerOutcome> => {
  const { text, element } = spinner
  const subjects = [
    { appears: "text_contains", gone: "text_gone", text },
    ...(element ? [{ appears: "element_appears", gone: "element_gone", element }] : []),
  ]
  const look = () =>
    Promise.all(
      subjects.map(({ appears, gone: _, ...subject }) =>
        wait({ until: appears, ...subject, ...("element" in subject && { inspect: false }), timeout_ms }),
      ),
    )
  const isMiss = ({ status }: Json) => status !== "matched"

  const before = await Picture.take(screen.desktop)
  await spinner.show()
  await untilDrawn(screen, before)
  const unseen = (await look()).find(isMiss)
  if (unseen) return { fault: `it was drawn and not seen: ${explain(unseen)}` }

  const cancel = new AbortController()
  const waits = subjects.map(async ({ appears: _, gone, ...subject }) => {
    const result = await wait({ until: gone, ...subject, timeout_ms: 45_000 }, cancel.signal).catch((error) => {
      if (!cancel.signal.aborted) throw error
    })
    return { result, endedAt: now() }
  })
  // These looks begin after the first looks of the waits above, so those have seen the spinner when these end.
  await look()
  await look()
  const removingAt = now()
  await spinner.remove()
  const removedAt = now()
  await Promise.race([Promise.all(waits), sleep(timeout_ms, undefined, { ref: false })])
  cancel.abort()

  const ends = await Promise.all(waits)
  for (const [index, { result, endedAt }] of ends.entries()) {
    const { appears: _, gone, ...subject } = subjects[index]
    if (endedAt < removingAt) return { fault: `${gone} ended while it still spun: ${explain(result)}` }
    if (result === undefined || isMiss(result)) {
      const fresh = await wait({ until: gone, ...subject, timeout_ms: 0 })
      return { fault: `${gone} still waited ${timeout_ms} ms after its removal. A new wait says: ${explain(fresh)}` }
    }
    if (!result.match.seen) return { fault: `${gone} matched without having seen it` }
  }
  return { goneAfterMs: Math.max(0, ...ends.map(({ endedAt }) => Math.round(endedAt - removedAt))) }
}

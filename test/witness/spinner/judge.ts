import { setTimeout as sleep } from "node:timers/promises"
import { now } from "../../support/clock.js"
import { Picture } from "../Picture.js"
import type { Screen } from "../Screen.js"
import { explain, patiently, type Wait } from "../words.js"
import type { Spinner } from "./inject.js"

export type SpinnerOutcome =
  | {
      /** From its removal to the end of the last wait on it. */
      readonly goneAfterMs: number
      /** False where the toolkit gives a spinner no role, so that a search for it has a gap. */
      readonly isElementSeen: boolean
    }
  | { readonly fault: string }

/** A wait for a part of the spinner to go. */
interface Vigil {
  readonly request: { readonly until: string }
  readonly isSeen: boolean
}

const untilDrawn = async (screen: Screen, before: Picture) => {
  for (const giveUpAt = now() + 30_000; (await Picture.take(screen.desktop)).isLike(before); await sleep(100)) {
    if (now() > giveUpAt) throw new Error("The spinner was never drawn")
  }
}

/** Starts the waits, removes the spinner once they have looked, and gives how each ended, if it did. */
const removeUnder = async (vigils: ReadonlyArray<Vigil>, wait: Wait, spinner: Spinner, patienceMs: number) => {
  const cancel = new AbortController()
  const waits = vigils.map(async (vigil) => {
    const result = await wait({ ...vigil.request, timeout_ms: 45_000 }, cancel.signal).catch((error) => {
      if (!cancel.signal.aborted) throw error
    })
    return { ...vigil, result, endedAt: now() }
  })
  // These looks begin after the first looks of the waits above, so those have looked by the time that these end.
  const lookToo = () => Promise.all(vigils.map(({ request }) => wait({ ...request, timeout_ms: 0 })))
  await lookToo().then(lookToo)
  const removingAt = now()
  await spinner.remove()
  const removedAt = now()
  await Promise.race([Promise.all(waits), sleep(patienceMs, undefined, { ref: false })])
  cancel.abort()
  return (await Promise.all(waits)).map((end) => ({
    ...end,
    isEarly: end.endedAt < removingAt,
    afterMs: Math.max(0, Math.round(end.endedAt - removedAt)),
  }))
}

/**
 * Shows the spinner, and waits for its label and its element to go. The label has to be seen. The element has to be
 * seen or unknown; if it is unknown, it can be gone only on a screen where absence is certain at all.
 */
export const judgeSpinner = async (
  screen: Screen,
  wait: Wait,
  spinner: Spinner,
  { isDecisive, patienceMs }: { readonly isDecisive: boolean; readonly patienceMs: number },
): Promise<SpinnerOutcome> => {
  const { text, element } = spinner
  const before = await Picture.take(screen.desktop)
  await spinner.show()
  await untilDrawn(screen, before)

  const label = await patiently(wait, { until: "text_contains", text, timeout_ms: patienceMs })
  if (label.status !== "matched") return { fault: `its label was drawn and not seen: ${explain(label)}` }
  const vigils: Array<Vigil> = [{ request: { until: "text_gone", text }, isSeen: true }]

  const search =
    element && (await patiently(wait, { until: "element_appears", element, inspect: false, timeout_ms: 500 }))
  const isElementSeen = search?.status === "matched"
  if (search && !isElementSeen && search.gaps.length === 0)
    return { fault: `it is certainly absent: ${explain(search)}` }
  if (search && (isElementSeen || isDecisive)) {
    vigils.push({ request: { until: "element_gone", element }, isSeen: isElementSeen })
  }

  const ends = await removeUnder(vigils, wait, spinner, patienceMs)
  for (const { request, isSeen, result, isEarly } of ends) {
    if (isEarly) return { fault: `a wait ended while it still spun: ${explain(result)}` }
    if (result?.status !== "matched") {
      const fresh = explain(await wait({ ...request, timeout_ms: 0 }))
      return { fault: `${request.until} still waited ${patienceMs} ms after its removal. A new wait says: ${fresh}` }
    }
    if (isSeen && !result.match.seen) return { fault: `${request.until} matched without having seen it` }
  }
  return { goneAfterMs: Math.max(...ends.map(({ afterMs }) => afterMs)), isElementSeen }
}

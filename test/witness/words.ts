import type { Gap } from "deskwait/port"
import type { Json } from "../support/ask.js"

/** `desktop_wait`, on the app that is being judged. */
export type Wait = (request: object, signal?: AbortSignal) => Promise<Json>

export interface Answer {
  readonly verdict: "found" | "unknown" | "gone"
  /** Why it is unknown. */
  readonly gaps: ReadonlyArray<Gap>
}

export const explain = ({ until, status, note }: Json) => `${until} ${status}${note ? ` (${note})` : ""}`

const isForLackOfTime = ({ reason }: Gap) => reason === "truncated_deadline" || reason === "unresponsive"

/** Asks again while the machine was merely too busy, since such an unknown could hide a wrong answer. */
export const patiently = async (wait: Wait, request: object) => {
  let result = await wait(request)
  for (const timeout_ms of [5000, 15_000]) {
    if (result.status !== "matched" && result.gaps.some(isForLackOfTime))
      result = await wait({ ...request, timeout_ms })
  }
  return result
}

/**
 * What deskwait says of each word. The words are asked side by side, so that they share reads. One that was found is
 * asked about again too, and either wait's being certain that a word is not there counts as "gone".
 */
export const askAbout = async (wait: Wait, words: ReadonlyArray<string>): Promise<ReadonlyArray<Answer>> => {
  const askAll = (until: string, timeout_ms: number) =>
    Promise.all(words.map((text) => patiently(wait, { until, text, timeout_ms })))
  const present = await askAll("text_contains", 1000)
  const absent = await askAll("text_gone", 0)
  return present.map(({ status, gaps }, index) => {
    if (absent[index].status === "matched") return { verdict: "gone", gaps: [] }
    if (status === "matched") return { verdict: "found", gaps: [] }
    return { verdict: gaps.length > 0 ? "unknown" : "gone", gaps }
  })
}

/** A word that no screen shows. */
const stranger = "Xylophonist"

/** The gaps that keep a word that is not there from being certainly absent. None, if it is. */
export const doubtsAboutAbsence = async (wait: Wait): Promise<ReadonlyArray<Gap>> => {
  const result = await patiently(wait, { until: "text_gone", text: stranger, timeout_ms: 1000 })
  if (result.status === "matched") return []
  if (result.gaps.length === 0) throw new Error(`deskwait finds "${stranger}", which is not there: ${explain(result)}`)
  return result.gaps
}

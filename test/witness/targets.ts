import type { Gap } from "deskwait/port"
import { type Exception, misread, painted } from "./exceptions.js"
import type { Testimony } from "./witness.js"

export const targets = { mostExcused: 0.02, leastFound: 0.9, leastDecisive: 2 / 3, promptMs: 2000 }

const lists = (exceptions: ReadonlyArray<Exception>, app: string, word: string) =>
  exceptions.some((each) => each.app === app && each.words.includes(word))

/** Each word of a screen, with "gone" told apart by its excuse, if it has one. */
export const classify = ({ app, words }: Testimony) =>
  words.map(({ text, verdict }) => {
    if (verdict !== "gone") return { text, kind: verdict } as const
    if (lists(painted, app, text)) return { text, kind: "painted" } as const
    return { text, kind: lists(misread, app, text) ? "misread" : "falselyGone" } as const
  })

export const tally = (testimonies: ReadonlyArray<Testimony>) => {
  const words = testimonies.flatMap(classify)
  const count = (kind: string) => words.filter((word) => word.kind === kind).length
  const spinners = testimonies.flatMap(({ spinner }) => spinner ?? [])
  return {
    screens: testimonies.length,
    words: words.length,
    found: count("found"),
    unknown: count("unknown"),
    falselyGone: count("falselyGone"),
    painted: count("painted"),
    misread: count("misread"),
    changed: testimonies.flatMap(({ changed }) => changed).length,
    decisive: testimonies.filter(({ doubts }) => doubts.length === 0).length,
    spinners: spinners.length,
    spinnerElementsSeen: spinners.filter((each) => "isElementSeen" in each && each.isElementSeen).length,
    spinnersGoneAfterMs: spinners.flatMap((each) => ("goneAfterMs" in each ? [each.goneAfterMs] : [])),
  }
}

export const withTree = (testimonies: ReadonlyArray<Testimony>) =>
  testimonies.filter(({ toolkit }) => toolkit !== "None")

export const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`

/** A gap names its area by a quoted title or by a size. */
const namesArea = ({ detail }: Gap) => /"[^"]+"|\d+ ?[x×] ?\d+/.test(detail)

/** The targets that every single screen has to meet. */
export const faultsOf = (testimony: Testimony, promptMs = targets.promptMs) => {
  const { spinner, toolkit } = testimony
  // In an app with no tree, the area is the whole app.
  const doubts = toolkit === "None" ? [] : testimony.doubts
  const gone = classify(testimony).flatMap(({ text, kind }) => (kind === "falselyGone" ? [text] : []))
  return [
    gone.length > 0 && `falsely gone: ${gone.join(" ")}`,
    ...doubts.map((gap) => !namesArea(gap) && `a gap names no area: ${gap.reason}, ${gap.detail}`),
    spinner && "fault" in spinner && `spinner: ${spinner.fault}`,
    spinner && "goneAfterMs" in spinner && spinner.goneAfterMs > promptMs && `spinner: took ${spinner.goneAfterMs} ms`,
  ].filter((fault) => typeof fault === "string")
}

/** The targets that are shares of a whole run. */
export const missedShares = (testimonies: ReadonlyArray<Testimony>) => {
  const { words, painted, misread, decisive, screens } = tally(testimonies)
  const readable = tally(withTree(testimonies))
  return [
    (painted + misread) / words >= targets.mostExcused && `${percent(painted + misread, words)} of words are excused`,
    readable.found / readable.words < targets.leastFound && `only ${percent(readable.found, readable.words)} are found`,
    decisive / screens < targets.leastDecisive && `absence is certain on only ${decisive} of ${screens} screens`,
  ].filter((miss) => typeof miss === "string")
}

/** Listed words that these screens show, and that are no longer falsely gone on any of them. */
export const needlessExceptions = (testimonies: ReadonlyArray<Testimony>) =>
  [...painted, ...misread].flatMap(({ app, words }) => {
    const asked = testimonies.flatMap((each) => (each.app === app ? each.words : []))
    // A faint word is legible in one run and not in the next, so one that was not asked about stays listed.
    const isNeedless = (word: string) => {
      const verdicts = asked.flatMap(({ text, verdict }) => (text === word ? verdict : []))
      return verdicts.length > 0 && !verdicts.includes("gone")
    }
    return words.filter(isNeedless).map((word) => `${app}: "${word}" is not falsely gone; take it off exceptions.ts`)
  })

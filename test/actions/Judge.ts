/** Holds what the actions of one round reported against what the apps logged. */
import type { Event } from "./LoggingApp.js"

export interface Attempt {
  readonly verb: "click" | "select" | "type" | "key"
  /** The label that it asked for. */
  readonly label: string
  /** For typing. No two texts of a round share a character, so every key can be traced to its action. */
  readonly text?: string
  /** The event that shows that it was done. */
  readonly leaves: Event["kind"]
  readonly report: "done" | "unconfirmed" | "refused" | "failed"
  readonly message?: string | undefined
  /** When its turn began, or later, when it last began to read its element. Undefined if it had no turn. */
  readonly checkedAt: number | undefined
  readonly turnAt: number | undefined
  readonly endedAt: number
}

export interface Round {
  readonly attempts: ReadonlyArray<Attempt>
  readonly events: ReadonlyArray<Event>
  /** Each label that a widget lost, and when. */
  readonly relabels: ReadonlyArray<{ readonly widget: string; readonly from: string; readonly doneAt: number }>
  readonly focusMoves: ReadonlyArray<{ readonly at: number; readonly doneAt: number }>
  /** How long the app may go on publishing a label that it has changed. */
  readonly publishingMs: number
}

export interface Finding {
  /**
   * No check can prevent input going astray because the app changed after it ("last round trip"), or had changed and not
   * yet said so ("published late"). The others are faults.
   */
  readonly kind: "not done" | "another element" | "done though refused" | "last round trip" | "published late"
  readonly attempt?: Attempt | undefined
  readonly events: ReadonlyArray<Event>
  /** For a stray press: how long before it the label had changed. */
  readonly lateMs?: number
}

/** The keys that are sent between two checks of the focus. */
const longestRun = 16

/** A window manager takes this long, on a loaded machine, to move the focus that an app has asked for. */
const focusLagMs = 500

const isOwn = (attempt: Attempt, { kind, text, widget }: Event) => {
  if (attempt.text !== undefined) return kind === "edited" && widget === attempt.label
  return text === attempt.label && (kind === attempt.leaves || kind === "selected")
}

export const wasDone = (attempt: Attempt, events: ReadonlyArray<Event>) =>
  events.some((event) => {
    if (!isOwn(attempt, event) || event.kind !== attempt.leaves) return false
    if (attempt.text === undefined) return true
    return attempt.verb === "key" ? event.text.includes(attempt.text) : event.text === attempt.text
  })

const keysOf = ({ text = "" }: Attempt, event: Event) => [...event.text].filter((key) => text.includes(key)).length

/** Keys in a field that the action did not name. One run of them may follow a move of the focus. */
const strayKeys = (attempt: Attempt, { events, focusMoves, publishingMs }: Round): Finding | undefined => {
  const strays = events.filter(
    (event) => event.kind === "edited" && !isOwn(attempt, event) && keysOf(attempt, event) > 0,
  )
  if (strays.length === 0) return undefined
  const { endedAt, turnAt = endedAt } = attempt
  const moves = focusMoves.filter(({ at, doneAt }) => doneAt + focusLagMs >= turnAt && at <= endedAt)
  const most = Math.max(...strays.map((event) => keysOf(attempt, event)))
  // Stray keys are excused only if the action owns up to them, since it can see afterwards that the focus has moved.
  const isExcused = moves.length > 0 && ["failed", "unconfirmed"].includes(attempt.report)
  // A browser tells of a move of the focus as late as of a new label, so further runs may follow.
  const beyondOneRun = publishingMs > 0 ? "published late" : "another element"
  const kind = !isExcused ? "another element" : most <= longestRun ? "last round trip" : beyondOneRun
  return { kind, attempt, events: strays.slice(-1) }
}

const pressesOf = (attempt: Attempt, events: ReadonlyArray<Event>) =>
  events.filter((event) => event.kind === "pressed" && isOwn(attempt, event))

/** A press on a widget that had the label, and had lost it by then, perhaps for one that another action asked for. */
const strayPress = (attempt: Attempt, { attempts, events, publishingMs, relabels }: Round): Finding | undefined => {
  const { checkedAt, turnAt = checkedAt } = attempt
  if (checkedAt === undefined || turnAt === undefined || pressesOf(attempt, events).length > 0) return undefined
  const isSpare = (press: Event) =>
    attempts.every(
      (each) => !isOwn(each, press) || pressesOf(each, events).length > (each.report === "refused" ? 0 : 1),
    )
  for (const { doneAt, widget } of relabels.filter(({ from }) => from === attempt.label).toReversed()) {
    const press = events.find(
      (event) => event.kind === "pressed" && event.widget === widget && event.at >= turnAt && isSpare(event),
    )
    if (press === undefined) continue
    const unseen = doneAt + publishingMs >= checkedAt ? "published late" : "another element"
    return {
      kind: doneAt >= checkedAt ? "last round trip" : unseen,
      attempt,
      events: [press],
      lateMs: press.at - doneAt,
    }
  }
  return undefined
}

const misreport = (attempt: Attempt, events: ReadonlyArray<Event>): Finding | undefined => {
  const own = events.filter((event) => isOwn(attempt, event))
  if (pressesOf(attempt, own).length > 1) return { kind: "another element", attempt, events: own }
  const isDone = wasDone(attempt, own)
  if (attempt.report === "done" && !isDone) return { kind: "not done", attempt, events: own }
  if (attempt.report === "refused" && isDone) return { kind: "done though refused", attempt, events: own }
  return undefined
}

export const judge = (round: Round): ReadonlyArray<Finding> => {
  const { attempts, events } = round
  const strays = attempts.map((attempt) => (attempt.text === undefined ? strayPress : strayKeys)(attempt, round))
  const onTarget = events.filter(
    (event) => event.kind !== "pressed" || !strays.some((stray) => stray?.events.includes(event)),
  )
  const findings = attempts.flatMap((attempt, index) => strays[index] ?? misreport(attempt, onTarget) ?? [])
  const isExplained = (event: Event) =>
    attempts.some((attempt) => isOwn(attempt, event) || (event.kind === "edited" && keysOf(attempt, event) > 0)) ||
    findings.some((finding) => finding.events.includes(event)) ||
    // GTK empties a field for a moment when a key replaces its selected text.
    (event.kind === "edited" &&
      findings.some((finding) => finding.events.some(({ widget }) => widget === event.widget)))
  const unexplained = events.filter((event) => !isExplained(event))
  return unexplained.length === 0 ? findings : [...findings, { kind: "another element", events: unexplained }]
}

/** What `doctor` says of an app. Each claim comes from making the request that it is about. */
import { DesktopError, type Gap, type GapReason } from "deskwait/port"
import type { Check } from "deskwait/system"
import type * as Results from "deskwait/tools"
import { quote, Tools } from "deskwait/tools"
import * as Effect from "effect/Effect"

const mostWindows = 5
const timeout_ms = 2_000
/** No window shows this text, so a wait for it to be gone matches exactly when absence can be proved in that window. */
const nonsense = "deskwait-doctor-zqxj"

const remedies: Partial<Record<GapReason, string>> = {
  no_accessibility:
    "What a wait has seen elsewhere in the window can still be awaited until it is gone, and a scope leaves this out",
  virtualized: "Give a scope that leaves the list out, or scroll to what you seek",
  obscured: "Bring the window into view, and close what covers it",
  unresponsive: "Try again when it answers",
  locked: "Unlock the screen",
  truncated_count: "Give a scope",
  truncated_deadline: "Give a scope, or a longer timeout",
}

const details = (gaps: ReadonlyArray<Gap>) => [...new Set(gaps.map(({ detail }) => detail))].slice(0, 3).join("; ")

const labelOf = ({ name, pid }: Results.App) => `${name} (pid ${pid})`

/**
 * Inspects a window, and counts its elements. Groups with no title or value are not counted, because a window that has
 * only those has published no content.
 */
const read = (target: object, screenshot: boolean) =>
  Effect.map(Tools.desktop_inspect.call({ ...target, screenshot }), ({ image, result: { elements, gaps, note } }) => {
    const count = elements
      .slice(1)
      .filter(({ role, title, value }) => title || value !== null || role !== "group").length
    // An inspection lists a limited number of elements. The gap for that says nothing about the app, so it is left out.
    return { count, gaps: gaps.filter(({ reason }) => reason !== "truncated_count"), image, note }
  })

const unreadable = (gaps: ReadonlyArray<Gap>) => details(gaps) || "its window reads as empty"

/** One line for the list of all apps, going by the front window. */
export const briefly = (app: Results.App) =>
  Effect.gen(function* () {
    const { gaps: unlisted, windows } = (yield* Tools.desktop_windows.call(app.target)).result
    if (windows.length === 0) return { ok: unlisted.length === 0, detail: details(unlisted) || "has no window to read" }
    const { count, gaps } = yield* read(app.target, false)
    if (count === 0) return { ok: false, detail: unreadable(gaps) }
    return { ok: true, detail: gaps.length === 0 ? "can be read" : `can be read in part: ${details(gaps)}` }
  }).pipe(
    Effect.catchAll(({ message }) => Effect.succeed({ ok: false, detail: message })),
    Effect.map((check): Check => ({ name: labelOf(app), ...check })),
  )

const provesAbsence = (name: string, request: object) =>
  Effect.map(Tools.desktop_wait.call({ timeout_ms, ...request }), ({ result: { gaps, status } }): Check => {
    if (status === "matched") return { name, ok: true, detail: "can be proved" }
    const advice = [...new Set(gaps.flatMap(({ reason }) => remedies[reason] ?? []))]
    return { name, ok: false, detail: `${[`can't be proved: ${details(gaps)}`, ...advice].join(". ")}.` }
  })

const ofWindow = ({ target, window_id, window_title }: Results.Window) =>
  Effect.gen(function* () {
    const of = window_title ? quote(window_title, 40) : `window ${window_id}`
    const { count, gaps, image, note = "" } = yield* read(target, true)
    const picture = {
      name: `a screenshot of ${of}`,
      ok: image !== undefined,
      detail: image
        ? ["can be taken", ...note.split("About the screenshot: ").slice(1)].join(", but ")
        : note.replace(/.*There is no screenshot: /s, ""),
    }
    const name = `what is in ${of}`
    if (count === 0)
      return { canBeRead: false, checks: [{ name, ok: false, detail: `can't be read: ${unreadable(gaps)}` }, picture] }
    const absences = yield* Effect.all([
      provesAbsence(`that a text is not in ${of}`, { ...target, until: "text_gone", text: nonsense }),
      provesAbsence(`that a button is not in ${of}`, {
        ...target,
        until: "element_gone",
        element: { role: "button", title: nonsense },
      }),
    ])
    return {
      canBeRead: true,
      checks: [{ name, ok: true, detail: `can be found: ${count} elements were listed` }, ...absences, picture],
    }
  })

const ofApp = (app: Results.App) =>
  Effect.gen(function* () {
    const { gaps, windows } = (yield* Tools.desktop_windows.call(app.target)).result
    const each = yield* Effect.forEach(windows.slice(0, mostWindows), ofWindow)
    const checks: ReadonlyArray<Check> = [
      { name: "that it runs, or has quit", ok: true, detail: `can be proved; its id is ${app.bundle_id ?? app.name}` },
      yield* provesAbsence(`that a window is not open (${windows.length} listed)`, {
        ...app.target,
        until: "window_gone",
        title: nonsense,
      }),
      ...each.flatMap((window) => window.checks),
    ]
    const canBeRead = windows.length === 0 ? gaps.length === 0 : each.some((window) => window.canBeRead)
    return { name: labelOf(app), canBeRead, checks }
  })

/** `doctor --app`: a report on each process that goes by this name. */
export const inDepth = (app: string) =>
  Effect.gen(function* () {
    const { result } = yield* Tools.desktop_wait.call({ until: "app_running", app, timeout_ms: 0 })
    const running = result.match?.apps
    if (running === undefined)
      return yield* new DesktopError({
        reason: "not_found",
        message: result.note ?? `${quote(app, 60)} is not running.`,
      })
    return yield* Effect.forEach(running, ofApp)
  })

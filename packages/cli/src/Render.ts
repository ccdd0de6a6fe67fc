/** Results as lines for people. Whatever an app wrote goes through `quote`, `inert` or `oneLine`. */
import type { Watch } from "deskwait"
import type { Bounds, Gap } from "deskwait/port"
import type * as Results from "deskwait/tools"
import { isGeneratedIdentifier, quote } from "deskwait/tools"
import { inFlags } from "./Flags.js"
import { columns, duration, inert, marks, oneLine, paint, wrap } from "./Terminal.js"

const indent = (lines: ReadonlyArray<string>) => lines.map((line) => `  ${line}`)

const words = (...parts: ReadonlyArray<string | false | null | undefined>) => parts.filter(Boolean).join(" ")

const box = (bounds: Bounds | null) => (bounds ? `${bounds.width}x${bounds.height} at ${bounds.x},${bounds.y}` : "")

const table = (head: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string>>) =>
  rows.length === 0 ? [] : columns([head, ...rows]).map((line, index) => (index === 0 ? paint("dim", line) : line))

export const apps = (list: ReadonlyArray<Results.App>) =>
  table(
    ["PID", "NAME", "ID", "STATE"],
    list.map((app) => [String(app.pid), app.name, app.bundle_id ?? "", app.is_active ? "frontmost" : ""]),
  )

export const windows = (list: ReadonlyArray<Results.Window>) =>
  table(
    ["WINDOW", "PID", "BOUNDS", "STATE", "TITLE"],
    list.map((window) => [
      String(window.window_id),
      String(window.pid),
      box(window.bounds),
      words(window.is_key && "key", window.is_minimized ? "minimized" : !window.is_on_screen && "off-screen"),
      window.window_title === null ? "(unreadable)" : quote(window.window_title),
    ]),
  )

const dialogHead = ({ is_file_dialog, is_modal, role, title, window_id }: Results.Dialog) =>
  words(is_modal && "modal", is_file_dialog && "file", role, title && quote(title), `(window ${window_id})`)

export const dialog = (shown: Results.Dialog) => [
  dialogHead(shown),
  ...indent([
    ...shown.static_texts.map((text) => `text ${quote(text, 200)}`),
    ...shown.text_fields.map(({ title, value }) => words("field", quote(title), value && `= ${quote(value, 200)}`)),
    ...shown.buttons.map(({ is_default, is_enabled, title }) =>
      words("button", quote(title), is_default && "default", !is_enabled && "disabled"),
    ),
  ]),
]

export const element = (found: Omit<Results.FoundElement, "target">) =>
  words(
    found.role,
    found.title && quote(found.title, 100),
    found.value !== null && `= ${quote(found.value, 100)}`,
    found.identifier && `identifier ${quote(found.identifier, 100)}`,
    !found.is_enabled && "disabled",
    found.is_focused && "focused",
    found.is_checked && "checked",
    found.is_selected && "selected",
    found.is_expanded && "expanded",
  )

export const elements = (list: ReadonlyArray<Results.ListedElement>) =>
  list.map((each) => "  ".repeat(each.depth) + words(element(each), each.bounds && paint("dim", box(each.bounds))))

const briefly = (found: Results.FoundElement) =>
  element(isGeneratedIdentifier(found.identifier ?? "") ? { ...found, identifier: null } : found)

export const changes = ({ added, changed, removed }: Watch.Changes) => [
  ...removed.map((each) => `${paint("red", "-")} ${briefly(each)}`),
  ...changed.map(({ after, before }) => `${paint("yellow", "~")} ${briefly(after)}, was ${briefly(before)}`),
  ...added.map((each) => `${paint("green", "+")} ${briefly(each)}`),
]

export const text = (content: string) => (content === "" ? [] : [inert(content)])

export interface Remarks {
  readonly gaps: ReadonlyArray<Gap>
  readonly note?: string | undefined
}

export const remarks = ({ gaps, note }: Remarks, reword: (note: string) => string = inFlags) =>
  [
    ...(note === undefined ? [] : [reword(note)]),
    ...gaps.map(({ detail, reason }) => (note?.includes(detail) ? `gap: ${reason}` : `gap: ${reason}: ${detail}`)),
  ].flatMap((line) => wrap(oneLine(line), 4))

/** Remarks go to stderr, so that a pipe gets only what was read. */
export const reading = (lines: ReadonlyArray<string>, result: Remarks) => ({
  lines,
  remarks: lines.length === 0 && result.gaps.length === 0 ? ["None.", ...remarks(result)] : remarks(result),
})

/**
 * Shows a match's text, and its earlier text if it changed. A line has room for only the start of a long text, so two
 * texts that start alike are quoted from just before they differ.
 */
const texts = ({ before, text: now }: Results.Match) => {
  if (now === undefined) return before === undefined ? [] : [`was ${quote(before, 200)}`]
  if (before === undefined) return [quote(now, 200)]
  const [was, is] = [[...before], [...now]]
  const alike = [...was, undefined].findIndex((character, index) => character !== is[index])
  const from = alike > 150 ? alike - 40 : 0
  const cut = (characters: ReadonlyArray<string>) => (from > 0 ? "…" : "") + quote(characters.slice(from).join(""), 200)
  return [`was ${cut(was)}`, `now ${cut(is)}`]
}

export const found = (match: Results.Match) => {
  const { apps = [], dialogs = [], matches = [], match_count = 0, windows = [] } = match
  return [
    ...apps.map(({ name, pid }) => `${oneLine(name)} (pid ${pid})`),
    ...windows.map(
      ({ pid, window_id, window_title }) => `${quote(window_title ?? "")} (window ${window_id}, pid ${pid})`,
    ),
    ...dialogs.map(dialogHead),
    ...matches.map(element),
    match_count > matches.length && `and ${match_count - matches.length} more`,
    ...texts(match),
    ...Object.entries(match.groups ?? {}).map(
      ([key, group]) => `group ${key}: ${group === null ? "none" : quote(group, 200)}`,
    ),
    match.element_count !== undefined && `${match.element_count} elements`,
    match.area && `${box(match.area)} changed`,
    match.reason?.replaceAll("_", " "),
  ].filter((line) => typeof line === "string")
}

const nearMiss = ({ role, title, why }: Results.NearMiss) =>
  words("near miss:", role, quote(title, 100), `(${oneLine(why)})`)

type Outcome = Omit<Results.StepResult, "step">

const headline = (what: string, { elapsed_ms, gaps, status }: Outcome) => {
  const mark = status === "matched" ? marks.yes : status === "timed_out" && gaps.length > 0 ? marks.unknown : marks.no
  return `${mark()} ${oneLine(what)} ${paint("dim", `${status === "matched" ? "in" : "after"} ${duration(elapsed_ms)}`)}`
}

const actedOn = ({ app, element: target, window }: Pick<Outcome, "app" | "element" | "window">) =>
  target ? [element(target)] : found({ apps: app ? [app] : [], windows: window ? [window] : [] })

/** What a wait found, or what an action was on. */
export const findings = ({ after, branches = {}, match, ...result }: Outcome): ReadonlyArray<string> => [
  ...actedOn(result),
  ...(after === undefined || (result.element && element(after) === element(result.element))
    ? []
    : [`now ${element(after)}`]),
  ...found(match ?? {}),
  ...Object.entries(branches).flatMap(([name, part]) =>
    found((part as Outcome).match ?? {}).map((line) => `${oneLine(name)}: ${line}`),
  ),
]

export const outcome = (
  what: string,
  result: Outcome,
  reword: (note: string) => string = inFlags,
): ReadonlyArray<string> => {
  const { error, last_observation, note = "" } = result
  const nearMisses = last_observation?.near_misses ?? []
  return [
    headline(what, result),
    ...indent([
      ...findings(result),
      ...(error === undefined ? [] : [oneLine(error.message)]),
      ...remarks(result, reword),
      ...nearMisses.filter(({ title, why }) => !note.includes(`${quote(title)} (${why})`)).map(nearMiss),
      ...(result.expect === undefined ? [] : outcome(result.expect.until, result.expect, reword)),
    ]),
  ]
}

export const wait = (result: Results.WaitResult) => outcome(result.until, result)

const done: Readonly<Record<Results.Verb, string>> = {
  click: "clicked",
  type: "typed into",
  open: "opened",
  key: "sent keys to",
  select: "selected",
  scroll: "scrolled",
  hover: "hovered over",
  focus: "focused",
  close: "closed",
  quit: "quit",
}

export const action = (verb: Results.Verb, result: Results.ActResult) => {
  const { after, changes: listed, confirmed, note } = result
  const on = actedOn(result)
  const isChanged = after !== undefined && element(after) !== on[0]
  return [
    words(confirmed ? marks.yes() : marks.unknown(), confirmed ? done[verb] : `${verb}, unconfirmed:`, on.join(": ")),
    ...indent([
      ...(isChanged ? [`now ${element(after)}`] : []),
      ...remarks({ gaps: [], note }),
      ...(listed === undefined ? [] : [...inert(listed.state || "Nothing changed.").split("\n"), ...remarks(listed)]),
    ]),
    ...(result.expect === undefined ? [] : wait(result.expect)),
  ]
}

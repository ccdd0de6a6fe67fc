import * as Effect from "effect/Effect"
import type { Reader } from "../desktop/Reader.js"
import * as NearMisses from "../match/NearMisses.js"
import type { AppFacts, DesktopError, Gap, Reading, WindowFacts, WindowsQuery } from "../port/index.js"
import { namesApp, namesWindow, type Target } from "../request/Arguments.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Aim from "../wait/Aim.js"
import type { Look } from "../wait/Probe.js"
import type { Seen } from "../wait/Verdict.js"
import * as Apps from "./Apps.js"
import * as ToResult from "./ToResult.js"

export interface WindowsFound extends Reading<ReadonlyArray<WindowFacts>> {
  /** Every window of the app, front first. */
  readonly all: ReadonlyArray<WindowFacts>
  readonly seen: Seen
}

const qualifier = ({ title, title_contains, window }: Target) => {
  if (window !== undefined) return ` ${window}`
  if (title !== undefined) return ` titled ${Quote.quote(title, 80)}`
  return title_contains === undefined ? "" : ` with ${Quote.quote(title_contains, 80)} in its title`
}

export const describe = (target: Target) =>
  `${namesApp(target) ? `${Apps.describe(target)}'s` : "any app's"} window${qualifier(target)}`

const titleTest = ({ title, title_contains }: Target) => {
  if (title_contains !== undefined) return Compare.labelContains(title_contains)
  return title === undefined ? undefined : (actual: string) => Compare.label(actual) === Compare.label(title)
}

const dash = " — "

/**
 * The full titles that a window may have when it publishes only a stem. The title bar may add a name of the app after a
 * dash, or whatever the request itself has after one.
 */
const completions = (stem: string, { title, title_contains }: Target, apps: ReadonlyArray<AppFacts>) => {
  const names = apps.flatMap(({ ids, name }) => [name, ...ids])
  if (stem === "") return names
  const parts = (title ?? title_contains ?? "").split(dash)
  const sought = parts.slice(1).map((_, index) => parts.slice(index + 1).join(dash))
  return [...sought, ...names].map((ending) => stem + dash + ending)
}

const titled = (windows: ReadonlyArray<WindowFacts>) =>
  windows
    .slice(0, 5)
    .map(({ id, title }) => (title ? Quote.quote(Compare.tidy(title), 60) : `untitled window ${id}`))
    .join(", ")

/**
 * Follows the windows that a request names through one wait. With `keeps`, a window that has matched goes on matching
 * after its title changes.
 */
export const track = (
  reader: Reader,
  target: Target,
  { keeps, ...query }: WindowsQuery & { readonly keeps: boolean },
) => {
  const apps = Apps.track(reader, target, { ignoresActivity: true })
  const hasTitle = titleTest(target)
  const picked = new Set<number>()

  const isMeant = ({ id, title, titleStem }: WindowFacts) =>
    hasTitle === undefined
      ? id === (target.window ?? id)
      : picked.has(id) || [title, titleStem].some((text) => text !== undefined && hasTitle(text))

  /** Why a window that does not seem to have the title may have it after all. */
  const doubtsAbout = (
    { id, pid, title, titleStem }: WindowFacts,
    running: ReadonlyArray<AppFacts>,
  ): ReadonlyArray<Gap> => {
    if (hasTitle === undefined) return []
    if (title === undefined)
      return [{ reason: "incomplete_read", detail: `the title of window ${id} could not be read` }]
    const apps = namesApp(target) ? running : running.filter((app) => app.pid === pid)
    if (titleStem === undefined || !completions(titleStem, target, apps).some(hasTitle)) return []
    const published = titleStem === "" ? "no title" : `the title ${Quote.quote(titleStem, 60)}`
    const detail = `window ${id} publishes ${published}, and the desktop may add the app's name; name it by what it publishes, or by its window_id`
    return [{ reason: "incomplete_read", detail }]
  }

  const none = (all: ReadonlyArray<WindowFacts>): Seen => {
    const near_misses = NearMisses.among(
      target.title ?? target.title_contains ?? "",
      all.flatMap(({ title }) => title ?? []),
    )
    const others = all.length === 0 ? "" : `, only ${titled(all)}`
    return {
      summary: `${Apps.describe(target)} has no window${qualifier(target)}${others}`,
      observation: { windows: all.slice(0, 20).map(ToResult.window), near_misses },
      missing: "window",
    }
  }

  return (look: Look): Effect.Effect<WindowsFound, DesktopError> =>
    Effect.gen(function* () {
      // On Wayland an app can have windows and yet be in no list of apps, so its process must be absent too.
      const running = yield* Aim.needs(look).provesMiss ? apps.alive(look) : apps.running(look)
      if (running.value.length === 0 && namesApp(target)) {
        const observation = { windows: [], ...running.seen.observation }
        return { value: [], all: [], gaps: running.gaps, seen: { ...running.seen, observation } }
      }
      const listed = yield* reader.windows(look, running.value, query)
      const all = listed.value
      const value = all.filter(isMeant)
      // Closed windows are forgotten whenever the list is complete, or a watch would collect their ids without end.
      const isListWhole = running.gaps.length + listed.gaps.length === 0
      if (isListWhole) picked.clear()
      if (keeps && hasTitle) for (const { id } of value) picked.add(id)

      const others = value.length < all.length ? all.filter((window) => !isMeant(window)) : []
      const titleGaps = others.flatMap((window) => doubtsAbout(window, running.value))
      // An id names one window, so once it is found a partial list hides nothing. A lock hides everything.
      const isSettled = target.window !== undefined && value.length > 0
      const gaps = [...running.gaps, ...listed.gaps, ...titleGaps].filter(
        ({ reason }) => !isSettled || reason === "locked",
      )
      const [front] = value
      if (front === undefined) return { value, all, gaps, seen: none(all) }
      const summary = `${Apps.describe(target)} has ${value.length === 1 ? "the window" : "the windows"} ${titled(value)}`
      const seen = { summary, observation: { windows: value.map(ToResult.window) }, window: ToResult.target(front) }
      return { value, all, gaps, seen }
    })
}

/** Narrows the windows to one: the one that is named, or else the front one. If a name fits several, that is a gap. */
export const one = (target: Target, found: WindowsFound): WindowsFound => {
  if (found.value.length <= 1) return found
  if (!namesWindow(target)) {
    const onScreen = found.value.filter(({ isOnScreen }) => isOnScreen)
    // A nameless popup, such as a completion list, is in front but is not what anyone means.
    const front =
      onScreen.find(({ dialog, isKey, title }) => dialog || isKey || title !== "") ?? onScreen[0] ?? found.value[0]
    return front === undefined
      ? found
      : { ...found, value: [front], seen: { ...found.seen, window: ToResult.target(front) } }
  }
  const detail = `${found.value.length} windows match (${titled(found.value)}); name one by its window_id`
  return { ...found, value: [], gaps: [{ reason: "ambiguous", detail }, ...found.gaps] }
}

/** Just the window with this id, if it is still there. */
export const only = (id: number, found: WindowsFound): WindowsFound => {
  const value = found.value.filter((window) => window.id === id)
  if (found.value.length === 0) return found
  const seen: Seen = value[0]
    ? { ...found.seen, window: ToResult.target(value[0]) }
    : { summary: `window ${id} has closed`, observation: found.seen.observation, missing: "window" }
  return { ...found, value, seen }
}

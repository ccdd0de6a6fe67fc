import * as Effect from "effect/Effect"
import type { Reader } from "../desktop/Reader.js"
import * as NearMisses from "../match/NearMisses.js"
import type { AppFacts, DesktopError, Reading } from "../port/index.js"
import { namesApp, type Target } from "../request/Arguments.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Aim from "../wait/Aim.js"
import type { Look } from "../wait/Probe.js"
import type { Seen } from "../wait/Verdict.js"
import * as ToResult from "./ToResult.js"

export interface AppsFound extends Reading<ReadonlyArray<AppFacts>> {
  readonly seen: Seen
}

export const describe = ({ app, bundle_id, pid }: Target) => {
  const name = app ?? bundle_id
  if (pid !== undefined) return `pid ${pid}`
  return name === undefined ? "the desktop" : Quote.quote(name, 60).replace(/^"([\w.-]+)"$/, "$1")
}

const fold = (name: string) => Compare.label(name).toLowerCase()

/** Whether the app has the target's `app` as its name or an id, or its `bundle_id` as an id. Case does not count. */
export const isNamed = (target: Target, facts: AppFacts) => {
  const sought = target.app ?? target.bundle_id
  const names = target.app === undefined ? facts.ids : [facts.name, ...facts.ids]
  return sought === undefined || names.some((name) => fold(name) === fold(sought))
}

/** Follows the app that a request names through one wait. With no name, that is every app. */
export const track = (reader: Reader, target: Target, { ignoresActivity = false } = {}) => {
  const name = describe(target)
  /** The start time of each process seen so far. */
  const known = new Map<number, string>()
  let pidWasFree = false

  const stillLives = (look: Look, pid: number) =>
    Effect.map(reader.processes(look, { pid, ignoresActivity }), ({ gaps, value }) => ({
      gaps,
      value: value.filter((facts) => facts.pid === pid && facts.startedAt === (known.get(pid) ?? facts.startedAt)),
    }))

  const notRunning = (look: Look, others: ReadonlyArray<AppFacts>): Seen => {
    const seen = { summary: `${name} is not running`, observation: { apps: [] }, missing: "app" } as const
    if (known.size > 0) return seen
    const names =
      look.stage === "arming"
        ? []
        : others.flatMap((facts) => [facts.name, ...facts.ids.filter((id) => fold(id) !== fold(facts.name))])
    const near_misses = NearMisses.among(target.app ?? target.bundle_id ?? "", names)
    const next = NearMisses.advise(near_misses) ?? "List the running apps with desktop_apps (CLI: deskwait apps)."
    const advice = `It was never seen, so the ${target.pid === undefined ? "name" : "number"} may be a typo. ${next}`
    return { ...seen, observation: { apps: [], near_misses }, advice }
  }

  const report = (look: Look, { gaps, value }: Reading<ReadonlyArray<AppFacts>>, others = value): AppsFound => {
    for (const { pid, startedAt } of namesApp(target) ? value : []) {
      known.set(pid, startedAt)
      // An exit can't make anything appear.
      if (!Aim.needs(look).isAnyMatchEnough) reader.watch({ kind: "process", pid })
    }
    const running = { summary: `${name} is running`, observation: { apps: value.map(ToResult.app) } }
    return { value, gaps, seen: value.length === 0 ? notRunning(look, others) : running }
  }

  /**
   * The gaps of a search for processes by name. They matter only until the app has been seen: from then on its known
   * pids tell whether it lives, so a process whose name can't be read hides nothing.
   */
  const gapsOfNamesakes = ({ gaps }: Reading<unknown>) => (known.size > 0 ? [] : gaps)

  const listed = (look: Look): Effect.Effect<AppsFound, DesktopError> => {
    const { pid } = target
    if (pid === undefined) {
      return Effect.map(reader.apps(look), ({ gaps, value }) =>
        report(look, { gaps, value: value.filter((facts) => isNamed(target, facts)) }, value),
      )
    }
    // Whatever takes the pid after it was seen to be free is another app.
    if (pidWasFree) return Effect.sync(() => report(look, { value: [], gaps: [] }))
    return Effect.map(stillLives(look, pid), (reading) => {
      pidWasFree = reading.value.length === 0 && reading.gaps.length === 0
      return report(look, reading)
    })
  }

  /**
   * The app's processes on the desktop. An app that hangs may never have given its name. The list of apps has no gap
   * for that, or every wait would get it. So a miss that must be certain is checked with a search by name, which has.
   */
  const running = (look: Look): Effect.Effect<AppsFound, DesktopError> =>
    Effect.flatMap(listed(look), (found) => {
      const sought = target.app ?? target.bundle_id
      if (found.value.length > 0 || sought === undefined || !Aim.needs(look).provesMiss) return Effect.succeed(found)
      return Effect.map(reader.processes(look, { name: sought }), (namesakes) => ({
        ...found,
        gaps: [...found.gaps, ...gapsOfNamesakes(namesakes)],
      }))
    })

  /** Like `running`, but also counts processes that have left the desktop and have not yet ended. */
  const alive = (look: Look): Effect.Effect<AppsFound, DesktopError> =>
    Effect.gen(function* () {
      const found = yield* listed(look)
      const sought = target.app ?? target.bundle_id
      if (found.value.length > 0 || sought === undefined) return found
      const earlier = yield* Effect.forEach(known.keys(), (pid) => stillLives(look, pid))
      const namesakes = yield* reader.processes(look, { name: sought })
      const gaps = [...[found, ...earlier].flatMap((reading) => reading.gaps), ...gapsOfNamesakes(namesakes)]
      const lingering = earlier.flatMap((reading) => reading.value)
      const value = lingering.length > 0 ? lingering : namesakes.value.filter((facts) => isNamed(target, facts))
      return value.length === 0 ? { ...found, gaps } : report(look, { value, gaps })
    })

  return { running, alive }
}

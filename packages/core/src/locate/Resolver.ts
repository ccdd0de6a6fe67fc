import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Reader from "../desktop/Reader.js"
import { remembering } from "../match/Remembering.js"
import type { Desktop, DesktopError, Gap, Reading, WindowFacts } from "../port/index.js"
import { namesWindow, type Target } from "../request/Arguments.js"
import type { Look } from "../wait/Probe.js"
import type * as Verdict from "../wait/Verdict.js"
import * as Apps from "./Apps.js"
import * as Scopes from "./Scopes.js"
import type { Container } from "./Search.js"
import type { ScopeSource } from "./Snapshots.js"
import * as ToResult from "./ToResult.js"
import * as Windows from "./Windows.js"

export interface ContainersFound extends Reading<ReadonlyArray<Container>> {
  readonly windows: Windows.WindowsFound
  readonly seen: Verdict.Seen
}

/**
 * Which windows a look needs: every one that the target means, the one that is in front now, or the same one that the
 * first successful look chose.
 */
export type Need = "every" | "one" | "same"

/** What one probe or read sees of the target that it was asked about: the app, then its windows, then the scope. */
export interface Resolver {
  readonly target: Target
  readonly reader: Reader.Reader
  readonly scopeSource: ScopeSource | undefined
  /** Finds the elements that are the target's scope, or its windows if it has no scope. */
  readonly containers: (look: Look, need: Need) => Effect.Effect<ContainersFound, DesktopError>
  readonly windows: (look: Look) => Effect.Effect<Windows.WindowsFound, DesktopError>
}

export const describe = (target: Target) =>
  `${target.scope === undefined ? "" : "the scope in "}${namesWindow(target) ? Windows.describe(target) : Apps.describe(target)}`

/** Describes what was seen in some containers. If there were none to look in, it describes why there were none. */
export const seenIn = (containers: ContainersFound, inside: Verdict.Seen): Verdict.Seen => {
  if (containers.value.length > 0) return { ...inside, window: inside.window ?? containers.seen.window }
  return { ...containers.seen, observation: { ...inside.observation, ...containers.seen.observation } }
}

const wholeOf = remembering((window: WindowFacts): Container => ({ window }))

const lockedOnly = (gaps: ReadonlyArray<Gap>) => gaps.filter(({ reason }) => reason === "locked")

export const open = (target: Target): Effect.Effect<Resolver, DesktopError, Desktop | Scope.Scope> =>
  Effect.gen(function* () {
    const reader = yield* Reader.open
    const scopeSource = target.scope && (yield* Scopes.sourceOf(target.scope))
    const narrow = scopeSource && Scopes.narrow(reader, scopeSource)
    const listWindows = Windows.track(reader, target, { keeps: true })
    let first: number | undefined

    const choose = (listed: Windows.WindowsFound, need: Need) => {
      // A scope from a snapshot is gone with its window, whatever other windows the app has.
      const home = scopeSource && "target" in scopeSource ? scopeSource.target : undefined
      if (home && listed.all.some(({ pid }) => pid === home.pid) && !listed.all.some(({ id }) => id === home.window)) {
        return Windows.only(home.window, listed)
      }
      if (need === "every" || narrow !== undefined) return listed
      const chosen = Windows.one(target, first === undefined ? listed : Windows.only(first, listed))
      if (need === "same") first ??= chosen.value[0]?.id
      return chosen
    }

    const containers: Resolver["containers"] = (look, need) =>
      Effect.gen(function* () {
        const windows = choose(yield* listWindows(look), need)
        const enableWeb = target.web_accessibility
        const whole = windows.value.map((window) => (enableWeb === undefined ? wholeOf(window) : { window, enableWeb }))
        if (narrow === undefined || whole.length === 0) return { ...windows, value: whole, windows }

        const { gaps, value } = yield* narrow(look, whole)
        const window = value[0] && ToResult.target(value[0].window)
        const hidden = window === undefined ? windows.gaps : lockedOnly(windows.gaps)
        const seen = window ? { ...windows.seen, window } : { summary: "the scope was not found", observation: {} }
        return { value, gaps: [...hidden, ...gaps], windows, seen }
      })

    return { target, reader, scopeSource, containers, windows: listWindows }
  })

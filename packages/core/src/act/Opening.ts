/** Follows what `open` started to its window. A launcher may be the app, start it, or hand over to one that is running. */
import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import * as Apps from "../locate/Apps.js"
import type { Action, AppFacts, Started, WindowFacts } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import * as Quote from "../text/Quote.js"
import { define } from "../until/Define.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { observe } from "../wait/Wait.js"
import * as Turn from "./Turn.js"

const surveyMs = 2_000

/** A running app that was handed the request has this long to show a window for it, or a new title. */
const handOverMs = 2_000

export interface Opened {
  /** The target with which a later request finds what was opened. */
  readonly target: Target
  readonly app?: AppFacts | undefined
  readonly window?: WindowFacts | undefined
  readonly unconfirmed?: string | undefined
  readonly remark?: string | undefined
}

const survey = Effect.gen(function* () {
  const reader = yield* Reader.open
  const look = yield* Reader.single(surveyMs)
  const apps = (yield* reader.apps(look)).value
  return { apps, windows: (yield* reader.windows(look, apps)).value }
}).pipe(Effect.scoped)

type Before = Effect.Effect.Success<typeof survey>

/** The apps that could be what was started: the process itself, and those with the most specific name that matches. */
const candidates = (apps: ReadonlyArray<AppFacts>, { names, pid }: Started) => {
  const byName = names.map((name) => apps.filter((app) => app.pid !== pid && Apps.isNamed({ app: name }, app)))
  return [...apps.filter((app) => app.pid === pid), ...(byName.find((some) => some.length > 0) ?? [])]
}

const shows = (started: Started, before: Before, hasFile: boolean) =>
  define(
    "what was started shows a window",
    Effect.map(Reader.open, (reader) => ({ reader })),
    ({ reader }) => {
      const earlier = (window: WindowFacts) =>
        before.windows.find(({ id, pid }) => id === window.id && pid === window.pid)
      const wasRunning = (app: AppFacts) => before.apps.some(({ pid }) => pid === app.pid)
      let endedAt: number | undefined

      const hasEnded = (look: Look) => {
        const { pid } = started
        if (pid === undefined) return Effect.succeed(true)
        reader.watch({ kind: "process", pid })
        return Effect.map(reader.processes(look, { pid }), ({ gaps, value }) => value.length + gaps.length === 0)
      }

      return (look) =>
        Effect.gen(function* () {
          const all = (yield* reader.apps(look)).value
          const apps = candidates(all, started)
          const listed = apps.length === 0 ? [] : (yield* reader.windows(look, apps)).value
          const windows = listed.filter(({ isSplash }) => !isSplash)
          const seen = { summary: "it shows a window", observation: {} }
          const opened = (window: WindowFacts, more: Partial<Opened> = {}) => {
            const app = apps.find(({ pid }) => pid === window.pid)
            // A new app's first window may soon be replaced, so the target names the window only if the app was
            // running.
            const target = { pid: window.pid, ...(app && wasRunning(app) && { window: window.id }) }
            return Verdict.holds<Opened>({ target, app, window, ...more }, seen, [])
          }
          const fresh = windows.find((window) => earlier(window) === undefined)
          if (fresh !== undefined) return opened(fresh)

          if (endedAt === undefined && (yield* hasEnded(look))) endedAt = yield* Moment.millis
          const [front] = windows
          if (endedAt === undefined || front === undefined) {
            const others = all
              .filter((app) => !wasRunning(app) && !apps.includes(app))
              .map(({ name }) => Quote.quote(name, 40))
            const meanwhile = others.length > 0 ? `, though ${others.join(" and ")} started meanwhile` : ""
            const summary = `${endedAt === undefined ? "it" : "its process has ended, and it"} has shown no window${meanwhile}`
            return Verdict.missed({ summary, observation: {} }, [])
          }
          const remark = "The app was running already."
          const retitled = windows.find((window) => earlier(window)?.title !== window.title)
          if (retitled !== undefined && hasFile) return opened(retitled, { remark })
          const isOver = look.stage === "last" || (yield* Moment.millis) >= endedAt + handOverMs
          if (!isOver) return Verdict.tooEarly(seen, endedAt + handOverMs)
          return opened(
            front,
            hasFile
              ? { unconfirmed: "the app was running already, and no window of it changed its title" }
              : { remark },
          )
        })
    },
  )

export const open = (action: Action<"Open" | "Run">, timeout: number | undefined) =>
  Effect.gen(function* () {
    const before = yield* survey
    const { started = { pid: undefined, names: [] }, unconfirmed } = yield* Turn.take(Turn.send(action))
    const hasFile = action._tag === "Open" && action.file !== undefined
    const { verdict } = yield* observe(shows(started, before, hasFile), { timeout })
    if (Verdict.isHolds(verdict)) return verdict.value
    const [app] = started.names
    const target = app !== undefined ? { app } : started.pid === undefined ? {} : { pid: started.pid }
    return { target, unconfirmed: unconfirmed ?? verdict.gaps[0]?.detail ?? verdict.seen.summary } as Opened
  })

import * as Effect from "effect/Effect"
import * as Apps from "../locate/Apps.js"
import * as Dialogs from "../locate/Dialogs.js"
import * as Texts from "../locate/Texts.js"
import * as ToResult from "../locate/ToResult.js"
import * as Matcher from "../match/Matcher.js"
import { namesApp, namesWindow, type Target } from "../request/Arguments.js"
import type * as Results from "../request/Results.js"
import { bounded, caveats, once, required } from "./Once.js"

export const apps = (target: Target) =>
  once(target, ({ reader }, look) =>
    Apps.track(reader, target)
      .running(look)
      .pipe(
        Effect.tap((found) => namesApp(target) && required(found)),
        Effect.map(({ gaps, value }): Results.AppsResult => ({ apps: value.map(ToResult.app), ...caveats(gaps) })),
      ),
  )

/** Fails if a named app or window is certainly not there. A running app with no windows is a valid, empty answer. */
const windowsOf = <F extends Parameters<typeof required>[0]>(target: Target, found: F) =>
  namesWindow(target) || (namesApp(target) && found.seen.missing === "app") ? required(found) : Effect.succeed(found)

export const windows = (target: Target) =>
  once(target, (resolver, look) =>
    Effect.gen(function* () {
      const { gaps, value } = yield* windowsOf(target, yield* resolver.containers(look, "every"))
      return {
        windows: value.map(({ window }) => ToResult.window(window)),
        ...caveats(gaps),
      } satisfies Results.WindowsResult
    }),
  )

export const dialogs = (target: Target) =>
  once(target, (resolver, look) =>
    Effect.gen(function* () {
      const containers = yield* windowsOf(target, yield* resolver.containers(look, "every"))
      const found = yield* Dialogs.finder(resolver)(look, containers)
      const { gaps, value } = yield* Dialogs.describe(resolver, look, found.value)
      // An open dialog obscures what is behind it. That gap is dropped, since only the dialogs were asked for.
      const hidden = found.gaps.filter(({ reason }) => value.length === 0 || reason !== "obscured")
      return { dialogs: value, ...caveats([...hidden, ...gaps]) } satisfies Results.DialogsResult
    }),
  )

/** The text of a window or scope, or with `element`, of that one element in it. */
export const text = (target: Target, element?: Matcher.Request) =>
  once(target, (resolver, look) =>
    Effect.gen(function* () {
      const containers = yield* Effect.flatMap(resolver.containers(look, "one"), required)
      const matcher = element && Matcher.compile(element)
      const readTexts = matcher ? Texts.ofElement(resolver.reader, matcher) : Texts.ofContainers(resolver.reader)
      const found = yield* readTexts(look, containers.value)
      const [read] = found.value
      if (matcher !== undefined) {
        const seen = { summary: `the ${matcher.description} has gone`, observation: {} }
        yield* required({ ...found, gaps: [...containers.gaps, ...found.gaps], seen })
      }
      const cut = bounded(read?.transcript.text ?? "")
      const gaps = [...containers.gaps, ...found.gaps, ...(read?.transcript.gaps ?? []), ...cut.gaps]
      const target = read === undefined ? null : ToResult.target(read.container.window)
      return { text: cut.value, target, ...caveats(gaps) } satisfies Results.TextResult
    }),
  )

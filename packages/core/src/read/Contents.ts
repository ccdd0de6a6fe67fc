import * as Effect from "effect/Effect"
import { namesApp, namesWindow, type Place } from "../request/Arguments.js"
import type * as Results from "../request/Results.js"
import * as Apps from "../sight/Apps.js"
import * as Dialogs from "../sight/Dialogs.js"
import * as Shapes from "../sight/Shapes.js"
import * as Texts from "../sight/Texts.js"
import { bounded, caveats, once, required } from "./Once.js"

export const apps = (place: Place) =>
  once(place, ({ reader }, look) =>
    Apps.track(reader, place)
      .running(look)
      .pipe(
        Effect.tap((found) => namesApp(place) && required(found)),
        Effect.map(({ gaps, value }): Results.AppsResult => ({ apps: value.map(Shapes.app), ...caveats(gaps) })),
      ),
  )

/** An app with no window is an answer, not a mistake, unless one was named. */
const windowsOf = <F extends Parameters<typeof required>[0]>(place: Place, found: F) =>
  namesWindow(place) || (namesApp(place) && found.seen.missing === "app") ? required(found) : Effect.succeed(found)

export const windows = (place: Place) =>
  once(place, (sight, look) =>
    Effect.gen(function* () {
      const { gaps, value } = yield* windowsOf(place, yield* sight.areas(look, "every"))
      return {
        windows: value.map(({ window }) => Shapes.window(window)),
        ...caveats(gaps),
      } satisfies Results.WindowsResult
    }),
  )

export const dialogs = (place: Place) =>
  once(place, (sight, look) =>
    Effect.gen(function* () {
      const areas = yield* windowsOf(place, yield* sight.areas(look, "every"))
      const found = yield* Dialogs.finder(sight)(look, areas)
      const { gaps, value } = yield* Dialogs.describe(sight, look, found.value)
      // What a dialog hides is not what was asked for.
      const hidden = found.gaps.filter(({ reason }) => value.length === 0 || reason !== "obscured")
      return { dialogs: value, ...caveats([...hidden, ...gaps]) } satisfies Results.DialogsResult
    }),
  )

export const text = (place: Place) =>
  once(place, (sight, look) =>
    Effect.gen(function* () {
      const areas = yield* Effect.flatMap(sight.areas(look, "one"), required)
      const [read] = (yield* Texts.ofAreas(sight.reader)(look, areas.value)).value
      const cut = bounded(read?.transcript.text ?? "")
      const gaps = [...areas.gaps, ...(read?.transcript.gaps ?? []), ...cut.gaps]
      const target = read === undefined ? null : Shapes.target(read.area.window)
      return { text: cut.value, target, ...caveats(gaps) } satisfies Results.TextResult
    }),
  )

import * as Effect from "effect/Effect"
import * as Port from "../desktop/Port.js"
import * as Reader from "../desktop/Reader.js"
import * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import * as Compare from "../text/Compare.js"
import { define } from "../until/Define.js"
import * as Limits from "../wait/Limits.js"
import * as Secrets from "../wait/Secrets.js"
import * as Verdict from "../wait/Verdict.js"
import { observe } from "../wait/Wait.js"
import { failed } from "./Locate.js"

/** Browsers publish a new value a moment after they take it. */
const readBackMs = 2_000

const holdsValue = ({ element, window }: Search.Located, text: string) =>
  define(
    `${Fingerprint.name(element)} holds what was typed`,
    Effect.map(Reader.open, (reader) => ({ reader })),
    ({ reader }) =>
      (look) => {
        reader.watch({ kind: "elements", pid: window.pid })
        return Effect.map(Search.reread(reader, look, window, element.ref), (tree) => {
          const { gaps, root } = Elements.trusted(tree)
          const seen = (summary: string) => ({ summary, observation: {} })
          // A field may show that it hides its text only once it holds some.
          if (root?.role === "password_field") return Verdict.holds(root, seen("it hides its text"), [])
          if (root?.value !== undefined && Compare.plain(root.value) === Compare.plain(text))
            return Verdict.holds(root, seen("it holds it"), [])
          return Verdict.missed(
            seen("it holds another value"),
            root === undefined ? gaps : Elements.gapsHiding(root, ["value"]),
          )
        })
      },
  )

/** Replaces the value and reads it back, unless it is a password. Gives the element as it then is. */
export const type = (located: Search.Located, text: string) =>
  Effect.gen(function* () {
    const { element, window } = located
    yield* Secrets.remember(text)
    yield* (yield* Port.actions).perform(
      { _tag: "Type", window, element, text },
      { withinMs: 5_000, recheck: Effect.void },
    )
    if (element.role === "password_field") return located
    const { verdict } = yield* observe(holdsValue(located, text)).pipe(
      Limits.sharing(readBackMs, { replacesDefault: true }),
    )
    if (Verdict.isHolds(verdict)) return { window, element: verdict.value }
    const [gap] = verdict.gaps
    const problem = gap
      ? `it could not be read back: ${gap.detail}`
      : "it holds another value, so the app may have reformatted or refused it"
    return yield* failed(
      `The text was sent to ${Fingerprint.name(element)}, but ${problem}. Read it before typing again.`,
    )
  })

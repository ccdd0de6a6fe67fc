/** Reads an element after an action, to see whether the action took effect. */
import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import * as Resolver from "../locate/Resolver.js"
import * as Search from "../locate/Search.js"
import * as ToResult from "../locate/ToResult.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import type { Element, Gap, Outcome, WindowFacts } from "../port/index.js"
import { once } from "../read/Once.js"
import { define } from "../until/Define.js"
import * as Limits from "../wait/Limits.js"
import * as Moment from "../wait/Moment.js"
import * as Verdict from "../wait/Verdict.js"
import { observe } from "../wait/Wait.js"

/** What came of an action. */
export interface Done {
  /** A clause that says why the action's effect could not be confirmed. */
  readonly unconfirmed?: string | undefined
  /** The element afterwards, if it was read. */
  readonly after?: Element | undefined
  /** A sentence on anything else that the caller should know. */
  readonly remark?: string | undefined
}

/** Browsers publish a change a moment after they make it. */
const patienceMs = 2_000

/** A field whose value is still changing is waited for, but no longer than this. */
const ceilingMs = 10_000

/** An app may stop answering while the dialog that an action opened is up, and the result should not wait for that. */
const glanceMs = 300

/** The element as it is now, if it can be read at once. */
export const glance = ({ element, window }: Search.Located) =>
  once(ToResult.target(window), ({ reader }, look) => Search.reread(reader, look, window, element.ref), glanceMs).pipe(
    Effect.map((tree) => Elements.trusted(tree).root),
    Effect.orElseSucceed(() => undefined),
  )

export interface Reading {
  readonly isAsHoped: boolean
  /** Undefined if the element has gone, or could not be read. */
  readonly element: Element | undefined
  readonly gaps: ReadonlyArray<Gap>
}

/**
 * Whether the element has gone. Backends report a dead element as an incomplete read, so any other gap means that it
 * could not be looked for.
 */
export const hasGone = ({ element, gaps }: Reading) =>
  element === undefined && gaps.every(({ reason }) => reason === "incomplete_read")

/** Watches the element until it is as hoped, has gone, or has kept its value for as long as a change could take. */
export const until = ({ element, window }: Search.Located, isHoped: (element: Element) => boolean) =>
  Effect.gen(function* () {
    let last: Reading = { isAsHoped: false, element, gaps: [] }
    let stirredAt = yield* Moment.millis
    const seen = { summary: "it was read back", observation: {} }
    const open = Effect.map(Reader.open, (reader) => ({ reader }))
    const settled = define(
      `${Fingerprint.name(element)} shows the action`,
      open,
      ({ reader }) =>
        (look) =>
          Effect.gen(function* () {
            reader.watch({ kind: "elements", pid: window.pid })
            const brief = yield* Reader.briefly(look, patienceMs)
            const { gaps, root } = Elements.trusted(yield* Search.reread(reader, brief, window, element.ref))
            const now = yield* Moment.millis
            if (root !== undefined && root.value !== last.element?.value) stirredAt = now
            last = { isAsHoped: root !== undefined && isHoped(root), element: root, gaps }
            const isOver = last.isAsHoped || hasGone(last) || now >= stirredAt + patienceMs
            return isOver ? Verdict.holds(undefined, seen, []) : Verdict.tooEarly(seen, stirredAt + patienceMs)
          }),
    )
    const { gaps } = (yield* observe(settled).pipe(Limits.sharing(ceilingMs, { replacesDefault: true }))).verdict
    return gaps.length > 0 ? { isAsHoped: false, element: undefined, gaps } : last
  })

/** The result when the element shows the change. It stays unconfirmed if the app may not have been told of it. */
export const seen = (after: Element | undefined, { mayBeUnheard, unconfirmed }: Outcome): Done =>
  mayBeUnheard ? { after, unconfirmed } : { after }

/**
 * Confirms an action by a state that it should bring about. Seeing the state outweighs a backend's doubt. An action may
 * rightly remove its element, as choosing a menu item does, and then the backend's own outcome is reported.
 */
export const state = (
  at: Search.Located,
  outcome: Outcome,
  isHoped: (element: Element) => boolean,
  otherwise: string,
) =>
  outcome.isVerified
    ? Effect.succeed<Done>({ unconfirmed: outcome.unconfirmed })
    : Effect.map(until(at, isHoped), (reading): Done => {
        const { element: after, gaps, isAsHoped } = reading
        if (isAsHoped) return seen(after, outcome)
        if (hasGone(reading)) return { unconfirmed: outcome.unconfirmed }
        return { after, unconfirmed: after ? otherwise : `it could not be read back: ${gaps[0]?.detail}` }
      })

/** Confirms that a window has come forward, and so takes the keys. */
export const inFront = (window: WindowFacts) =>
  Effect.gen(function* () {
    const isKey = define(
      "the window is in front",
      Resolver.open(ToResult.target(window)),
      (resolver) => (look) =>
        Effect.map(resolver.windows(look), ({ gaps, seen, value }) =>
          Verdict.found(
            value.filter((each) => each.isKey),
            seen,
            gaps,
          ),
        ),
    )
    const { verdict } = yield* observe(isKey).pipe(Limits.sharing(patienceMs, { replacesDefault: true }))
    const done: Done = Verdict.isHolds(verdict) ? {} : { unconfirmed: "the window does not show as the one in front" }
    return done
  })

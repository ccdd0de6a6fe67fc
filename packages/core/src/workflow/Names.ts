/** The names of steps and branches while a workflow is checked, and which of them a later step may rely on. */
import * as Arr from "effect/Array"
import * as Either from "effect/Either"
import * as Decode from "../request/Decode.js"
import * as Quote from "../text/Quote.js"
import type { Checked } from "./Plan.js"
import type { OfStep } from "./Template.js"

/**
 * A chance is a token for something that may or may not happen in a run: that an optional step holds, or that a branch
 * wins. Each named step lists the chances that it depends on. A later step may rely on that step only if it assumes all
 * of them, which it does under an `if` that names the step.
 */
export type Chances = ReadonlyArray<symbol>

export const chance = (): Chances => [Symbol()]

/** What later steps can take from one that held. */
export interface Offers {
  readonly window: boolean
  readonly text: boolean
  /** The numbers and names of its pattern's groups. */
  readonly groups: ReadonlyArray<string>
}

interface Entry {
  readonly chances: Chances
  readonly offers: Offers
}

const quoted = (name: string) => Quote.quote(name, 40)

export const make = (version: 1 | 2) => {
  // Branches are kept by name in a plain object, which can't have the key "__proto__". A step named "env" would clash
  // with references to the environment.
  const taken = new Set(version === 1 ? ["__proto__"] : ["__proto__", "env"])
  const ended = new Map<string, Entry>()

  const claim = (name: string | undefined): Checked<void> => {
    if (name !== undefined && taken.has(name)) {
      return Either.left(Decode.invalid(`\`name\` ${quoted(name)} is taken; use another`, ["name"]))
    }
    if (name !== undefined) taken.add(name)
    return Either.void
  }

  const declare = (name: string | undefined, entry: Entry) => void (name !== undefined && ended.set(name, entry))

  const isSure = ({ chances }: Entry, assumed: Chances) => chances.every((each) => assumed.includes(each))

  const offering = (keep: (entry: Entry) => boolean) => {
    const names = [...ended].filter(([, entry]) => keep(entry)).map(([name]) => quoted(name))
    return names.length === 0 ? "Give that step a `name`" : `Use one of ${names.join(", ")}`
  }

  /** What the named step offers, if it is sure to have held. A refusal is the end of a sentence that names the step. */
  const sure = (name: string, assumed: Chances): Either.Either<Offers, string> => {
    const entry = ended.get(name)
    if (entry !== undefined && isSure(entry, assumed)) return Either.right(entry.offers)
    const fix =
      entry !== undefined && version === 2
        ? `Give this step \`if\`: ${quoted(name)}`
        : offering((other) => isSure(other, assumed))
    return Either.left(`is not an earlier step that is sure to have matched. ${fix}`)
  }

  /** Checks that `in` may name this step. */
  const checkWindowOf = (name: string, assumed: Chances): Checked<unknown> =>
    sure(name, assumed).pipe(
      Either.filterOrLeft(
        ({ window }) => window,
        () => "is a repeat. Name a step inside it",
      ),
      Either.mapLeft((why) => Decode.invalid(`\`in\` is ${quoted(name)}, which ${why}`, ["in"])),
    )

  /** Checks that a reference such as `${name.text}` or `${name.groups.1}` will have a value. */
  const checkTextOf = ({ group, name }: OfStep, assumed: Chances): Either.Either<unknown, string> =>
    sure(name, assumed).pipe(
      Either.filterOrLeft(
        ({ text }) => text,
        () => "finds no text. Name a step that finds a text, an element, a window or a dialog",
      ),
      Either.filterOrLeft(
        ({ groups }) => group === undefined || groups.includes(group),
        ({ groups }) =>
          groups.length === 0
            ? "has no pattern with a group. Groups are the parentheses in `pattern`, `title_matches` or `value_matches`"
            : `has no group ${group}, only ${groups.join(", ")}`,
      ),
      Either.mapLeft((why) => `names ${quoted(name)}, which ${why}`),
    )

  /** For `if`, and for a repeat's `until`: what is known once the step of this name has held. */
  const chancesOf = (key: "if" | "until", name: string): Checked<Chances> =>
    Either.fromNullable(ended.get(name)?.chances, () =>
      Decode.invalid(`\`${key}\` is ${quoted(name)}, which is no earlier step or branch. ${offering(() => true)}`, [
        key,
      ]),
    )

  /**
   * Swaps the chances `settled` for `by` in the steps named in `among`. A repeat ends only once its `until` has held,
   * so after it, the steps that depended on that depend only on what the repeat itself does.
   */
  const replace = (settled: Chances, by: Chances, among: ReadonlyArray<string>) => {
    for (const [name, { chances, offers }] of [...ended].filter(([name]) => among.includes(name))) {
      ended.set(name, { offers, chances: Arr.union(Arr.difference(chances, settled), by) })
    }
  }

  return { claim, declare, checkWindowOf, checkTextOf, chancesOf, replace }
}

export type Names = ReturnType<typeof make>

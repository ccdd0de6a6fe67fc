/** The values that are known before a workflow runs: its `vars`, those given with it, and the environment's. */
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { list, longestString } from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import * as Quote from "../text/Quote.js"
import * as Spelling from "../text/Spelling.js"
import type { Checked } from "./Plan.js"
import * as Template from "./Template.js"

export interface Given {
  /** These replace the workflow's own `vars`, or add to them. */
  readonly vars?: Readonly<Record<string, string>> | undefined
  /** Reads an environment variable. Whoever gives this must keep what it returns out of all that they print. */
  readonly env?: ((name: string) => string | undefined) | undefined
}

export interface Variables {
  readonly lookup: Template.Lookup<Exclude<Template.Reference, Template.OfStep>>
  /** Once every step has been checked: refuses a given name that the workflow does not know, which is likely a slip. */
  readonly refuseUnused: () => Checked<void>
}

const isName = (name: string) => /^[\p{L}_][\p{L}\p{N}_-]*$/u.test(name)

const entryOf = ([name, value]: readonly [string, unknown]): Checked<readonly [string, string | null]> => {
  const refuse = (problem: string) =>
    Either.left(Decode.invalid(`The variable ${Quote.quote(name, 40)} ${problem}`, ["vars", name]))
  if (!isName(name)) return refuse("needs another name: letters, digits, _ and -, with no digit first")
  if (Predicate.isNullable(value)) return Either.right([name, null])
  if (Predicate.isObject(value)) return refuse("must be text. Put a value that starts with [ or { in quotes")
  const text = String(value)
  return text.length > longestString ? refuse(`is over ${longestString} characters long`) : Either.right([name, text])
}

const suggestion = (typed: string, names: ReadonlyArray<string>) => {
  const [near] = Spelling.nearest(typed, names, 1)
  return near !== undefined && Spelling.resemblance(typed, near) ? near : undefined
}

const fromEnvironment = ({ env }: Given, name: string, isText: boolean) => {
  if (env === undefined) return Either.left("is only for a file that is run by deskwait run. Give the value in `vars`")
  if (!isText) return Either.left("is a secret, so it can only stand in a text. Use a variable, with --var")
  const value = env(name)
  // A CI service gives an empty text for a secret that it does not have.
  return value ? Either.right(value) : Either.left(`is ${value === "" ? "empty" : "not set"} in the environment`)
}

export const make = (own: Readonly<Record<string, unknown>>, given: Given): Checked<Variables> =>
  Either.map(Either.all([...Object.entries(own), ...Object.entries(given.vars ?? {})].map(entryOf)), (entries) => {
    const values = new Map(entries)
    const known = new Set(Object.keys(own))

    const ofVariable = (name: string) => {
      known.add(name)
      const value = values.get(name)
      if (value === null) return Either.left(`has no value. Give it one in \`vars\`, or with --var ${name}=VALUE`)
      if (value !== undefined) return Either.right(value)
      const near = suggestion(name, [...values.keys()])
      const forms = `Add it to \`vars\`, or write \${STEP.text}, \${STEP.groups.1} or \${env.NAME}. ${Template.howToEscape}`
      return Either.left(`is not a variable. ${near === undefined ? forms : `Did you mean \${${near}}?`}`)
    }

    const refuseUnused = () => {
      const unused = Object.keys(given.vars ?? {}).find((name) => !known.has(name))
      if (unused === undefined) return Either.void
      const others = known.size === 0 ? "It has none" : `It has ${list([...known].slice(0, 20), "and")}`
      return Either.left(Decode.invalid(`The workflow has no variable ${Quote.quote(unused, 40)}. ${others}`))
    }

    return {
      lookup: ({ kind, name }, isText) => (kind === "env" ? fromEnvironment(given, name, isText) : ofVariable(name)),
      refuseUnused,
    }
  })

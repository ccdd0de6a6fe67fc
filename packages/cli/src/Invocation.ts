import { parseArgs } from "node:util"
import { DesktopError } from "deskwait/port"
import { cases, millisOf, quote } from "deskwait/tools"
import * as Either from "effect/Either"
import { distance } from "fastest-levenshtein"
import { type CommandName, commandNames, commands, flagsOf, isCommand } from "./Commands.js"
import { type FlagName, flags } from "./Flags.js"

/** A command line, taken apart. Whether the request makes sense is for core to say. */
export interface Invocation {
  readonly command: CommandName
  readonly operand: string | undefined
  /** A switch is "true" or "false", and a duration is in milliseconds. */
  readonly given: Readonly<Partial<Record<FlagName, string>>>
  /** Each `--var`, the one flag that may be given again. */
  readonly variables: ReadonlyArray<string>
  /** The words after `--`. */
  readonly program: ReadonlyArray<string>
}

export const invalid = (message: string) => new DesktopError({ reason: "invalid_request", message })

const refuse = (message: string) => Either.left(invalid(message))

const suggestion = (typed: string, names: ReadonlyArray<string>) => {
  const distanceTo = (name: string) => distance(typed.slice(0, 40).toLowerCase(), name)
  const [nearest] = names.toSorted((a, b) => distanceTo(a) - distanceTo(b))
  return nearest !== undefined && distanceTo(nearest) <= Math.ceil(typed.length / 3) ? nearest : undefined
}

const unknownCommand = (typed: string) => {
  const near = Object.hasOwn(cases, typed.replaceAll("-", "_")) ? `wait ${typed}` : suggestion(typed, commandNames)
  const next = near === undefined ? `Start with one of ${commandNames.join(", ")}.` : `Did you mean deskwait ${near}?`
  return refuse(`${quote(typed, 40)} is not a command. ${next}`)
}

const millis = (flag: string, text: string) =>
  Either.map(
    Either.fromNullable(millisOf(text), () =>
      invalid(`${flag} takes a duration such as 500ms, 2s or 1m, not ${quote(text, 40)}.`),
    ),
    String,
  )

/** A flag also answers to its argument's own name: --timeout-ms, --title_contains. */
const spellings = (name: FlagName) => {
  const { argument = name } = flags[name]
  return argument.includes(".") ? [name, name.replaceAll("-", "_")] : [name, argument, argument.replaceAll("_", "-")]
}

interface Option {
  readonly name: string
  readonly rawName: string
  readonly value: string | undefined
  readonly inlineValue: boolean | undefined
}

const readFlag = (command: CommandName, { name, rawName, value, inlineValue }: Option) => {
  const known = flagsOf(command)
  const isNegated = (flag: FlagName) => name === `no-${flag}` && flags[flag].takes === undefined && !inlineValue
  const flag = known.find((each) => spellings(each).includes(name) || isNegated(each))
  if (flag === undefined) {
    const near = suggestion(name, known)
    const next = near === undefined ? `See deskwait ${command} --help.` : `Did you mean --${near}?`
    return refuse(`${command} has no flag ${quote(rawName, 40).replaceAll('"', "")}. ${next}`)
  }
  const { takes } = flags[flag]
  const is = (text: string) => Either.right([flag, text] as const)
  if (takes === undefined) {
    const word = value?.toLowerCase() ?? String(!isNegated(flag))
    return word === "true" || word === "false" ? is(word) : refuse(`--${flag} is a switch: it takes no value.`)
  }
  if (value === undefined) return refuse(`--${flag} needs a value: --${flag} ${takes}.`)
  if (!inlineValue && value.startsWith("--")) {
    return refuse(`--${flag} needs a value. For one that starts with dashes, write --${flag}=${takes}.`)
  }
  return takes === "DURATION" ? Either.flatMap(millis(`--${flag}`, value), is) : is(value)
}

const tokensOf = (command: CommandName, args: ReadonlyArray<string>) => {
  const valued = flagsOf(command).filter((name) => flags[name].takes !== undefined)
  const options = Object.fromEntries(valued.flatMap(spellings).map((name) => [name, { type: "string" } as const]))
  // Not strict, so that every refusal is worded here.
  return parseArgs({ args: [...args], options, strict: false, tokens: true }).tokens
}

export const parse = ([command = "", ...args]: ReadonlyArray<string>): Either.Either<Invocation, DesktopError> =>
  Either.gen(function* () {
    if (!isCommand(command)) return yield* unknownCommand(command)
    const given: Partial<Record<FlagName, string>> = {}
    const operands: Array<string> = []
    const variables: Array<string> = []
    let program: ReadonlyArray<string> = []

    for (const token of tokensOf(command, args)) {
      if (token.kind === "option-terminator") {
        program = args.slice(token.index + 1)
        if (commands[command].program === undefined) return yield* refuse(`${command} starts no command after --.`)
        if (!program[0]) return yield* refuse("Name the command to start after --.")
        break
      }
      if (token.kind === "positional") {
        if (command === "desktop") return yield* refuse("Put -- before the command: deskwait desktop -- COMMAND.")
        operands.push(token.value)
        continue
      }
      // Help is recognized only where a flag stands. In `--text -h` it is a value, and must not print help and exit
      // with 0.
      if (token.name === "help" || token.name === "h")
        return { command, operand: undefined, given: { help: "true" }, variables, program }
      const [flag, value] = yield* readFlag(command, token)
      if (flag in given) return yield* refuse(`--${flag} was given twice.`)
      if (flag === "var") variables.push(value)
      else given[flag] = value
    }

    const { operand } = commands[command]
    const stray = operands[operand === undefined ? 0 : 1]
    if (stray !== undefined) {
      // The message does not quote the word, because it may be the rest of a password.
      const place = `Word ${args.lastIndexOf(stray) + 1} after ${command}`
      return yield* refuse(`${place} belongs to no flag. Name an app with --app, and quote a value that has spaces.`)
    }
    if (operand?.startsWith("[") === false && operands.length === 0) {
      return yield* refuse(`${command} needs a ${operand}. See deskwait ${command} --help.`)
    }
    return { command, operand: operands[0], given, variables, program }
  })

/** The arguments that the flags stand for. */
export const request = ({ given }: Invocation) => {
  const element: Record<string, string> = {}
  const args: Record<string, unknown> = {}
  for (const [name, value] of Object.entries(given)) {
    const [outer, inner] = flags[name as FlagName].argument?.split(".") ?? []
    if (inner !== undefined) args.element = Object.assign(element, { [inner]: value })
    else if (outer !== undefined) args[outer] = value
  }
  return args
}

import * as Either from "effect/Either"
import * as AST from "effect/SchemaAST"
import { describe, expect, it } from "vitest"
import { commandNames, commands, flagsOf } from "../src/Commands.js"
import { flags, inFlags } from "../src/Flags.js"
import { parse, request } from "../src/Invocation.js"

const requestOf = (line: string) => request(Either.getOrThrow(parse(line.split(" "))))

describe("flags", () => {
  it("become the request's arguments", () => {
    expect(
      requestOf("wait element_gone --app=zenity --role button --label-contains OK --no-enabled --checked"),
    ).toEqual({
      app: "zenity",
      element: { role: "button", title_contains: "OK", enabled: "false", checked: "true" },
    })
  })

  it("also answer to the arguments' own names", () => {
    expect(requestOf("wait settled --title_contains a --timeout-ms 5 --settle_ms 1s")).toEqual({
      title_contains: "a",
      timeout_ms: "5",
      settle_ms: "1000",
    })
  })

  it("take values that start with a dash", () => {
    expect(requestOf("wait text_changes --from -5 --title=--help")).toEqual({ from: "-5", title: "--help" })
  })

  it.each([
    ["500ms", 500],
    ["2s", 2_000],
    ["1.5S", 1_500],
    [".5s", 500],
    ["1m", 60_000],
    ["250", 250],
    ["0", 0],
  ])("read the duration %s", (text, ms) => {
    expect(requestOf(`wait settled --timeout ${text}`)).toEqual({ timeout_ms: String(ms) })
  })

  it("cover every argument of every tool, except those that only a server can use", () => {
    const names = (ast: AST.AST): ReadonlyArray<string> =>
      AST.getPropertySignatures(ast).flatMap(({ name, type }) =>
        name === "element" && AST.isUnion(type)
          ? names(type.types[0]).map((inner) => `element.${inner}`)
          : String(name),
      )
    const elsewhere = ["until", "inspect", "screenshot", "snapshot", "since", "element_id", "command"]
    // doctor makes requests of its own, and takes only the name of an app.
    for (const command of commandNames.filter((name) => name !== "doctor")) {
      const schema = commands[command].request
      const wanted = schema === undefined ? [] : names(schema.ast).filter((name) => !elsewhere.includes(name))
      expect(
        flagsOf(command)
          .flatMap((flag) => flags[flag].argument ?? [])
          .sort(),
      ).toEqual(wanted.sort())
    }
  })
})

it("leaves the words after -- alone", () => {
  const { given, program } = Either.getOrThrow(parse("wait app_running --app a -- a --json --app b --".split(" ")))
  expect({ given, program }).toEqual({ given: { app: "a" }, program: ["a", "--json", "--app", "b", "--"] })
})

it("puts core's messages in flags, except where they are about JSON", () => {
  expect(inFlags("`element.title` or `timeout_ms`, not `scope.role`")).toBe(
    '--label or --timeout, not "role" in --scope',
  )
  expect(inFlags("`expect`: `title` is missing", ["expect", "title"])).toBe("--expect: `title` is missing")
  expect(inFlags('It reads "Set `app` first". Give `app`')).toBe('It reads "Set `app` first". Give --app')
})

import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { describe, expect, it, vi } from "vitest"
import manifest from "../../../package.json" with { type: "json" }
import * as Unsupported from "../../native/src/Unsupported.js"
import * as Cli from "../src/Cli.js"
import { commandNames, commands } from "../src/Commands.js"

const editor = Effect.flatMap(TestDesktop, (script) =>
  script.launch({ name: "Editor", windows: [{ title: "Notes", children: [{ role: "button", title: "Save" }] }] }),
)
const scripted = {
  layer: Layer.provideMerge(Layer.effectDiscard(editor), TestDesktop.layer()),
  diagnose: Effect.succeed({ checks: [], env: {} }),
}

const wordsOf = (line: string) => [...line.matchAll(/'([^']*)'|"([^"]*)"|\S+/g)].map(([all, a, b]) => a ?? b ?? all)

const run = async (line: string, backend: Effect.Effect.Success<Parameters<typeof Cli.run>[1]> = scripted) => {
  const printed = { stdout: "", stderr: "" }
  const spies = (["stdout", "stderr"] as const).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text, done) => {
      printed[name] += text
      ;(done as unknown as () => void)()
      return true
    }),
  )
  const code = await Effect.runPromise(Cli.run(wordsOf(line), Effect.succeed(backend)))
  for (const spy of spies) spy.mockRestore()
  return { code, ...printed }
}

const mistakes = [
  ["wiat app_running", '"wiat" is not a command. Did you mean deskwait wait?'],
  ["window_appears --app a", "Did you mean deskwait wait window_appears?"],
  ["wait", "wait needs a CONDITION."],
  ["wait window_apears --app a", "The nearest are window_appears"],
  ["wait window_appears", "Name the app with --app, --pid or --bundle-id."],
  ["wait window_appears mousepad", "Name an app with --app"],
  ["wait window_appears --app a --pid 1", "--app and --pid were both given"],
  ["wait window_appears --app a --app b", "--app was given twice."],
  ["wait window_appears --app", "--app needs a value"],
  ["wait window_appears --app --title x", "--app needs a value"],
  ["wait window_appears --app a --titel x", "wait has no flag --titel. Did you mean --title?"],
  ["wait window_appears --pid 12abc", "--pid must be a whole number."],
  ["wait window_appears --app a --timeout soon", '--timeout takes a duration such as 500ms, 2s or 1m, not "soon".'],
  ["wait window_appears --app a --timeout 1.5", "--timeout takes a duration"],
  ["wait window_appears --app a --timeout -1", "--timeout takes a duration"],
  ["wait window_appears --app a --timeout 1m", "--max-timeout"],
  ["wait window_appears --app a --timeout 1s --stable 2s", "--stable (2000 ms) can't fit"],
  ["wait window_appears --app a --text x", "window_appears does not use --text."],
  ["wait window_appears --app a --", "Name the command to start after --"],
  ["wait element_appears --app a", "--role is missing."],
  ["wait element_appears --app a --enabled", "Say which element is meant: add --label,"],
  ["wait text_matches --app a --pattern (", "--pattern is not a regular expression: missing closing )."],
  ["wait element_appears --app a --any --min-count 3 --max-count 2", "--min-count (3) is above --max-count (2)"],
  ["wait element_appears --app a --role button", "--role needs more than a role: add --label,"],
  ["wait element_gone --app a --role buton --any", '--role is "buton", which is not a role. The nearest are button'],
  ["wait element_gone --app a --role button --any=maybe", "--any is a switch"],
  ["wait text_contains --app a", "--text is missing."],
  ["read --app a --scope '{role'", "--scope must be an object."],
  [`read --app a --scope '{"role":"grop","any":true}'`, '"role" in --scope is "grop"'],
  ["apps -- true", "apps starts no command after --."],
  ["click --app a", "Say what to click: --role"],
  [`click --app a --role button --any --expect '{"until":"text_contains"}'`, "--expect: `text` is missing."],
  ["type --app a --role text_field --any", "--text is missing."],
  ["run /no/such.yaml", 'Could not read "/no/such.yaml": no such file or directory.'],
  ["run /", 'Could not read "/": illegal operation on a directory.'],
  ["inspect --app Editor --screenshot /no/such/folder.png", '--screenshot could not write "/no/such/folder.png"'],
] as const

describe("a mistake gets one line that names the flag, and exit code 2", () => {
  it.each(mistakes)("%s", async (line, message) => {
    const { code, stderr, stdout } = await run(line)
    expect(stderr).toContain(message)
    expect(stderr).toMatch(/^deskwait: [^\n]+\n$/)
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" })
  })

  it("or, with --json, the error object alone", async () => {
    const { code, stderr, stdout } = await run("wait --nonsense --json")
    expect({ code, stderr }).toEqual({ code: 2, stderr: "" })
    expect(JSON.parse(stdout)).toEqual({
      error: { code: "invalid_request", message: expect.stringContaining("--nonsense") },
    })
  })

  it("and a stray word, which may be half a password, is not repeated", async () => {
    expect((await run("type --app a --role password_field --any --text correct horse")).stderr).not.toContain("horse")
  })
})

it("--max-timeout raises the cap", async () => {
  expect(await run("wait app_running --app editor --timeout 1h --max-timeout 2h")).toMatchObject({ code: 0 })
})

it("Windows is refused as unsupported, and nothing on it is gone", async () => {
  expect(await run("wait app_quit --app a", Unsupported.backend("win32"))).toEqual({
    code: 4,
    stdout: "",
    stderr: "deskwait: Only Linux and macOS are supported, and this system is Windows.\n",
  })
})

it("a fault in deskwait is one line, with an exit code that no verdict has", async () => {
  const broken = { ...scripted, layer: Layer.die(new Error("broken")) }
  expect(await run("apps", broken)).toEqual({ code: 70, stdout: "", stderr: "deskwait: An unexpected fault: broken\n" })
})

describe("help", () => {
  it("lists the commands, and gives the version", async () => {
    const { code, stdout } = await run("")
    expect(code).toBe(0)
    for (const name of commandNames) expect(stdout).toMatch(new RegExp(`^ {2}${name} `, "m"))
    expect((await run("--version")).stdout).toBe(`${manifest.version}\n`)
  })

  it("is not what a value asks for", async () => {
    expect(await run("wait text_contains --app editor --text -h --timeout 0")).toMatchObject({ code: 1 })
  })

  it.each(commandNames)("for %s has examples", async (name) => {
    expect((await run(`${name} --help`)).stdout).toContain(`Examples:\n  deskwait ${name}`)
  })

  // With no desktop, a request that is in order gets as far as exit code 4.
  it.each(commandNames.flatMap((name) => (commands[name].request ? commands[name].examples : [])))(
    "has a valid example: %s",
    async (example) => {
      expect(await run(example, Unsupported.backend("win32"))).toMatchObject({ code: 4 })
    },
  )
})

import { readFileSync } from "node:fs"
import { describe, expect, it } from "@effect/vitest"
import { readWorkflow, runWorkflow } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as fc from "effect/FastCheck"
import { read } from "../src/workflow/File.js"
import { button, label, launch, scripted, seeded } from "./support.js"

const version1 = readFileSync(new URL("fixtures/version-1.yaml", import.meta.url), "utf8")
const rules = { capMs: 45_000, allowActions: true, allowCommands: true }

/** A file's plan, without what differs with its layout, or else the message that refuses it. */
const parsed = (file) =>
  Effect.runSync(
    Effect.match(read(Buffer.from(file), rules), {
      onFailure: ({ message }) => message,
      onSuccess: ({ steps, timeoutMs }) => ({ timeoutMs, steps: steps.map(({ line: _, ...step }) => step) }),
    }),
  )

it.live(
  "a version 1 file runs",
  scripted(function* () {
    const fields = ["Code", "Answer"].map((title) => ({ role: "text_field", title }))
    const app = yield* launch(...fields, { role: "toolbar", children: [button("Save")] })
    yield* app.set("Save", { onPress: app.add("main", label("status", "Saved")) })
    const { result } = yield* Effect.flatMap(readWorkflow(Buffer.from(version1), {}), runWorkflow)
    expect(result.steps.map(({ status }) => status)).toEqual(Array(8).fill("matched"))
    expect([result.steps[2].element.value, result.steps[3].element.value, result.steps[6].branch]).toEqual([
      "007",
      "no",
      "saved",
    ])
  }),
)

describe("a file as people save it reads like the clean one", () => {
  const utf16 = (text) => Buffer.from(text, "utf16le")
  it.each([
    ["a BOM", `\ufeff${version1}`],
    ["CRLF", version1.replaceAll("\n", "\r\n")],
    ["CR", version1.replaceAll("\n", "\r")],
    ["UTF-16 LE", utf16(`\ufeff${version1}`)],
    ["UTF-16 BE", utf16(`\ufeff${version1}`).swap16()],
    ["UTF-16 with no BOM", utf16(version1)],
    ["document markers and no last line end", `---\n${version1}...`],
    ["comments and spaces at line ends", version1.replaceAll("\n", "  # note \n")],
  ])("%s", (_, file) => expect(parsed(file)).toEqual({ ...parsed(version1), timeoutMs: 30_000 }))

  it("JSON, with tabs, nulls and a $schema", () => {
    const steps = [{ until: "text_equals", app: "editor", text: "007", title: null }]
    const yaml = "version: 1\nsteps:\n- {until: text_equals, app: editor, text: 007}"
    expect(parsed(JSON.stringify({ $schema: "workflow.json", version: 1, steps }, null, "\t"))).toEqual({
      ...parsed(yaml),
      timeoutMs: 45_000,
    })
  })

  it("anchors and merge keys", () => {
    const file = "version: 1\nsteps:\n- &base {until: settled, app: editor}\n- {<<: *base, settle_ms: 50}"
    expect(parsed(file).steps[1].request).toEqual({ until: "settled", app: "editor", settle_ms: 50 })
  })
})

describe("a bad file gets its line and the cause", () => {
  const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n")
  it.each([
    ["no version", "steps: [{until: settled, app: a}]", /^line 1: `version` must be 1/],
    ["a later version", "# new\nversion: 3\nstages: []", /^line 2: `version` must be 1/],
    [
      "a misspelt key",
      version1.replace("title_contains", "title_contain"),
      /^line 9: step 2 \("editor"\): `title_contain` is not/,
    ],
    [
      "an unknown role",
      version1.replace("text_field, title: Code", "txt, title: Code"),
      /^line 13: step 3: `element.role` is "txt"/,
    ],
    [
      "a bad branch",
      version1.replace("text: Saved", "txt: Saved"),
      /^line 24: step 7 \("outcome"\): branch 1 \("saved"\): `txt`/,
    ],
    ["text that is a comment", version1.replace("text: 007\n", "text: #7\n"), /^line 14: step 3: `text` is missing/],
    [
      "a missing dash",
      "version: 1\nsteps:\n  - until: settled\n    app: a\n    until: app_quit",
      /^line 5: "until" is given twice/,
    ],
    ["a tab", "version: 1\nsteps:\n\t- until: settled", /^line 3: this is not valid YAML or JSON: Tabs/],
    ["a colon in text", "version: 1\nsteps:\n- text: Error: no\n", /^line 3: .* in quotes/],
    ["a number that is a comment", "version: 2\nsteps:\n- text: Order #12\n", /^line 3: " #" starts a comment/],
    ["a Markdown fence", `\`\`\`yaml\n${version1}\`\`\``, /^line 1: this is a Markdown fence/],
    [
      "a JavaScript comment",
      '// note\n{"version": 1, "steps": []}',
      /^line 1: neither YAML nor JSON has such comments/,
    ],
    ["a no-break space", version1.replace("version: ", "version:\u00a0"), /^line 2: this line has a no-break/],
    ["two documents", `${version1}---\n${version1}`, /a second document starts here/],
    ["Latin-1", Buffer.from("version: 1\n# café\n", "latin1"), /^line 2: .*Save it as UTF-8/],
    ["nothing", "# only a comment\n", /^The file is empty/],
    ["a list", "- until: settled", /must be an object/],
    ["over 1 MB", `${version1}#${"x".repeat(1_000_000)}`, /over 1 MB/],
    ["an alias bomb", `a0: &a0 [x]\n${bomb}`, /aliases .* repeat too much/],
    ["an alias to itself", "version: 1\nsteps: &s [*s]", /not plain JSON/],
    ["deep brackets", "[".repeat(900_000), /nested far too deeply/],
    ["deep dashes", "- ".repeat(400_000), /nested far too deeply/],
  ])("%s", (_, file, message) => expect(parsed(file)).toMatch(message))
})

const edit = fc.tuple(
  fc.nat(version1.length),
  fc.nat(6),
  fc.oneof(fc.string({ unit: "binary", maxLength: 3 }), fc.constantFrom(..."\n\t:-{}[]&*!|>#\"'%", "<<: ", "!!int ")),
)

it.prop(
  "a damaged file is a plan or a one-line error, never a crash",
  [
    fc.oneof(
      fc.uint8Array(),
      fc
        .array(edit, { maxLength: 3 })
        .map((edits) =>
          edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), version1),
        ),
    ),
  ],
  ([file]) => {
    const outcome = parsed(file)
    if (typeof outcome === "string") expect(outcome).toMatch(/^\P{Cc}+$/u)
    else expect(outcome.steps.length).toBeGreaterThan(0)
  },
  seeded,
)

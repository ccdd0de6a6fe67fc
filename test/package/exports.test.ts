/** What a user's editor shows of each export. `npm test` builds both packages first. */
import { spawnSync } from "node:child_process"
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { root } from "../../scripts/lib/commands.mjs"
import { type Export, readPackage } from "./declarations.js"

const examplesIn = (comment: string) => [...comment.matchAll(/@example\s+```ts\n(.*?)```/gs)].map(([, code]) => code)

describe.each([
  ["deskwait", "."],
  ["deskwait-effect4", "packages/effect4"],
] as const)("in %s", (_, folder) => {
  let exports: ReadonlyArray<Export>
  beforeAll(() => {
    exports = readPackage(folder).exports
    expect(exports.filter(({ isValue }) => isValue).length).toBeGreaterThan(20)
  })
  const namesOf = (isWrong: (each: Export) => boolean) => exports.filter(isWrong).map(({ name }) => name)

  it("every type that a signature names can be imported", () => {
    expect(exports.flatMap(({ hiddenTypes, name }) => hiddenTypes.map((type) => `${name} names ${type}`))).toEqual([])
  })

  it("every export has a doc comment", () => {
    expect(namesOf(({ comment }) => comment === "" || comment.startsWith("@"))).toEqual([])
  })

  it("every function, class and constant has an example", () => {
    expect(namesOf(({ comment, isValue }) => isValue && examplesIn(comment).length === 0)).toEqual([])
  })

  it("every example type-checks, as a module of its own", () => {
    // Inside the package, where its own name leads to its build, and "effect" to the Effect that it is for.
    mkdirSync(join(root, folder, "build"), { recursive: true })
    const project = mkdtempSync(join(root, folder, "build/examples-"))
    onTestFinished(() => rmSync(project, { recursive: true }))
    const examples = new Map(exports.flatMap(({ comment, name }) => examplesIn(comment).map((code) => [code, name])))
    for (const [index, [code, name]] of [...examples].entries()) {
      writeFileSync(join(project, `${name.replace(/\W+/g, "-")}-${index}.mts`), `${code}`)
    }
    const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "NodeNext", types: ["node"] }
    writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions }))
    const { status, stdout } = spawnSync(join(root, "node_modules/.bin/tsc"), ["-p", project], { encoding: "utf8" })
    expect({ status, stdout }).toEqual({ status: 0, stdout: "" })
  })
})

it("the error classes of deskwait/promise keep their names in its bundle", () => {
  const { DesktopError, WaitTimeout } = createRequire(import.meta.url)(join(root, "dist/promise/index.cjs"))
  expect([DesktopError.name, WaitTimeout.name]).toEqual(["DesktopError", "WaitTimeout"])
})

/** What users may rely on, as built. After a change that is meant, `npm run surface` rewrites the records. */
import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { commandNames, commands, flagsOf } from "../../packages/cli/src/Commands.js"
import { meanings, ofError } from "../../packages/cli/src/ExitCode.js"
import { flags } from "../../packages/cli/src/Flags.js"
import { connect } from "../e2e/Product.js"
import type { Json } from "../support/ask.js"
import { readPackage, recordOf } from "./declarations.js"

const toolsWith = async (...flags: ReadonlyArray<string>): Promise<Json> => {
  const mcp = await connect({ HOME: "" }, flags)
  await mcp.close()
  return mcp.tools
}

const code = (text: string) => `\`${text}\``

const table = (...rows: ReadonlyArray<ReadonlyArray<string>>) => {
  const [head = [], ...body] = rows
  return [head, head.map(() => "---"), ...body].map((row) => `| ${row.join(" | ")} |`).join("\n")
}

/** A page with the tables between its `<!-- name -->` and `<!-- end -->` marks made afresh. */
const expectTables = async (page: string, tables: Readonly<Record<string, string>>) => {
  let text = readFileSync(new URL(page, import.meta.url), "utf8")
  for (const [name, rows] of Object.entries(tables)) {
    const marked = new RegExp(`(<!-- ${name} -->).*?(<!-- end -->)`, "s")
    expect(text).toMatch(marked)
    text = text.replace(marked, (_, start, end) => `${start}\n${rows}\n${end}`)
  }
  await expect(text).toMatchFileSnapshot(page)
}

it("the exports and their types are as recorded", async () => {
  await expect(recordOf(readPackage("."))).toMatchFileSnapshot("../surface/exports.txt")
})

it("the tools and their schemas are as recorded", async () => {
  const [readOnly, all] = await Promise.all([toolsWith(), toolsWith("--allow-actions")])
  const added = all.filter(
    (tool: Json) => !readOnly.some((other: Json) => JSON.stringify(other) === JSON.stringify(tool)),
  )
  // An innermost object stays on one line, which keeps a diff readable.
  const record = JSON.stringify({ readOnly, withActions: added }, null, 2).replace(/\{\n[^{}]*\n *\}/g, (leaf) =>
    leaf.replace(/\n */g, " "),
  )
  await expect(`${record}\n`).toMatchFileSnapshot("../surface/tools.json")

  const properties: Json = Object.assign({}, ...all.toReversed().map((tool: Json) => tool.inputSchema.properties))
  await expectTables("../../docs/mcp.md", {
    tools: table(
      ["Tool", "Arguments", "Result"],
      ...all.map(({ inputSchema, name, outputSchema }: Json) => [
        code(name),
        ...[inputSchema, outputSchema].map((schema) => Object.keys(schema.properties).map(code).join(" ")),
      ]),
    ),
    arguments: table(
      ["Argument", "Type", "Meaning"],
      ...[...new Set<string>(all.flatMap((tool: Json) => Object.keys(tool.inputSchema.properties)))].map((name) => [
        code(name),
        properties[name].type,
        properties[name].description ?? "",
      ]),
    ),
  })
})

it("the commands, flags and exit codes are as recorded", async () => {
  const usage = (name: keyof typeof flags) => `--${name} ${flags[name].takes ?? ""}`.trim()
  const record = [
    ...commandNames.flatMap((name) => [
      `deskwait ${name} ${commands[name].operand ?? ""}`.trim(),
      ...flagsOf(name).map((flag) => `  ${usage(flag)}`),
    ]),
    ...Object.entries(meanings).map(([exit, meaning]) => `exit ${exit}: ${meaning}`),
    ...Object.entries(ofError).map(([reason, exit]) => `${reason} exits with ${exit}`),
  ]
  await expect(`${record.join("\n")}\n`).toMatchFileSnapshot("../surface/cli.txt")

  const usedBy = (flag: keyof typeof flags) => {
    const others = commandNames.filter((name) => !flagsOf(name).includes(flag))
    if (others.length > 4) return commandNames.filter((name) => !others.includes(name)).join(", ")
    return others.length === 0 ? "all" : `all but ${others.join(", ")}`
  }
  await expectTables("../../docs/cli.md", {
    commands: table(
      ["Command", "Does"],
      ...commandNames.map((name) => [code(`${name} ${commands[name].operand ?? ""}`.trim()), commands[name].summary]),
    ),
    flags: table(
      ["Flag", "Meaning", "Commands"],
      ...(Object.keys(flags) as Array<keyof typeof flags>).map((flag) => [
        code(usage(flag)),
        flags[flag].help,
        usedBy(flag),
      ]),
    ),
    exits: table(["Exit", "Meaning"], ...Object.entries(meanings)),
  })
})

import { readdirSync, readFileSync } from "node:fs"
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/client/validators/cf-worker"
import { Role } from "deskwait/port"
import * as JSONSchema from "effect/JSONSchema"
import * as Record from "effect/Record"
import * as Struct from "effect/Struct"
import { expect, it } from "vitest"
import { parse } from "yaml"
import * as Format from "../src/workflow/Format.js"

const reference = "\\$\\{[^{}]+\\}"
const duration = "^(\\d+|\\d*\\.\\d+) ?(ms|s|m|h)$"

/** What a file may have where the Schema has the decoded value. */
const asWritten = (key, { description, title: _, ...node }) => {
  const described = description === undefined ? {} : { description }
  // Examples and not an enum, since a toolkit's own name for a role is taken too.
  if (key === "role") return { ...node, ...described, examples: Role.all }
  if (node.type === "string" && node.enum === undefined) return { type: ["string", "number", "boolean"], ...described }
  if (!["integer", "number", "boolean"].includes(node.type) || node.enum !== undefined) return { ...node, ...described }
  const pattern = key.endsWith("_ms") ? `${duration}|${reference}` : reference
  return { anyOf: [node, { type: "string", pattern }], ...described }
}

const schemaOfFiles = () => {
  const $defs = {}
  /** Matchers and waits recur, so each is written once. */
  const shared = (name, { description, ...node }) => {
    $defs[name] ??= node
    expect(node, name).toEqual($defs[name])
    return { $ref: `#/$defs/${name}`, ...(description && { description }) }
  }
  const visit = (node, key) => {
    if (key === "repeat")
      return { ...visit(Struct.omit(JSONSchema.make(Format.Repeat), "$schema"), ""), description: node.description }
    if (node.anyOf) return { ...node, anyOf: node.anyOf.map((each) => visit(each, key)) }
    if (node.items) {
      const items = visit(node.items, `${key} item`)
      return { ...node, items: key === "any" || key === "all" ? shared("branch", items) : items }
    }
    if (node.type !== "object") return asWritten(key, node)
    if (key === "vars") return { ...node, additionalProperties: { type: ["string", "number", "boolean", "null"] } }
    const object = { ...node, properties: Record.map(node.properties, visit) }
    return ["element", "scope", "expect"].includes(key) ? shared(key, object) : object
  }
  const without = (keys) => Object.fromEntries(keys.map((key) => [key, false]))
  const { step, workflow } = Format.addedInVersion2
  return {
    ...Struct.omit(visit(JSONSchema.make(Format.Workflow), ""), "$defs"),
    title: "deskwait workflow",
    required: ["version", "steps"],
    if: { properties: { version: { const: 2 } } },
    else: { properties: { ...without(workflow), steps: { items: { properties: without(step) } } } },
    $defs,
  }
}

const schema = schemaOfFiles()
const validate = new CfWorkerJsonSchemaValidator({ draft: "7" }).getValidator(structuredClone(schema))

it("the JSON Schema for editors is that of the format", () =>
  expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot("../../../schema/workflow.json"))

it.each(["fixtures/", "../../../examples/"])("it accepts each workflow in %s", (folder) => {
  const files = readdirSync(new URL(folder, import.meta.url)).filter((name) => name.endsWith(".yaml"))
  const problemIn = (name) =>
    validate(parse(readFileSync(new URL(folder + name, import.meta.url), "utf8"))).errorMessage
  expect(files.length).toBeGreaterThan(1)
  expect(files.flatMap((name) => problemIn(name) ?? [])).toEqual([])
})

it.each([
  ["a misspelt key", 2, { untill: "settled" }],
  ["a duration that is none", 2, { until: "settled", timeout_ms: "soon" }],
  ["a mistake inside a repeat", 2, { repeat: { steps: [{ do: "press" }] } }],
  ["an optional step in version 1", 1, { until: "settled", optional: true }],
])("it refuses %s", (_, version, step) => expect(validate({ version, steps: [step] }).valid).toBe(false))

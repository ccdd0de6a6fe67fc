/** The tools' Schemas as JSON Schema that every client and model provider accepts, at the least cost in context. */
import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server"
import { Role } from "deskwait/port"
import { outputs, Tools } from "deskwait/tools"
import * as JSONSchema from "effect/JSONSchema"
import * as Option from "effect/Option"
import * as Record from "effect/Record"
import type * as AST from "effect/SchemaAST"
import type { ToolName } from "./Catalog.js"

type Node = {
  readonly type?: string | undefined
  readonly description?: string | undefined
  readonly enum?: ReadonlyArray<unknown> | undefined
  readonly items?: Node | undefined
  readonly properties?: Readonly<Record<string, Node>> | undefined
  readonly required?: ReadonlyArray<string> | undefined
}

const toJsonSchema = (ast: AST.AST) =>
  JSONSchema.fromAST(ast, { definitions: {}, topLevelReferenceStrategy: "skip" }) as Node

interface Pruning {
  /** How many levels of objects keep their properties. */
  readonly depth: number
  /** Gives a field's description, or leaves the field out with `false`. */
  readonly describe: (path: ReadonlyArray<string>, description: string | undefined) => string | undefined | false
}

/**
 * Keeps only the keywords that every client accepts. Dropping the others makes a schema accept more, but never refuse a
 * valid call.
 */
const prune = (node: Node, pruning: Pruning, path: ReadonlyArray<string> = []): Node => {
  const fields = Record.filterMap(path.length < pruning.depth ? (node.properties ?? {}) : {}, (field, name) => {
    const description = pruning.describe([...path, name], field.description)
    return description === false
      ? Option.none()
      : Option.some({ ...prune(field, pruning, [...path, name]), description })
  })
  const hasFields = !Record.isEmptyRecord(fields)
  return {
    type: node.type,
    // Some providers refuse an enum of numbers.
    enum: node.type === "string" ? node.enum : undefined,
    items: node.items && prune(node.items, pruning, path),
    properties: hasFields ? fields : undefined,
    required: hasFields && node.required?.length ? node.required : undefined,
  }
}

/** Core decodes every call, sloppy ones included, so the SDK is given nothing to refuse. */
const unchecked = (json: Node): StandardSchemaWithJSON => ({
  "~standard": {
    version: 1,
    vendor: "deskwait",
    validate: (value) => ({ value }),
    jsonSchema: { input: () => json, output: () => json },
  },
})

const argumentsOf = (tool: ToolName) => toJsonSchema(Tools[tool].input.ast).properties ?? {}

const [ofWait, ofClick, ofAct] = [argumentsOf("desktop_wait"), argumentsOf("desktop_click"), argumentsOf("desktop_act")]

/**
 * The arguments of the earlier tools in the list, whose descriptions a model has already read when it comes to this
 * tool.
 */
const metBefore = (tool: ToolName) => {
  if (tool === "desktop_workflow") return [ofWait, ofClick, ofAct]
  return tool === "desktop_type" || tool === "desktop_act" ? [ofWait, ofClick] : [ofWait]
}

/**
 * These arguments are described in every tool. Their rules can't be guessed from their names, and some clients show a
 * model one tool at a time.
 */
const worthRepeating = ["app", "scope", "element"]

/**
 * Whether an argument keeps its description in this tool. To save context, each is described only where a model first
 * meets it.
 */
const isExplained = (tool: ToolName, path: ReadonlyArray<string>, description: string | undefined) => {
  const [outer = "", inner] = path
  const isNew = metBefore(tool).every((known) => description !== known[inner ?? outer]?.description)
  if (inner === undefined) return tool === "desktop_wait" || isNew || worthRepeating.includes(outer)
  if (tool === "desktop_wait") return outer === "element" || inner === "element"
  return outer === "steps" && path.length === 2 && isNew
}

const commonTraits = ["snapshot", "element", "role", "title", "title_contains", "any"]
const furtherTraits = ["value", "value_contains", "identifier", "contains_text"]
const states = ["enabled", "focused", "checked", "selected", "expanded"]

/**
 * A matcher occurs some thirty times in the list of tools, so only a tool's own `element` lists every trait. The
 * schemas allow other properties, so a trait that is left out is still accepted.
 */
const isListedTrait = (tool: ToolName, path: ReadonlyArray<string>) => {
  const [matcher, trait = ""] = [path.at(-2), path.at(-1)]
  if (matcher !== "element" && matcher !== "scope") return true
  if (matcher === "element" && path.length === 2) return true
  return (tool === "desktop_act" ? commonTraits : [...commonTraits, ...furtherTraits, ...states]).includes(trait)
}

const isOffered = (path: ReadonlyArray<string>, allowActions: boolean) => {
  const [outer, inner = ""] = path
  const isOfActions = outer === "steps" && inner in ofAct && !(inner in ofWait)
  // A step's `expect` has the fields of the step itself, and is not spelt out again.
  const isRepeated = outer === "steps" && inner === "expect" && path.length > 2
  return !isRepeated && !path.includes("command") && (allowActions || !isOfActions)
}

/** The branches of a step's `all` are waits, whose fields the step itself already lists, so most are left out there. */
const isBranchField = ([outer, inner, field]: ReadonlyArray<string>) =>
  outer === "steps" && inner === "all" && field !== undefined && field !== "until" && field !== "name"

const roles = `One of ${Role.all.filter((role) => role !== "unknown").join(", ")}.`

export interface Settings {
  readonly allowActions: boolean
  readonly capMs: number | undefined
  readonly isStructured: boolean
}

export const ofMore = {
  inputSchema: unchecked({
    type: "object",
    properties: { cursor: { type: "string", description: "The result's more.cursor." } },
    required: ["cursor"],
  }),
}

export const of = (name: ToolName, { allowActions, capMs, isStructured }: Settings) => {
  const describe: Pruning["describe"] = (path, description) => {
    if (!isOffered(path, allowActions) || !isListedTrait(name, path) || isBranchField(path)) return false
    if (!isExplained(name, path, description)) return undefined
    if (path.join(".") === "element.role") return roles
    return capMs === undefined ? description : description?.replace("at most 45000", `at most ${capMs}`)
  }
  return {
    inputSchema: unchecked(prune(toJsonSchema(Tools[name].input.ast), { depth: 3, describe })),
    ...(isStructured && {
      outputSchema: unchecked(prune(toJsonSchema(outputs[name].ast), { depth: 1, describe: () => undefined })),
    }),
  }
}

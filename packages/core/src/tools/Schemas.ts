import * as Record from "effect/Record"
import * as Schema from "effect/Schema"
import { rule } from "../request/Arguments.js"
import { cases, conditions, problemOf, type WaitRequest } from "../request/WaitRequest.js"
import { outputs } from "./Outputs.js"
import { Tools } from "./Tools.js"

/** A tool's name, as it is over MCP. */
export type ToolName = keyof typeof Tools

/** What a tool takes. For `desktop_wait` it is a union, with only the arguments that each condition uses. */
export type ToolRequest<Name extends ToolName> = Name extends "desktop_wait"
  ? WaitRequest
  : (typeof Tools)[Name]["input"]["Type"]

/** What a tool gives. */
export type ToolResult<Name extends ToolName> = (typeof outputs)[Name]["Type"]

/** The tool itself shows its arguments as one flat object, because many MCP clients can't read a union. */
const waitRequest = /* @__PURE__ */ Schema.suspend(() =>
  Schema.Union(...conditions.map((until) => Schema.Struct({ until: Schema.Literal(until), ...cases[until] }))).pipe(
    rule((request) => problemOf(request)),
  ),
)

/**
 * The Schemas of each tool's request and result, by the tool's name: for a program that takes requests from elsewhere,
 * or that reads what `deskwait --json` printed.
 *
 * @example
 * ```ts
 * import { Schemas } from "deskwait"
 * import { Schema } from "effect"
 *
 * const parse = Schema.decodeUnknownSync(Schema.parseJson(Schemas.desktop_apps.result))
 * const { apps, gaps } = parse('{ "apps": [], "gaps": [] }')
 * ```
 */
export const Schemas = /* @__PURE__ */ Record.map(Tools, ({ input }, name) => ({
  request: name === "desktop_wait" ? waitRequest : input,
  result: outputs[name],
})) as unknown as {
  readonly [Name in ToolName]: {
    readonly request: Schema.Schema<ToolRequest<Name>>
    readonly result: Schema.Schema<ToolResult<Name>>
  }
}

import * as Schema from "effect/Schema"
import * as Arguments from "./Arguments.js"
import * as WaitRequest from "./WaitRequest.js"

const { optional } = Arguments

export const fields = {
  snapshot: optional(Arguments.SnapshotId, "A snapshot_id, with element_id. Or name the app and give element."),
  element_id: optional(Arguments.ElementId, "An element's id in that snapshot."),
  ...Arguments.target,
  element: Arguments.element,
  timeout_ms: optional(Arguments.Millis, "How long to wait for exactly one enabled match. Default 10000."),
  expect: optional(WaitRequest.Flat, "A desktop_wait request, armed before the action; on the same app by default."),
}

export const text = Arguments.AnyText.annotations({ description: "Replaces the value." })

type Fields = Schema.Struct.Type<typeof fields>

const problem = (request: Fields) => {
  const { element, element_id, snapshot } = request
  if (snapshot === undefined && element_id === undefined) {
    return element === undefined
      ? "Say what to act on: `element` with the app, or `snapshot` with `element_id`"
      : Arguments.targetProblem(request)
  }
  if (snapshot === undefined || element_id === undefined) return "`snapshot` and `element_id` go together"
  const extra = [...Object.keys(Arguments.target), "element", "timeout_ms"].find((name) => Object.hasOwn(request, name))
  return extra !== undefined && `\`${extra}\` is not used with \`snapshot\` and \`element_id\`, which name the element`
}

export const Click = Schema.Struct(fields).pipe(Arguments.rule((request) => problem(request)))
export const Type = Schema.Struct({ ...fields, text }).pipe(Arguments.rule((request) => problem(request)))

/** A click, or typing when it has `text`. */
export type ActionRequest = Fields & { readonly text?: string | undefined }

import * as Schema from "effect/Schema"
import {
  app,
  Flag,
  Millis,
  ocr,
  optional,
  pixels,
  rule,
  SnapshotId,
  target,
  targetProblem,
  web,
  window,
} from "./Arguments.js"

export const Apps = Schema.Struct(app).pipe(rule((request) => targetProblem(request, "optional")))

export const Windows = Schema.Struct({ ...app, ...window }).pipe(rule((request) => targetProblem(request, "optional")))

export const Dialogs = Schema.Struct({ ...app, ...window, ...web }).pipe(rule((request) => targetProblem(request)))

export const Text = Schema.Struct({ ...target, ocr }).pipe(rule((request) => targetProblem(request)))

export const Inspect = Schema.Struct({
  ...target,
  screenshot: optional(Flag, "false leaves the picture out."),
}).pipe(rule((request) => targetProblem(request)))

export const State = Schema.Struct({
  ...target,
  settle_ms: optional(Millis, "First wait until the window has been quiet this long (at most 2000; 5 s in all)."),
  pixels,
  since: optional(SnapshotId, "An earlier snapshot_id: gives only what changed. Ids stay."),
  screenshot: optional(Flag, "false leaves the picture out; so does since."),
}).pipe(rule((request) => targetProblem(request, request.since === undefined ? "required" : "optional")))

/**
 * A workflow's steps as lines for people. A workflow file uses the arguments' own names, so notes are not reworded as
 * flags.
 */
import { Plan, type ProgressEvent, type StepResult, type WorkflowResult } from "deskwait/tools"
import * as Render from "./Render.js"
import { duration, oneLine, paint } from "./Terminal.js"

type StepEvent = Extract<ProgressEvent, { readonly _tag: "StepEnded" | "StepSkipped" }>

const nameOf = ({ planned, round }: StepEvent, { branch, rounds, until }: Partial<StepResult> = {}) =>
  [
    `${planned.label}.`,
    planned.name && `${planned.name}:`,
    until ?? Plan.titleOf(planned),
    branch && `(${branch})`,
    round && `(round ${round})`,
    rounds && `(${rounds} ${rounds === 1 ? "round" : "rounds"})`,
  ]
    .filter(Boolean)
    .join(" ")

const quiet = (line: string) => [paint("dim", oneLine(`- ${line}`))]

export const step = (event: StepEvent): ReadonlyArray<string> => {
  if (event._tag === "StepSkipped") return quiet(`${nameOf(event)} skipped, since ${event.planned.if} did not hold`)
  const name = nameOf(event, event.step)
  if (!event.step.optional) return Render.outcome(name, event.step, (note) => note)
  const what = event.planned.label.endsWith(".until") ? "not yet" : "passed over"
  return quiet(`${name} ${what} after ${duration(event.step.elapsed_ms)}`)
}

export const ending = ({ elapsed_ms, status, steps }: WorkflowResult) => {
  const last = steps.at(-1)?.step
  const how = { matched: "Done", timed_out: `Timed out at step ${last}`, failed: `Failed at step ${last}` }[status]
  return [`${how} after ${duration(elapsed_ms)}.`]
}

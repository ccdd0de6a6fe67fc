/** `deskwait run`. */
import type { Actions, Desktop, DesktopError } from "deskwait/port"
import { Evidence, Progress, readWorkflow, runWorkflow, type StepResult } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Report } from "./Calls.js"
import * as ExitCode from "./ExitCode.js"
import * as Files from "./Files.js"
import { type Invocation, invalid } from "./Invocation.js"
import * as RenderRun from "./RenderRun.js"
import { Secrets } from "./Secrets.js"
import * as Terminal from "./Terminal.js"
import * as Pictures from "./trace/Pictures.js"

const screenshotMs = 9_000

type Place = Pick<Evidence.Wanted, "lookedIn" | "target">

const variableOf = (assignment: string) => {
  const at = assignment.indexOf("=")
  // The message does not quote the word, because it may be a secret value whose name was left out.
  return at < 1
    ? Either.left(invalid("--var takes NAME=VALUE, with an equals sign."))
    : Either.right([assignment.slice(0, at), assignment.slice(at + 1)] as const)
}

/**
 * The texts that a field may have held after it was typed into: the values in the step's result, and whatever its error
 * or note quotes.
 */
const readBack = ({ after, element, error, note }: StepResult) => [
  ...[after, element].flatMap((each) => each?.value ?? []),
  ...Array.from(`${error?.message} ${note}`.matchAll(/"((?:[^"\\]|\\.)*)"/g), ([, quoted = ""]) => quoted),
]

/** Saves the picture for --screenshot. A problem with it is only printed, and does not change the run's result. */
const saveScreenshot = (path: string, place: Place) =>
  Effect.gen(function* () {
    const secrets = yield* Secrets
    const { note, windows } = yield* Evidence.take({
      ...place,
      accountsForPicture: secrets.hasAny(),
      withinMs: screenshotMs,
    })
    const front = windows.at(-1)
    const picture = front === undefined ? { note } : Pictures.unlessRevealing(front, secrets)
    if (picture.image !== undefined) yield* Files.saveScreenshot(path, picture.image)
    return picture.note && `--screenshot: ${secrets.mask(picture.note)}`
  }).pipe(
    Effect.catchAll(({ message }) => Effect.succeed(message)),
    Effect.flatMap((problem) => Terminal.printError(problem ? [`deskwait: ${Terminal.oneLine(problem)}`] : [])),
  )

export const run = (invocation: Invocation): Effect.Effect<Report, DesktopError, Desktop | Actions> =>
  Effect.gen(function* () {
    const { given, operand = "", variables } = invocation
    const [secrets, listener] = [yield* Secrets, yield* Progress]
    if (given.screenshot !== undefined) yield* Files.refuseUnwritable("--screenshot", given.screenshot, invocation)

    const file = yield* readWorkflow(yield* Files.readWorkflow(operand), {
      vars: Object.fromEntries(yield* Either.all(variables.map(variableOf))),
      env: (name) => {
        const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined
        if (value) secrets.add(value)
        return value
      },
      // A workflow file may go past the default cap on timeouts, but not past one that --max-timeout set.
      mayPassCap: given["max-timeout"] === undefined,
    })
    secrets.declarePublic(file.source)

    let place: Place = { target: {}, lookedIn: undefined }
    let isTypingSecret = false
    const { result } = yield* Effect.provideService(runWorkflow(file), Progress, (event) => {
      if (event._tag === "StepBegan") {
        const [request] = event.requests
        const typed = request && "do" in request && "text" in request ? (request.text ?? "") : ""
        place = { target: request ?? {}, lookedIn: undefined }
        isTypingSecret = secrets.mask(typed) !== typed
      } else if (event._tag === "StepEnded") {
        place = { target: event.step.target ?? place.target, lookedIn: event.window ?? place.lookedIn }
        if (isTypingSecret) for (const text of readBack(event.step)) secrets.addIfMangled(text)
      }
      listener(event)
    })
    if (given.screenshot !== undefined) yield* saveScreenshot(given.screenshot, place)

    return {
      result: secrets.maskAll(result),
      code: result.status === "matched" ? 0 : ExitCode.ofOutcome(result.steps.at(-1)) || 1,
      describe: () => ({ lines: RenderRun.ending(result) }),
    }
  })

/** `--trace`: records a command while it runs, and writes the page however it ends. */
import { AppOutput, type Desktop, type DesktopError } from "deskwait/port"
import { AfterStep, Evidence, Looks, Progress, type StepResult } from "deskwait/tools"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import manifest from "../../../../package.json" with { type: "json" }
import type { Report } from "../Calls.js"
import * as Files from "../Files.js"
import { inFlags } from "../Flags.js"
import { type Invocation, request } from "../Invocation.js"
import { type Masker, Secrets } from "../Secrets.js"
import * as Terminal from "../Terminal.js"
import * as Page from "./Page.js"
import * as Pictures from "./Pictures.js"
import * as Printed from "./Printed.js"
import * as Recording from "./Recording.js"
import type { Ending } from "./Verdicts.js"

const evidenceMs = 9_000
const afterInterruptionMs = 3_000

const isPassword = (element: unknown) => /password/i.test(String((element as { role?: unknown } | undefined)?.role))

/** What was typed into a password's field is a secret too, wherever it came from. */
const typedPassword = ({ requests: [request], result }: Recording.Entry) =>
  request?.do !== undefined && [request.element, result?.element].some(isPassword) ? request.text : undefined

/** The target that a step looked in. Arguments from the command line are still strings, so ids are converted here. */
const targetOf = ({ requests: [request = {}], result }: Recording.Entry): Evidence.Wanted["target"] => {
  const text = (name: string) => (request[name] ? String(request[name]) : undefined)
  const id = (name: string) => Number(request[name]) || undefined
  const window = { window: id("window"), title: text("title"), title_contains: text("title_contains") }
  return result?.target ?? { app: text("app"), bundle_id: text("bundle_id"), pid: id("pid"), ...window }
}

const gather = (entry: Recording.Entry | undefined, secrets: Masker, withinMs: number) =>
  Effect.gen(function* () {
    // A repeat has no window of its own.
    if (entry === undefined || entry.requests.length === 0) return
    const password = typedPassword(entry)
    if (typeof password === "string" && password !== "") secrets.add(password)
    const wanted = { target: targetOf(entry), lookedIn: entry.window, accountsForPicture: secrets.hasAny(), withinMs }
    entry.evidence = yield* Evidence.take(wanted)
  })

/** The result of a command that is one wait or one action, as a step's. */
const asStep = (result: Partial<StepResult>, elapsed_ms: number) => ({
  status: result.expect?.status ?? "matched",
  gaps: result.expect?.gaps ?? [],
  polls: 0,
  elapsed_ms,
  ...result,
})

const endingOf = (exit: Exit.Exit<Report, DesktopError>, { command }: Invocation): Ending => {
  if (Exit.isSuccess(exit)) return { _tag: "Ended" }
  if (Cause.isInterruptedOnly(exit.cause)) return { _tag: "Interrupted" }
  const message = Option.match(Cause.failureOption(exit.cause), {
    onSome: (error) => (command === "run" ? error.message : inFlags(error.message, error.path)),
    onNone: () => `An unexpected fault: ${Cause.prettyErrors(exit.cause)[0]?.message}`,
  })
  return { _tag: "Failed", message }
}

/**
 * Hides the text of an action, unless the action is known to have gone to an element that is not a password field. Keys
 * that are sent to a window could have gone to one.
 */
const withoutTyping = ({ requests, result }: Recording.Entry) =>
  requests.map((request) => {
    const isShown =
      request.do === undefined || request.text === undefined || (result?.element && !isPassword(result.element))
    return isShown ? request : { ...request, text: "(not shown)" }
  })

const publishable = (entry: Recording.Entry, secrets: Masker): Recording.Entry => {
  const windows = entry.evidence?.windows.map((each) => ({
    ...each,
    picture: Pictures.unlessRevealing(each, secrets),
    allText: undefined,
  }))
  const evidence = windows && { ...entry.evidence, windows }
  return {
    ...secrets.maskAll({ ...entry, requests: withoutTyping(entry), evidence }),
    stage: entry.stage,
    label: entry.label,
  }
}

export const recording =
  (invocation: Invocation, path: string) =>
  <R>(call: Effect.Effect<Report, DesktopError, R>): Effect.Effect<Report, DesktopError, R | Desktop> =>
    Effect.gen(function* () {
      const { command, operand } = invocation
      yield* Files.refuseUnwritable("--trace", path, invocation)
      const [secrets, listener, printed] = [yield* Secrets, yield* Progress, yield* Printed.keeping]
      const recording = Recording.make()
      const date = new Date()
      if (command !== "run") {
        const kind = command === "wait" ? { until: operand } : { do: command }
        recording.begin({ label: "1", title: operand ?? command }, [{ ...kind, ...request(invocation) }])
      }

      const gatherings: Array<Fiber.RuntimeFiber<void>> = []
      const afterStep = ({ isArming }: { readonly isArming: boolean }) =>
        Effect.gen(function* () {
          const beganAt = recording.now()
          gatherings.push(yield* Effect.forkDaemon(gather(recording.current(), secrets, evidenceMs)))
          if (isArming) return
          yield* Fiber.joinAll(gatherings.splice(0))
          recording.discount(recording.now() - beganAt)
        })

      const write = (ending: Ending, elapsedMs: number) =>
        Effect.suspend(() => {
          for (const password of recording.all().map(typedPassword)) if (password) secrets.add(String(password))
          const entries = recording.all().map((entry) => publishable(entry, secrets))
          const about = secrets.maskAll({
            title: ["deskwait", command, operand ?? ""].join(" ").trim(),
            printed: printed.soFar(),
          })
          const told = ending._tag === "Failed" ? { ...ending, message: secrets.mask(ending.message) } : ending
          return Files.save(
            "--trace",
            path,
            Page.render({ ...about, ending: told, entries, elapsedMs, date, version: manifest.version }),
          )
        })

      const finish = (exit: Exit.Exit<Report, DesktopError>) =>
        Effect.gen(function* () {
          const [ending, elapsedMs, last] = [endingOf(exit, invocation), recording.now(), recording.current()]
          if (command !== "run" && last !== undefined && Exit.isSuccess(exit)) {
            const result = asStep(exit.value.result as Partial<StepResult>, Math.round(elapsedMs))
            recording.end(last, result, result.element?.target ?? result.window?.target)
          }
          // A second Ctrl-C ends the process at once, so the page is first written as it is.
          if (ending._tag === "Interrupted") yield* Effect.ignore(write(ending, elapsedMs))
          if (last?.evidence === undefined) {
            const withinMs = ending._tag === "Interrupted" ? afterInterruptionMs : evidenceMs
            // This code runs as a finalizer, which can't be interrupted. The read is forked so that its timeouts still
            // work.
            yield* Effect.flatMap(Effect.forkDaemon(Effect.interruptible(gather(last, secrets, withinMs))), Fiber.await)
          }
          yield* write(ending, elapsedMs)
        })

      let isSaved = true
      const report = yield* call.pipe(
        Effect.provideService(Progress, (event) => {
          recording.hear(event)
          listener(event)
        }),
        Effect.provideService(Looks, recording.hearLook),
        Effect.provideService(AfterStep, afterStep),
        Effect.provideService(AppOutput, printed.outputFor),
        Effect.onExit((exit) =>
          Effect.catchAll(finish(exit), ({ message }) => {
            isSaved = false
            return Terminal.printError([`deskwait: ${message}`])
          }),
        ),
      )
      return isSaved ? report : { ...report, code: report.code || 2 }
    }).pipe(Effect.scoped)

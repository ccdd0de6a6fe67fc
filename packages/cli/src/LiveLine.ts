import { Progress } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as RenderRun from "./RenderRun.js"
import { Secrets } from "./Secrets.js"
import * as Terminal from "./Terminal.js"

const spinner = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
const frameMs = 100
const erase = "\r\x1b[2K"

/**
 * Draws the live line with the terminal's wrapping off, so that wide characters can't spill onto a line that `erase`
 * would miss.
 */
const draw = (line: string) => {
  const width = (process.stderr.columns || 80) - 1
  process.stderr.write(`${erase}\x1b[?7l${[...Terminal.oneLine(line)].slice(0, width).join("")}\x1b[?7h`)
}

/** Prints a line on stderr. The live line is erased first, and is drawn again at its next frame. */
export const printAbove = (line: string) =>
  void Effect.runFork(Terminal.printError([`${Terminal.isInteractive(process.stderr) ? erase : ""}${line}`]))

/** Shows the time left and what was last seen on a terminal's stderr, and prints each step as it ends. */
export const showing = <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.gen(function* () {
    const { mask, maskAll } = yield* Secrets
    let waiting: { readonly description: string; readonly deadline: number; seen?: string } | undefined
    let frames = 0
    let isDrawn = false

    const clear = () => {
      if (isDrawn) process.stderr.write(erase)
      isDrawn = false
    }
    const frame = () => {
      if (waiting === undefined) return
      const left = (Math.max(0, waiting.deadline - performance.now()) / 1000).toFixed(1)
      const seen = waiting.seen === undefined ? "" : `: ${waiting.seen}`
      draw(`${spinner[frames++ % spinner.length]} ${left} s left until ${waiting.description}${seen}`)
      isDrawn = true
    }

    const animation = Terminal.isInteractive(process.stderr) ? setInterval(frame, frameMs) : undefined
    return yield* self.pipe(
      Effect.provideService(Progress, (event) => {
        if (event._tag === "Waiting") {
          waiting = { description: mask(event.description), deadline: performance.now() + event.timeoutMs }
        } else if (event._tag === "StepEnded" || event._tag === "StepSkipped") {
          waiting = undefined
          clear()
          Effect.runFork(
            Terminal.print(
              RenderRun.step(event._tag === "StepEnded" ? { ...event, step: maskAll(event.step) } : event),
            ),
          )
        } else if (event._tag === "Looked" && waiting !== undefined) waiting.seen = mask(event.summary)
      }),
      Effect.ensuring(
        Effect.sync(() => {
          clearInterval(animation)
          clear()
        }),
      ),
    )
  })

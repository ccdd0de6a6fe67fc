import { logLinesTo } from "deskwait/tools"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"

const linesOf = (effect, isVerbose) => {
  const lines: Array<string> = []
  Effect.runSync(logLinesTo((line) => lines.push(line.replace(/^[\d:.]{12} /, "")), { isVerbose })(effect))
  return lines
}

it("debug lines come only when asked for, and warnings always", () => {
  const both = Effect.zipRight(Effect.logDebug("looked"), Effect.logWarning("ignored", { a: 1 }))
  expect(linesOf(both, false)).toEqual(['warn ignored {"a":1}'])
  expect(linesOf(Effect.annotateLogs(both, "pid", 7), true)).toEqual([
    "debug looked pid=7",
    'warn ignored {"a":1} pid=7',
  ])
})

it("an app's text can't start a line or steer the terminal", () => {
  const label = "a\n\u001b[2Jb\u009b\u202ec"
  expect(linesOf(Effect.annotateLogs(Effect.logDebug(label), { label }), true)).toEqual([
    'debug a [2Jb c label="a\\n\\u001b[2Jb c"',
  ])
})

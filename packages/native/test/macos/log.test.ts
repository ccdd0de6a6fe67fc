import { Read } from "deskwait"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import { expect, it } from "vitest"
import { scripted } from "./support/scripted.js"

it("a reply that can't be decoded is logged, without what it held", async () => {
  const lines: Array<string> = []
  await Read.apps().pipe(
    Effect.provide(scripted(() => [Buffer.from('{"value":"hunter2"}\n')])),
    Effect.provide(
      Logger.replace(
        Logger.defaultLogger,
        Logger.map(Logger.stringLogger, (line) => lines.push(line)),
      ),
    ),
    Logger.withMinimumLogLevel(LogLevel.Debug),
    Effect.runPromise,
  )
  expect(lines.join()).toContain("Ignored an error while talking to the helper: ParseError")
  expect(lines.join()).not.toContain("hunter2")
})

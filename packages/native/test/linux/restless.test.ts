/** Windows that change faster than they can be read. */
import { expect, it } from "vitest"
import { aButton, appears, aText, fixture, gone, python, Room } from "./Room.js"

const room = new Room()

const restless = async (how: string) => {
  const app = room.own(room.desktop.spawn(python, [fixture("restless.py"), how]))
  await room.matches({ ...app, ...appears(aButton("Ready")) })
  return app
}

const statuses = async (times: number, ask: () => Promise<{ status: string }>) => {
  const seen = new Set<string>()
  for (let each = 0; each < times; each++) seen.add((await ask()).status)
  return [...seen]
}

it.each(["blinking_text", "blinking_widget"])("a label that blinks for 10 ms does not settle: %s", async (how) => {
  const app = await restless(how)
  const result = await room.wait({ ...app, until: "settled", settle_ms: 1_500, timeout_ms: 4_000 })
  expect(result.status).toBe("timed_out")
})

it("a label that is set to the same text again and again settles", async () => {
  await room.matches({ ...(await restless("repeating")), until: "settled", settle_ms: 600 })
})

it("two things that take turns are never there together, nor gone together", async () => {
  const app = await restless("taking_turns")
  const together = (...all: Array<object>) =>
    statuses(2, () =>
      room.ask("desktop_workflow", { timeout_ms: 1_500, steps: [{ all: all.map((each) => ({ ...app, ...each })) }] }),
    )
  const tock = { until: "element_appears", element: aButton("Tock") }
  expect(await together({ until: "text_contains", text: "Tick" }, tock)).toEqual(["timed_out"])
  expect(await together(gone(aText("Tick")), gone(aButton("Tock")))).toEqual(["timed_out"])
})

it("a text that moves among 150 labels is never gone", async () => {
  const app = await restless("swapping")
  for (const request of [{ until: "text_gone", text: "Text 0." }, gone(aText("Text 149."))]) {
    expect(await statuses(4, () => room.wait({ ...app, ...request, timeout_ms: 800 }))).toEqual(["timed_out"])
  }
})

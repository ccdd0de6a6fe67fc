import { Act, Read, Until, wait } from "deskwait"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { aButton, patience, patiently, Room } from "./Room.js"

const room = new Room()

const order = (name: string) => ({
  id: name,
  kind: "group" as const,
  label: name,
  children: [
    { id: `note ${name}`, kind: "field" as const, label: "Note", value: name },
    { id: `delete ${name}`, kind: "button" as const, label: "Delete" },
  ],
})

it.each(["gtk3", "chromium"] as const)("in %s, a found element is told from its twin", async (toolkit) => {
  const app = await room.launch(toolkit, "Orders", [
    { id: "ready", kind: "button", label: "Ready" },
    order("One"),
    order("Two"),
  ])
  const run = room.asker.runtime.runPromise
  const until = (condition, after?) => run(wait(condition, { timeout: patience, after }))
  const target = { pid: app.pid }

  const [, note] = await until(Until.elementAppears(target, { role: "text_field", title: "Note" }))
  expect((await run(Read.text(note))).text).toBe("Two")
  expect(await until(Until.textChanges(note), Act.type(note, "Urgent"))).toMatchObject({ before: "Two" })

  const [first, second] = await until(Until.elementAppears(target, aButton("Delete")))
  await run(Act.click(second))
  await expect.poll(app.presses, patiently).toEqual(["delete Two"])
  const removal = Effect.promise(() => app.remove("One"))
  expect(await until(Until.elementGone(first), removal)).toEqual({ reason: "element_gone", seen: true })
})

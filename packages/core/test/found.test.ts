/** An element that a wait gave back, as the target of conditions, reads and actions. */
import { describe, expect, it } from "@effect/vitest"
import { Act, Read, Until, wait } from "deskwait"
import * as Effect from "effect/Effect"
import { aButton, button, editor, ending, label, later, launch, scripted, tampered } from "./support.js"

const find = (element) => wait(Until.elementAppears(editor, element))
const row = (name) => ({
  id: name,
  role: "row",
  title: name,
  children: [label(`${name} state`, "Queued"), button("Delete", { id: `delete ${name}` })],
})
const rows = [row("One"), row("Two")]
const aRow = { role: "row", any: true }

describe("a found element", () => {
  it.effect(
    "is pressed, though it has twins, and a copy of it does as well",
    scripted(function* () {
      const app = yield* launch(...rows)
      const [first, second] = yield* find(aButton("Delete"))
      yield* Act.click(second)
      yield* Act.click({ ...first })
      expect(yield* app.presses).toEqual(["delete Two", "delete One"])
    }),
  )

  it.effect(
    "is not pressed once it has gone, changed its label, or been through JSON",
    scripted(function* () {
      const app = yield* launch(button("Cancel"), button("Save"))
      const [cancel, save] = yield* find({ role: "button", any: true })
      const refusal = (element) => Effect.map(Effect.flip(Act.click(element)), ({ message }) => message)
      expect(yield* refusal(JSON.parse(JSON.stringify(save)))).toMatch(/was serialized/)
      yield* Effect.zipRight(app.set("Cancel", { title: "Delete" }), app.remove("Save"))
      expect(yield* refusal(cancel)).toMatch(/^The button "Cancel" is now button "Delete"/)
      expect(yield* refusal(save)).toMatch(/^The button "Save" has gone/)
      expect(yield* app.presses).toEqual([])
    }),
  )

  it.effect(
    "is typed into, read and awaited by itself",
    scripted(function* () {
      const app = yield* launch({ role: "text_field", value: "a" }, { id: "b", role: "text_field", value: "b" })
      const [, field] = yield* find({ role: "text_field", any: true })
      const typed = yield* Act.type(field, "Ada")
      expect((yield* Read.text(field)).text).toBe("Ada")
      expect(yield* ending(Until.textEquals(typed, "Ada"))).toBe(0)
      yield* later(400, app.set("b", { value: "Bob", focused: true }))
      expect(yield* ending(Until.textChanges(field))).toBe(400)
      expect(yield* ending(Until.elementAppears(field, { focused: true }))).toBe(0)
      expect(yield* ending(Until.elementAppears(field, { enabled: false }), { timeout: 0 })).toEqual([])
      yield* app.remove("b")
      expect((yield* Effect.flip(Read.text(field))).reason).toBe("not_found")
    }),
  )

  it.effect(
    "is the scope of what is sought in it",
    scripted(function* () {
      const app = yield* launch(...rows)
      const [, two] = yield* find(aRow)
      yield* Act.click({ in: two, element: aButton("Delete") })
      expect(yield* app.presses).toEqual(["delete Two"])
      expect(yield* wait(Until.elementAppears(two, aButton("Delete")))).toMatchObject([{ identifier: "delete Two" }])
      expect((yield* Read.inspect(two)).elements.map(({ title }) => title)).toEqual(["Two", "Queued", "Delete"])
      yield* later(400, app.set("Two state", { title: "Done" }))
      expect(yield* ending(Until.textGone(two, "Queued"))).toBe(400)
      expect((yield* Read.text(two)).text).toBe("Two\nDone\nDelete")
    }),
  )

  it.effect(
    "goes while its twin stays, but is not gone for being rebuilt if it was the only one",
    scripted(function* () {
      const app = yield* launch(...rows, button("Save"))
      const [[one], [save]] = [yield* find(aButton("Delete")), yield* find(aButton("Save"))]
      yield* later(400, app.remove("One"))
      expect(yield* ending(Until.elementGone(one))).toBe(400)
      yield* Effect.zipRight(app.remove("Save"), app.add("main", button("Save")))
      expect(yield* ending(Until.elementGone(save), { timeout: 500 })).toEqual([])
    }),
  )

  it.effect(
    "stands for its window where it could hold nothing, and once it was pressed",
    scripted(function* () {
      yield* launch(button("Save"), button("Close"), label("status", "Saved"))
      const [save] = yield* find(aButton("Save"))
      expect(yield* ending(Until.elementAppears(save, aButton("Close")))).toBe(0)
      expect(yield* ending(Until.windowAppears(save))).toBe(0)
      expect(yield* ending(Until.textContains(save.target, "Saved"))).toBe(0)
      expect(yield* ending(Until.textContains(yield* Act.click(save), "Saved"))).toBe(0)
    }),
  )

  it.effect(
    "is held, so that the backend does not forget it",
    scripted(function* () {
      yield* launch(button("Save"))
      const held = []
      yield* tampered(() => ({ retain: (refs) => Effect.sync(() => held.push(...refs)) }))(find(aButton("Save")))
      expect(held).toHaveLength(1)
    }),
  )

  it.effect(
    "is held anew each time that it is found, however many others are found in between",
    scripted(function* () {
      const others = Array.from({ length: 300 }, (_, index) => `Other ${index}`)
      yield* launch(button("Save"), ...others.map((title) => button(title)))
      const retained = []
      const finds = Effect.forEach(others, (title) => Effect.andThen(find(aButton("Save")), find(aButton(title))))
      yield* tampered(() => ({ retain: (refs) => Effect.sync(() => retained.push(...refs)) }))(finds)
      expect(retained).toHaveLength(301)
    }),
  )
})

it.effect(
  "a found sheet goes while another stays",
  scripted(function* () {
    const app = yield* launch({ role: "dialog", title: "First" }, { id: "second", role: "dialog", title: "Second" })
    const [, second] = yield* wait(Until.dialogAppears(editor))
    yield* later(400, app.remove("second"))
    expect(yield* ending(Until.dialogGone(second))).toBe(400)
  }),
)

it.effect(
  "any other target needs a matcher",
  scripted(function* () {
    expect((yield* Effect.flip(wait(Until.elementGone(editor)))).message).toMatch(/^Say which element is meant/)
  }),
)

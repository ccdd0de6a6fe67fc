import { Actions } from "deskwait/port"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import { runActions } from "./actions.js"
import { judge } from "./Judge.js"

let desktop
beforeAll(async () => {
  desktop = await startPrivateDesktop()
})
afterAll(() => desktop?.stop())

describe("random actions on an app that keeps changing", { timeout: 300_000 }, () => {
  it.each(["gtk3", "qt", "chromium"] as const)(
    "on %s are done as reported, and on no other element",
    async (toolkit) => {
      const { count, faults } = await runActions(desktop, toolkit, { seed: 1, actions: 40 })
      expect(faults).toEqual([])
      // Refusing everything would pass the check above. On a slow machine, the disturbances do stop many.
      expect(count("done")).toBeGreaterThan(10)
    },
  )
})

describe("the judge", () => {
  it("catches a backend that reports clicks which it did not send", async () => {
    const idle = Layer.map((services: Context.Context<Actions>) => {
      const real = Context.get(services, Actions)
      return Context.add(services, Actions, {
        ...real,
        perform: (action, sending) =>
          action._tag === "Click" ? Effect.succeed({ isVerified: true }) : real.perform(action, sending),
      })
    })
    const { faults } = await runActions(desktop, "gtk3", { seed: 1, actions: 6, tamper: idle })
    expect(faults).toContainEqual(expect.objectContaining({ kind: "not done" }))
  })

  const times = { turnAt: 1_000, checkedAt: 1_010, endedAt: 1_100 }
  const kinds = (attempt, events, more = {}) =>
    judge({ attempts: [{ ...times, ...attempt }], events, relabels: [], focusMoves: [], publishingMs: 0, ...more }).map(
      ({ kind }) => kind,
    )

  it("excuses a press on a relabelled button only if the label changed after the last check", () => {
    const click = { verb: "click", label: "Cancel", leaves: "pressed", report: "done" }
    const press = { widget: "one", kind: "pressed", text: "Delete", at: 1_020 }
    const relabelled = (doneAt) => ({ relabels: [{ widget: "one", from: "Cancel", doneAt }] })
    expect(kinds(click, [press], relabelled(1_015))).toEqual(["last round trip"])
    expect(kinds(click, [press], relabelled(1_005))).toEqual(["another element"])
    expect(kinds(click, [press], { ...relabelled(1_005), publishingMs: 5 })).toEqual(["published late"])
    expect(kinds(click, [press])).toEqual(["not done", "another element"])
    expect(kinds({ ...click, report: "refused" }, [{ ...press, text: "Cancel" }])).toEqual(["done though refused"])
  })

  it("gives a stray press to the action that sent it, though it bears another action's label", () => {
    const click = (label) => ({ ...times, verb: "click", label, leaves: "pressed", report: "done" })
    const press = (widget) => ({ widget, kind: "pressed", text: "Delete", at: 1_020 })
    const round = {
      attempts: [click("Delete"), click("Cancel")],
      relabels: [{ widget: "two", from: "Cancel", doneAt: 1_015 }],
    }
    expect(kinds({}, [press("one"), press("two")], round)).toEqual(["last round trip"])
    expect(kinds({}, [press("two")], round)).toEqual(["not done"])
  })

  it("gives an action no press that came before its turn", () => {
    const click = (label, turnAt) => ({
      verb: "click",
      label,
      leaves: "pressed",
      report: "done",
      turnAt,
      checkedAt: turnAt,
    })
    const press = (text, at) => ({ widget: "one", kind: "pressed", text, at })
    const round = {
      attempts: [click("Keep", 2_000), click("Cancel", 1_000)],
      relabels: [
        { widget: "one", from: "Cancel", doneAt: 1_010 },
        { widget: "one", from: "Keep", doneAt: 2_010 },
      ],
    }
    expect(kinds({}, [press("Label 1", 1_020), press("Label 2", 2_020)], round)).toEqual([
      "last round trip",
      "last round trip",
    ])
  })

  it("excuses one run of stray keys, after a move of the focus, from an action that owns up to it", () => {
    const typing = { verb: "type", label: "User", text: "a".repeat(60), leaves: "edited", report: "failed" }
    const stray = (count) => [{ widget: "Chat", kind: "edited", text: "a".repeat(count), at: 1_050 }]
    const moved = { focusMoves: [{ at: 1_040, doneAt: 1_041 }] }
    expect(kinds(typing, stray(16), moved)).toEqual(["last round trip"])
    expect(kinds(typing, stray(17), moved)).toEqual(["another element"])
    expect(kinds(typing, stray(17), { ...moved, publishingMs: 5 })).toEqual(["published late"])
    expect(kinds(typing, stray(1))).toEqual(["another element"])
    expect(kinds({ ...typing, report: "done" }, stray(1), moved)).toEqual(["another element"])
  })
})

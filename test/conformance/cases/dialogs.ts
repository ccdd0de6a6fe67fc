import { expect, it } from "vitest"
import type { Json } from "../../support/ask.js"
import { aButton, button, field, label, patience, type Scene } from "../Scene.js"

const question = {
  id: "question",
  title: "Replace file",
  widgets: [
    label("why", "That name is taken."),
    field("rename", "New name", "notes.txt"),
    button("replace", "Replace"),
    button("merge", "Merge", { enabled: false }),
  ],
}

export const dialogCases = (scene: Scene) => {
  const openQuestion = async () => {
    const close = await scene.openDialog(question)
    await scene.matches({ until: "element_appears", element: aButton("Replace"), inspect: false })
    return close
  }

  it("dialog_appears times out with none, and matches once one opens", async () => {
    expect((await scene.timesOut({ until: "dialog_appears" })).last_observation.dialogs).toEqual([])
    expect(await scene.ask("desktop_dialog")).toMatchObject({ dialogs: [], gaps: [] })
    const { match } = await scene.matches({ until: "dialog_appears" }, () => scene.openDialog(question))
    expect(match.dialogs).toMatchObject([{ title: "Replace file" }])
  })

  it("dialog_gone times out while one shows, and matches once it closes", async () => {
    const close = await openQuestion()
    const { last_observation } = await scene.timesOut({ until: "dialog_gone" })
    expect(last_observation.dialogs).toMatchObject([{ title: "Replace file" }])
    await scene.matches({ until: "dialog_gone" }, close)
  })

  it("desktop_dialog gives the buttons, fields and text, and a target to act in", async () => {
    await openQuestion()
    const { dialogs } = await scene.ask("desktop_dialog")
    const inTitleBar = <A>(piece: A) => (scene.traits.ownTitleBars ? [piece] : [])
    expect(dialogs).toMatchObject([
      {
        title: "Replace file",
        is_modal: !scene.traits.unmarkedModality,
        is_file_dialog: false,
        buttons: [
          ...inTitleBar({ title: "Close" }),
          { title: "Replace", is_enabled: true },
          { title: "Merge", is_enabled: false },
        ],
        text_fields: [{ title: "New name", value: "notes.txt" }],
        static_texts: [
          ...(scene.traits.headedDialogs ? ["Replace file"] : inTitleBar("Replace file")),
          "That name is taken.",
        ],
      },
    ])
    const { windows } = await scene.ask("desktop_windows")
    expect(windows).toHaveLength(scene.traits.windowlessDialogs ? 1 : 2)
    expect(windows.map((each: Json) => each.window_id)).toContain(dialogs[0].window_id)

    await scene.ask("desktop_click", { ...dialogs[0].target, element: aButton("Replace") })
    await expect.poll(async () => (await scene.app.presses()).at(-1), { timeout: patience }).toBe("replace")
  })

  it("what lies behind a modal dialog is never gone", async () => {
    await scene.show(button("behind", "Behind"))
    await openQuestion()
    const result = await scene.ask("desktop_wait", {
      until: "element_gone",
      element: aButton("Behind"),
      timeout_ms: 150,
    })
    expect(result.status, JSON.stringify(result)).toBe("timed_out")
    // Either it is still seen, or the dialog is named as what hides it.
    if (result.last_observation.match_count !== 1) expect(result.gaps).toMatchObject([{ reason: "obscured" }])
  })
}

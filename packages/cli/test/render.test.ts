import type { FoundElement } from "deskwait/tools"
import { expect, it } from "vitest"
import * as Render from "../src/Render.js"

it("a long text that changed is quoted from where it differs", () => {
  const toolbar = "Back\nForward\nReload\n".repeat(20)
  expect(Render.found({ before: `${toolbar}1 in your basket`, text: `${toolbar}2 in your basket` })).toEqual([
    expect.stringMatching(/^was …".{0,60}1 in your basket"$/),
    expect.stringMatching(/^now …".{0,60}2 in your basket"$/),
  ])
  expect(Render.found({ before: "Total: 1", text: "Total: 2" })).toEqual(['was "Total: 1"', 'now "Total: 2"'])
})

it("a watch's lines leave out the identifiers that Qt generates, and keep others", () => {
  const field = (identifier: string, value: string) =>
    ({ role: "text_field", title: "", is_enabled: true, identifier, value }) as FoundElement
  const path = "QApplication.MainWindow#1.KCalculator.input_display"
  const changed = [{ before: field(path, ""), after: field(path, "7") }]
  expect(Render.changes({ added: [field("total", "")], changed, removed: [], gaps: [] })).toEqual([
    '~ text_field = "7", was text_field = ""',
    '+ text_field = "" identifier "total"',
  ])
})

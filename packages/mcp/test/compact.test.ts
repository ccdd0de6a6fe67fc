import * as Effect from "effect/Effect"
import { decode, encode } from "fast-png"
import { describe, expect, it } from "vitest"
import type { Json } from "../../../test/support/ask.js"
import * as Pages from "../src/Pages.js"
import { connect } from "./Session.js"

const app = "Editor"
const compact = { compact: true, allowActions: true }

const pageOf = ({ content: [{ text }] }: Json) => {
  expect(text.length).toBeLessThan(32_000)
  return JSON.parse(text)
}

/** Every page of a result, read on to its end. */
const pagesOf = async (call: Json, tool: string, args: object) => {
  const pages = [pageOf(await call(tool, args))]
  while (pages.at(-1).more) pages.push(pageOf(await call("desktop_more", { cursor: pages.at(-1).more.cursor })))
  return pages
}

describe("a long result", () => {
  it("comes in pages that add up to the whole, each with its gaps first", async () => {
    const [whole, cut] = [await connect(), await connect(compact)]
    const value = Array.from({ length: 2_500 }, (_, line) => `"line" ${line}\t😀 café\\`).join("\n")
    for (const { app, run } of [whole, cut]) await run(app.add("main", { role: "text_area", value }))

    const pages = await pagesOf(cut.call, "desktop_read", { app })
    expect(pages.length).toBeGreaterThan(2)
    expect(pages.map(({ text }) => text).join("")).toBe(
      (await whole.call("desktop_read", { app })).structuredContent.text,
    )
    expect(pages.map((page) => Object.keys(page)[0])).toEqual(pages.map(() => "gaps"))
    expect(pages.map(({ gaps }) => gaps[0]?.reason)).toEqual(pages.map(({ more }) => more && "truncated_text"))
  })

  it("keeps the ids of every page good for a click, and puts no gap in a wait's verdict", async () => {
    const session = await connect(compact)
    const children = Array.from(
      { length: 180 },
      (_, index) => ({ id: `b${index}`, role: "button", title: `Row ${index}` }) as const,
    )
    await session.run(session.app.add("main", { role: "group", children }))
    const pages = await pagesOf(session.call, "desktop_inspect", { app })
    expect(pages.length).toBeGreaterThan(1)
    await session.call("desktop_click", { snapshot: pages[0].snapshot_id, element_id: pages.at(-1).elements.at(-1).id })
    expect(await session.run(session.app.presses)).toEqual(["b179"])

    const element = { role: "button", title_contains: "Row" }
    const [wait] = await pagesOf(session.call, "desktop_wait", { until: "element_appears", app, element })
    expect(wait).toMatchObject({ status: "matched", gaps: [], more: { cut: ["inspection.elements"] } })
  })

  it("keeps every step of a workflow, and thins the long ones", () => {
    const steps = Array.from({ length: 100 }, (_, step) => ({
      step,
      status: "matched",
      match: { text: "x".repeat(4_000) },
    }))
    const page: Json = Pages.make().first({ status: "matched", steps })
    expect(JSON.stringify(page).length).toBeLessThan(32_000)
    expect(page.steps.map(({ status }: Json) => status)).toEqual(steps.map(() => "matched"))
  })

  it("refuses a cursor that it did not give", async () => {
    const reply = await (await connect(compact)).call("desktop_more", { cursor: "abc" })
    expect([reply.isError, pageOf(reply).error.message]).toEqual([true, expect.stringContaining("first call again")])
  })
})

describe("a picture", () => {
  it("comes with text alone, from tools that declare no output schema", async () => {
    const { call, tools } = await connect(compact)
    const { content, structuredContent } = await call("get_app_state", { app })
    expect([structuredContent, content.map(({ type }: Json) => type)]).toEqual([undefined, ["text", "image"]])
    expect(pageOf({ content }).scale).toBe(1)
    expect(tools.filter(({ outputSchema }) => outputSchema).map(({ name }) => name)).toEqual([
      "desktop_apps",
      "desktop_windows",
      "desktop_dialog",
      "desktop_read",
    ])
  })

  it("is shrunk to 1,568 pixels by averaging, and only under compact", async () => {
    const [width, height] = [3_136, 8]
    // The left half is in stripes of one pixel, which average to grey, and the right half is white.
    const data = Uint8Array.from({ length: width * height * 3 }, (_, at) => {
      const x = Math.floor(at / 3) % width
      return x < width / 2 ? (x % 2) * 200 : 255
    })
    const capture = () => Effect.succeed({ value: encode({ width, height, channels: 3, data }), gaps: [] })
    const pictured = async (options: object) => {
      const { content } = await (await connect(options, undefined, { capture })).call("desktop_inspect", { app })
      return { ...decode(Buffer.from(content[1].data, "base64")), scale: JSON.parse(content[0].text).scale }
    }
    const small = await pictured(compact)
    expect(small).toMatchObject({ width: 1_568, height: 4, scale: 0.5 })
    expect([small.data[0], small.data.at(-1)]).toEqual([100, 255])
    expect(await pictured({})).toMatchObject({ width, scale: undefined })
  })
})

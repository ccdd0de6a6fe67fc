import { expect, it } from "vitest"
import { aButton, gone, patience } from "../Room.js"
import type { Tab } from "./Tab.js"

const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join("")

const rows = (count: number, style = (_: number) => "") =>
  times(count, (row) => `<div style="height: 25px; ${style(row)}">Row ${row}</div>`)

const scroller = (html: string) => `<div style="height: 200px; overflow: auto; position: relative">${html}</div>`
const spacer = '<div style="height: 3000px"></div>'

export const gapCases = (tab: Tab) => {
  /** A search by role must have the same gaps as a whole read. */
  const doubtsAll = async (reason: string) => {
    await tab.doubts("Absent", [reason])
    await tab.doubts(aButton("Absent"), [reason])
  }

  it("is decisive on an ordinary page, however it is laid out", async () => {
    await tab.show(`
      <nav><ul><li><a href="#">Home</a><ul><li>Sub</li><li>Other</li></ul></li><li hidden>No</li><li>About</li></ul></nav>
      <div role="dialog" aria-label="Cookies">We use them</div><div role="menu"><div role="menuitem">Item</div></div>
      <canvas id="icon" width="24" height="24"></canvas><iframe src="${tab.browser.publish("", { takesOrders: false })}" hidden></iframe>
      <select><option>One</option></select><div id="results" style="height: 20px"></div>
      ${scroller(`<div id="all">${rows(60)}</div>`)}${scroller(`<p>Near</p>${spacer}<button>Far</button>`)}
      ${scroller(`<div style="display: flex"><div id="side">${rows(3)}</div><div id="body">${rows(80)}</div></div>`)}
      <div style="display: flex"><div id="aside" style="width: 200px">${rows(4)}</div><pre>${"Line\n".repeat(300)}</pre></div>
      ${spacer}<iframe src="${tab.browser.publish("<p>Framed</p>", { takesOrders: false })}"></iframe>`)
    await tab.lacks(aButton("Absent"))
    await tab.lacks("Absent")
    await tab.holds("Framed")
    await tab.has(aButton("Far"))
  })

  it("takes a list that declares more items than it draws for virtualized", async () => {
    const item = (size: number, inside = "A") =>
      `<div role="listitem" aria-setsize="${size}" aria-posinset="1">${inside}</div>`
    const lists = {
      Counted: `<div role="list">${item(1_000)}</div>`,
      // Firefox puts its own count in the place of an unknown one.
      ...(tab.engine === "Firefox" ? {} : { Endless: `<ul><li aria-setsize="-1">A</li></ul>` }),
      Nested: `<div role="list">${item(3, "<ul><li>a</li><li>b</li><li>c</li></ul>")}</div>`,
      Feed: '<div role="feed"><article aria-setsize="90" aria-posinset="1">A</article></div>',
      Grid: '<div role="grid" aria-rowcount="900"><div role="row"><div role="gridcell">A</div></div></div>',
      Box: '<div role="listbox"><div role="option" aria-posinset="1" aria-setsize="900">A</div></div>',
      Whole: `<div role="list">${item(1)}</div><div role="grid" aria-rowcount="1"><div role="row"><div role="gridcell">A</div></div></div>`,
    }
    await tab.show(
      Object.entries(lists)
        .map(([name, html]) => `<div role="group" aria-label="${name}">${html}</div>`)
        .join(""),
    )
    for (const title of Object.keys(lists)) {
      const within = { scope: { role: "group", title } }
      for (const sought of ["Z", aButton("Z")]) {
        await (title === "Whole" ? tab.lacks(sought, within) : tab.doubts(sought, ["virtualized"], within))
      }
    }
    await doubtsAll("virtualized")
  })

  const placed = rows(10, (row) => `position: absolute; top: ${row * 25}px`)
  it.each([
    ["in a scroller", scroller(`<div role="group" aria-label="Rows" style="height: 25000px">${placed}</div>`)],
    [
      "among many small rows",
      `${rows(300)}${scroller(`<div role="group" aria-label="Rows" style="height: 25000px">${placed}</div>`)}${rows(300)}`,
    ],
    ["that the page itself scrolls", `<div role="group" aria-label="Rows" style="height: 25000px">${rows(40)}</div>`],
    // Only Chromium keeps a container that has neither a role nor a name.
    ...(tab.engine === "Chromium"
      ? [["of bare divs", scroller(`<div style="height: 25000px; position: relative">${placed}</div>`)]]
      : []),
  ])("takes a list %s that is far taller than its rows for virtualized", async (_, html) => {
    await tab.show(html)
    await doubtsAll("virtualized")
  })

  it.each([
    ["a canvas", '<canvas id="chart" aria-label="Chart" width="500" height="300"></canvas>'],
    ["a canvas with a message for old browsers", '<canvas width="500" height="300"><p>Not supported</p></canvas>'],
    // Firefox gives a plugin that it lacks no room.
    ...(tab.engine === "Firefox"
      ? []
      : [["a plugin", '<embed type="application/x-unknown" width="500" height="300">']]),
    ...(tab.isWebKit
      ? []
      : [["a nameless canvas in a wrapper", '<div><canvas width="500" height="300"></canvas></div>']]),
  ])("has a gap for %s, which does not hide what is removed beside it", async (_, html) => {
    await tab.show(`<progress id="bar"></progress>${html}`)
    await doubtsAll("no_accessibility")
    await tab.room.matches({ ...tab.app, until: "dialog_gone" })
    const wait = await tab.awaitGoing({ role: "progress_bar", any: true })
    await tab.browser.run("bar.remove()")
    await wait.matches()
  })

  it("has a gap for a page that is nothing but a canvas", async () => {
    await tab.browser.show('<canvas width="500" height="300"></canvas>')
    await expect
      .poll(async () => (await tab.room.ask("desktop_read", tab.app)).gaps, { timeout: patience })
      .toMatchObject([{ reason: "no_accessibility" }])
    await doubtsAll("no_accessibility")
  })

  it("neither finds nor presses what is in a collapsed panel, and finds what merely spills or is scrolled away", async () => {
    await tab.show(`
      <div id="panel" style="height: 0; overflow: hidden"><button onclick="window.isPressed = true">Folded</button></div>
      <div style="width: 0; overflow: hidden; white-space: nowrap">Narrow words<button>Narrow</button></div>
      <ul style="max-height: 0; overflow: hidden; margin: 0"><li><a href="#">Listed</a></li></ul>
      <div style="height: 0"><button>Spills</button></div><br><br>
      <div id="floats"><button style="float: left">Floats</button></div><br clear="all">
      <div id="portal" style="height: 0; overflow: hidden"><button style="position: fixed; right: 0; top: 0">Escapes</button></div>
      <div id="layer"><button style="position: absolute; top: 2000px">Placed</button></div>
      <div style="height: 30px; overflow: auto"><p>First</p><p><button>Scrolled</button></p></div>
      <div role="alert" aria-label="Blank" style="height: 20px"><span id="message"></span></div><div role="status" aria-label="Silent"></div>
      ${times(60, (row) => `<p><button>Open ${row}</button></p>`)}`)
    for (const title of ["Spills", "Floats", "Escapes", "Placed", "Scrolled", "Open 59"]) await tab.has(aButton(title))
    await tab.has({ role: "alert", title: "Blank" })
    await tab.has({ role: "status", title: "Silent" })
    for (const sought of [aButton("Folded"), aButton("Narrow"), { role: "link", title: "Listed" }])
      await tab.lacks(sought)
    const text = (await tab.lines()).join("\n")
    expect(text).toMatch(/Spills\s+Floats\s+Escapes\s+Placed\s+First\s+Scrolled/)
    expect(text).not.toMatch(/Folded|Narrow|Listed/)
    await expect(
      tab.room.ask("desktop_click", { ...tab.app, element: aButton("Folded"), timeout_ms: 1_000 }),
    ).rejects.toThrow()
    expect(await tab.browser.run("window.isPressed")).toBeUndefined()
    await tab.browser.run("panel.style.height = 'auto'")
    await tab.has(aButton("Folded"))
  })

  // None of the engines announces this, so `since` can't go by events.
  it("tells with `since` what a style has folded away", async () => {
    await tab.show(`<div id="panel" style="overflow: hidden"><button>Folds</button></div><button>Stays</button>`)
    await tab.has(aButton("Folds"))
    const before = await tab.room.ask("get_app_state", { ...tab.app, settle_ms: 300, screenshot: false })
    await tab.browser.run("panel.style.height = 0")
    await tab.lacks(aButton("Folds"))
    const { state } = await tab.room.ask("get_app_state", { since: before.snapshot_id })
    expect(state).toMatch(/^- .*Folds/m)
    expect(state).not.toContain("Stays")
  })

  it("reads another site's frame, and never takes an old copy of it for the truth", async () => {
    const echo = "<p id='said'>Before</p><script>onmessage = ({ data }) => (said.textContent = data)</script>"
    const address = tab.browser.publish(echo, { takesOrders: false }).replace("127.0.0.1", "localhost")
    await tab.show(`<iframe src="${address}"></iframe>${spacer}`)
    await tab.holds("Before")
    await tab.lacks("Absent")
    const wait = await tab.awaitGoing("Before")
    await tab.browser.run("scrollTo(0, 2500)")
    await wait.goesOnFor(1_000)
    await tab.browser.run("frames[0].postMessage('After', '*')")
    if (tab.engine === "Chromium") {
      await doubtsAll("obscured")
      await tab.room.timesOut({ ...tab.app, until: "text_contains", text: "Before" }, ["obscured"])
      await tab.browser.run("scrollTo(0, 0)")
    }
    await tab.holds("After")
    await wait.matches()
  })

  if (tab.engine !== "Chromium") return

  it("has a gap for a frame with no document", async () => {
    await tab.show(`${spacer}<iframe src="data:text/html,<button>Absent</button>"></iframe>`)
    const { gaps } = await tab.room.wait({ ...tab.app, ...gone(aButton("Absent")), timeout_ms: 1_500 })
    expect(gaps).toMatchObject([{ detail: expect.stringContaining("frame") }])
  })
}

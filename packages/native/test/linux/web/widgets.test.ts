/** Actions on a page's fields, and on the widgets that a page makes itself from roles and a script. */
import { describe, expect, it, vi } from "vitest"
import { CallBatch } from "../../../src/linux/atspi/CallBatch.js"
import { Text } from "../../../src/linux/atspi/Protocol.js"
import { patiently, Room } from "../Room.js"
import { Tab } from "./Tab.js"

const numbered = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("")

/** Far enough down that the page has to be scrolled first. */
const belowTheFold = (html: string) => `${numbered(60, (index) => `<p>Filler ${index}</p>`)}${html}`

/** It listens only from after the load, on the list and not on its options, as most frameworks do. */
const listBox = (attributes = "", choose = "for (const each of list.children) each.ariaSelected = each === target") => `
  <div id="list" role="listbox" aria-label="Towns" tabindex="0" ${attributes} style="height: 150px; overflow: auto; border: 4px solid">
    ${numbered(40, (index) => `<div role="option" aria-selected="false">Town ${index}</div>`)}
  </div>
  <script>
    var chosen = () => [...list.querySelectorAll("[aria-selected=true]")].map((each) => each.textContent).join()
    addEventListener("load", () => setTimeout(() => list.addEventListener("click", ({ target }) => { ${choose} })))
  </script>`

const stepper = (role: string, keys: string, step: number) => `
  <div id="dial" role="${role}" tabindex="0" aria-label="Heat" aria-valuemin="0" aria-valuemax="90" aria-valuenow="10">°</div>
  <script>
    dial.onkeydown = (event) => {
      const sign = [-1, 1][${JSON.stringify(keys.split(" "))}.indexOf(event.key)]
      if (!sign) return
      event.preventDefault()
      dial.textContent = dial.ariaValueNow = Math.min(90, Math.max(0, Number(dial.ariaValueNow) + sign * ${step}))
    }
  </script>`

const room = new Room()

describe.each(["Chromium", "Firefox"] as const)("%s", (engine) => {
  const tab = new Tab(room, engine)
  const send = (verb: string, element: object | undefined, more = {}) =>
    room.ask("desktop_act", { do: verb, ...tab.app, element, ...more })
  const act = async (verb: string, element: object | undefined, more = {}) => {
    const result = await send(verb, element, more)
    expect(result.confirmed, JSON.stringify(result)).toBe(true)
  }
  const refusal = (verb: string, element: object, more = {}) =>
    send(verb, element, more).then(JSON.stringify, ({ message }) => message)
  const comesTo = (script: string, wanted: unknown) =>
    expect.poll(() => tab.browser.run(script), patiently).toBe(wanted)
  const option = (title: string) => ({ role: "option", title })

  it("clicks and selects an option that is out of view, or just beyond its list's edge", async () => {
    await tab.show(belowTheFold(listBox()))
    await act("click", option("Town 30"))
    await comesTo("chosen()", "Town 30")
    await act("select", option("Town 31"))
    expect(await tab.browser.run("chosen()")).toBe("Town 31")
  })

  it("does not take a selection off again, and says if others stay selected", async () => {
    await tab.show(listBox('aria-multiselectable="true"', "target.ariaSelected = target.ariaSelected !== 'true'"))
    await act("select", option("Town 1"))
    await act("select", option("Town 1"))
    expect(await send("select", option("Town 2"))).toMatchObject({
      confirmed: false,
      note: expect.stringContaining("others selected"),
    })
    expect(await tab.browser.run("chosen()")).toBe("Town 1,Town 2")
  })

  it("clicks a grid's cell, and a tree's branch and not the leaf in its middle", async () => {
    await tab.show(`
      <table role="grid"><tr><td role="gridcell" tabindex="-1">Oak</td><td role="gridcell" tabindex="-1">Elm</td></tr></table>
      <ul role="tree"><li role="treeitem" aria-expanded="true" aria-label="Plants">Plants
        <ul role="group"><li role="treeitem">Fern</li></ul>
      </li></ul>
      <script>
        var clicks = []
        addEventListener("click", ({ target }) => clicks.push(target.ariaLabel ?? target.textContent))
      </script>`)
    await act("click", { role: "gridcell", title: "Elm" })
    await act("click", { role: "treeitem", title: "Plants" })
    await comesTo("clicks.join()", "Elm,Plants")
  })

  it("sends no click to what covers the element", async () => {
    await tab.show(
      `${listBox()}<button style="position: fixed; inset: 0; width: 100%" onclick="this.id = 'hit'">Accept</button>`,
    )
    expect(await refusal("click", option("Town 1"))).toContain("covered")
    expect(await tab.browser.run("chosen() + typeof hit")).toBe("undefined")
  })

  it("scrolls a list by pages, and the page by what is in it", async () => {
    await tab.show(`${listBox()}${belowTheFold("")}`)
    await act("scroll", { role: "listbox", title: "Towns" }, { direction: "down", pages: 2 })
    const [moved, pageMoved] = await tab.browser.run("[list.scrollTop, scrollY]")
    expect([moved >= 100 && moved <= 300, pageMoved], `${moved}`).toEqual([true, 0])
    await act("scroll", { role: "static_text", title: "Filler 2" }, { direction: "down" })
    expect(await tab.browser.run("scrollY / innerHeight")).toSatisfy((share) => share > 0.6 && share <= 1)
  })

  it.each([
    ["slider", "ArrowLeft ArrowRight"],
    ["spinbutton", "ArrowDown ArrowUp"],
  ])("steps a page's own %s to a number, and says if it has no such step", async (role, keys) => {
    await tab.show(stepper(role, keys, 2.5))
    const element = { role, title: "Heat" }
    await act("type", element, { text: "62.5" })
    expect(await tab.browser.run("dial.ariaValueNow")).toBe("62.5")
    await tab.has({ ...element, value: "62.5" })
    expect(await refusal("type", element, { text: "61" })).toContain("from 62.5 to 60")
    expect(await refusal("type", element, { text: "91" })).toContain("from 0 to 90")
  })

  it("chooses from a page's own drop-down, and from groups of options", async () => {
    await tab.show(`
      <div id="box" role="combobox" tabindex="0" aria-label="Fruit" aria-controls="fruits" aria-expanded="false">Apple</div>
      <div id="fruits" role="listbox" hidden><div role="group" aria-label="Sweet"><div role="option">Apple</div><div role="option">Fig</div></div></div>
      <select id="pet" aria-label="Pet"><option disabled selected>None<optgroup label="Small"><option>Mouse</optgroup><optgroup label="Large"><option>Horse<option>Cow</optgroup></select>
      <script>
        const show = (isShown) => { fruits.hidden = !isShown; box.ariaExpanded = isShown }
        box.onclick = () => show(fruits.hidden)
        fruits.onclick = ({ target }) => { box.textContent = target.textContent; show(false) }
      </script>`)
    await act("type", { role: "combo_box", title: "Fruit" }, { text: "Fig" })
    await act("type", { role: "combo_box", title: "Pet" }, { text: "Horse" })
    expect(await tab.browser.run("[box.textContent, pet.value].join()")).toBe("Fig,Horse")
  })

  it("fills fields for a number, a range and an emoji, and the page hears of each", async () => {
    await tab.show(`<div oninput="event.target.title = event.target.value">
      <input id="count" type="number" aria-label="Count" value="7">
      <input id="level" type="range" aria-label="Level" max="1000">
      <input id="mood" aria-label="Mood" value="😀 fine"></div>`)
    await act("type", { title: "Count" }, { text: "-12.5" })
    await act("type", { role: "slider", title: "Level" }, { text: "840" })
    await act("type", { role: "text_field", title: "Mood" }, { text: "très 🎉" })
    expect(await tab.browser.run("[count.title, level.title, mood.title].join()")).toBe("-12.5,840,très 🎉")
  })

  it("confirms a password by its length, and it is all there for the next action", async () => {
    await tab.show('<input id="secret" type="password" aria-label="Secret" value="old">')
    const text = "correct horse battery staple Привет 😀 40"
    await act("type", { role: "password_field", title: "Secret" }, { text })
    expect(await tab.browser.run("secret.value")).toBe(text)
  })

  it("loses no key or click that is sent the moment a new page can be read", async () => {
    const listening = `<input id="note" aria-label="Note" autocomplete="off" autofocus><p>Spot</p>
      <script>var clicks = 0; onclick = () => clicks++</script>`
    const inputs = [
      ["key", { role: "text_field", title: "Note" }, { text: "abc" }, "abc0"],
      ["key", undefined, { text: "abc" }, "abc0"],
      ["click", { role: "static_text", title: "Spot" }, {}, "1"],
    ] as const
    for (const [verb, element, more, got] of [...inputs, ...inputs, ...inputs]) {
      await tab.show(listening)
      await tab.has({ title: "Note", focused: true })
      await act(verb, element, more)
      await comesTo("note.value + clicks", got)
    }
  })

  it("says so if the focus left during the last keys", async () => {
    await tab.show(`<input id="chat" aria-label="Chat">
      <input aria-label="Note" oninput="if (value.length === 3) chat.focus()">
      <input aria-label="Draft" value="A longer text" oninput="if (value.length === 3) chat.focus()">
      <input type="password" aria-label="Secret" oninput="if (value.length === 3) chat.focus()">`)
    const astray = "may have reached another element"
    expect(await refusal("key", { role: "text_field", title: "Note" }, { text: "abcdef" })).toContain(astray)
    for (const title of ["Note", "Draft", "Secret"])
      expect(await refusal("type", { title }, { text: "abcdef" })).toContain(astray)
  })

  it("says so too if the old text is still published after its selection has ended", async () => {
    const old = "A longer text"
    await tab.show(`<input id="chat" aria-label="Chat">
      <input aria-label="Draft" value="${old}" oninput="if (value.length === 3) chat.focus()">`)
    // Firefox lags like this only now and then, so its first answers after the keys are replaced with such a lag's.
    const lagging = new Map([
      [Text.selected, 0],
      [Text.all, old],
      [Text.length, old.length],
    ])
    const { ask } = CallBatch.prototype
    let wasSelected = false
    room.afterTest(() => vi.restoreAllMocks())
    vi.spyOn(CallBatch.prototype, "ask").mockImplementation(async function (at, method) {
      const answer = await ask.call(this, at, method)
      const late = wasSelected ? lagging.get(method) : undefined
      if (late !== undefined) lagging.delete(method)
      wasSelected ||= method === Text.selected && answer > 0
      return late ?? answer
    })
    expect(await refusal("type", { title: "Draft" }, { text: "abcdef" })).toContain("may have reached another element")
  })

  it("types a long text that ends in a line break", async () => {
    await tab.show('<textarea id="notes" aria-label="Notes"></textarea>')
    const text = `${"Grüße an alle. ".repeat(134)}\n`
    await act("type", { role: "text_area", title: "Notes" }, { text })
    expect(await tab.browser.run("notes.value")).toBe(text)
  })

  it.each([
    ["date", "2027-01-09", "2027-01-09"],
    ["date", "01/09/2027", "2027-01-09"],
    ["date", "", ""],
    ["time", "00:05", "00:05"],
    ["datetime-local", "2027-12-31T14:30", "2027-12-31T14:30"],
  ])("fills a field for a %s with %j", async (type, text, value) => {
    const old = { date: "2020-03-04", time: "15:45", "datetime-local": "" }[type]
    await tab.show(`<input id="day" type="${type}" aria-label="When" value="${old}">`)
    await act("type", { role: "text_field", title: "When" }, { text })
    expect(await tab.browser.run("day.value")).toBe(value)
  })

  it("leaves a date as it was if the text is none", async () => {
    await tab.show('<input id="day" type="date" aria-label="When" value="2020-03-04">')
    const element = { role: "text_field", title: "When" }
    expect(await refusal("type", element, { text: "2027-02-30" })).toContain("no such date")
    for (const text of ["next week", "2027-02", "14:30"])
      expect(await refusal("type", element, { text })).toContain("2026-12-31")
    expect(await tab.browser.run("day.value")).toBe("2020-03-04")
  })

  it("presses a button in a modal dialog over a long page", async () => {
    await tab.browser.show(`<main>${belowTheFold("")}
      <div role="alertdialog" aria-modal="true" aria-label="Sure?" style="position: fixed; top: 0; height: 95vh; background: white">
        <h2>Sure?</h2><p style="height: 75vh">It can't be undone.</p><button id="yes" onclick="yes.id = 'done'">Yes</button>
      </div></main><script>yes.focus()</script>`)
    await act("click", { role: "button", title: "Yes" })
    await comesTo("typeof done", "object")
  })
})

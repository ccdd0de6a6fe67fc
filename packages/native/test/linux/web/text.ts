import { expect, it } from "vitest"
import { aButton } from "../Room.js"
import type { Tab } from "./Tab.js"

const dot = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA="

/** Ways to mark up the 3 in "Saving 3 files". */
const inlineForms = [
  ..."span b i u s em strong small code kbd samp var cite dfn time data mark ins del sub sup output label bdi font x-count"
    .split(" ")
    .map((tag) => `<${tag}>3</${tag}>`),
  ...[
    'id="count"',
    'title="How many"',
    'tabindex="0"',
    'lang="fr"',
    'onclick="void 0"',
    'aria-live="polite"',
    'aria-label="Count"',
    'role="status"',
    'role="timer"',
    'role="link"',
    'style="position: relative"',
    'style="display: inline-block"',
    'style="display: inline-flex"',
    'style="display: inline-grid"',
    'style="display: contents" id="contents"',
  ].map((attributes) => `<span ${attributes}>3</span>`),
  '<abbr title="three">3</abbr>',
  '<a href="#">3</a>',
  '<a href="#" aria-label="Show the files">3</a>',
  '<a href="#"><b id="deep"><em>3</em></b></a>',
  '<span style="display: inline-flex"><span>3</span></span>',
  '<span id="empty"></span>3',
  `<img alt="Disk" width="9" height="9" src="${dot}">3`,
  "<button>3</button>",
  '<div style="display: inline">3</div>',
]

export const textCases = (tab: Tab) => {
  it("reads a sentence whole, whatever inline markup it has", async () => {
    await tab.show(inlineForms.map((form, index) => `<div>Case ${index}: Saving ${form} files</div>`).join(""))
    const lines = await tab.lines()
    expect(inlineForms.filter((_, index) => !lines.includes(`Case ${index}: Saving 3 files`))).toEqual([])
    await tab.holds("Case 26: Saving 3 files")
  })

  it("keeps the spaces between inline elements, adds none inside a word, and reads across a wrap", async () => {
    const box = (text: string) => `<span style="display: inline-block">${text}</span>`
    await tab.show(`
      <p>${box("Three")} ${box("boxed")} ${box("words")}</p>
      <p><em>Un</em>believ<b id="end">able</b>, (<code style="padding: 4px">really</code>)</p>
      <p style="width: 60px"><em>Every</em> <a href="#">single</a> <b>word</b> <span id="w">wraps</span> ${box("here")}</p>
      <h2>Step <span id="step">2</span> of <b>5</b></h2>
      <table><tr><th>Left</th><th>Right</th></tr><tr><td>Owes <span id="sum">12</span> euros</td><td>Paid</td></tr></table>`)
    expect(await tab.lines()).toEqual([
      "Three boxed words",
      "Unbelievable, (really)",
      "Every single word wraps here",
      "Step 2 of 5",
      "Left",
      "Right",
      "Owes 12 euros",
      "Paid",
      expect.stringContaining("End of page"),
    ])
  })

  it("does not run blocks together", async () => {
    const pairs = [
      "<div>One</div><div>Two</div>",
      "One<div>Two</div>",
      "<p>One</p>Two",
      "One<br>Two",
      '<a href="#"><div>One</div><div>Two</div></a>',
      '<span style="display: block">One</span><span style="display: block">Two</span>',
      '<div style="display: grid"><span>One</span><span>Two</span></div>',
      '<div style="display: flex; gap: 8px"><span>One</span><span>Two</span></div>',
      '<div style="display: flex; justify-content: space-between"><span>One</span><span>Two</span></div>',
      '<a href="#" style="padding: 8px">One</a><a href="#" style="padding: 8px">Two</a>',
      "<button>One</button><button>Two</button>",
      "<fieldset><legend>One</legend>Two</fieldset>",
      "<dl><dt>One</dt><dd>Two</dd></dl>",
    ]
    await tab.show(pairs.map((pair, index) => `<h3>Case ${index}</h3><div>${pair}</div>`).join(""))
    const cases = (await tab.lines())
      .join("\n")
      .split(/Case \d+/)
      .slice(1)
    // WebKit publishes no text for a <span> that is a block, which has a case of its own.
    const isLost = (pair: string) => tab.isWebKit && pair.includes("<span")
    expect(pairs.filter((pair, index) => !isLost(pair) && !/^\sOne\sTwo\s/.test(cases[index] ?? ""))).toEqual([])
  })

  it("finds the text of flex items, or says that it may be missing", async () => {
    await tab.show('<p>Above</p><div style="display: flex; gap: 5px"><span>Saving</span><span>files</span></div>')
    if (tab.isWebKit) await tab.doubts("Saving", ["no_accessibility"])
    else await tab.holds("Saving files")
    await tab.lacks(aButton("Saving"))
  })

  it("reads what a control shows as well as what it is called", async () => {
    await tab.show(`
      <a href="#" aria-label="Go">Linking</a> <h2 aria-label="Top">Heading</h2>
      <button aria-label="Submit">Saving</button> <input type="submit" aria-label="Send" value="Sending">
      <button aria-label="Pin" aria-pressed="true"><span id="pin">Pinning</span></button> <button>Plain</button>
      <div role="button" aria-label="Start">Starting</div>
      <div role="tablist"><div role="tab" aria-label="First">Tabbing</div></div>`)
    // WebKit gives a button no text, and Chromium gives a tab none.
    const buttons = tab.isWebKit ? [] : ["Saving", "Sending", "Pinning", "Starting"]
    const shown = ["Linking", "Heading", ...buttons, ...(tab.engine === "Chromium" ? [] : ["Tabbing"])]
    const lines = await tab.lines()
    expect(lines).toEqual(expect.arrayContaining([...shown, "Submit"]))
    expect(lines.filter((line) => line === "Plain")).toHaveLength(1)
    for (const title of shown) await tab.has({ role: "static_text", title })
    await tab.has(aButton("Submit"))
  })

  it("finds a name without the characters of its icon font", async () => {
    await tab.show(`<style>i::before { content: "\\f07b" }</style>
      <button><i></i> Projects</button><a href="#">Next<i></i></a><button><i></i></button><p>Open <i></i> folder</p>`)
    await tab.has(aButton("Projects"))
    await tab.has({ role: "link", title: "Next" })
    await tab.has(aButton("\uf07b"))
    await tab.holds("Open folder")
    await tab.lacks(aButton("\uf07c"))
  })

  it("reads the values of drop-downs and fields that are made of parts", async () => {
    await tab.show(`
      <div role="combobox" aria-label="Plain" aria-expanded="false" tabindex="0"><span>Apple</span></div>
      <button role="combobox" aria-label="Nested" aria-expanded="false"><div id="choice">Pear</div></button>
      <div role="combobox" aria-label="Wrapped" aria-expanded="false"><input aria-label="Inner" value="Plum"></div>
      <select aria-label="Native"><option>Fig</option><option selected>Lime</option></select>
      <div role="textbox" aria-label="Clock" tabindex="0"><span id="h">12</span>:<span id="m">30</span></div>
      <div role="textbox" aria-label="Rich" aria-multiline="true" contenteditable><p>One <b>two</b></p><p>three</p></div>
      <input type="date" aria-label="Day" value="2024-03-09"> <input type="time" aria-label="Hour" value="10:45">
      <label>Name <input value="Ada"></label>`)
    const values = [
      ["combo_box", "Plain", "Apple"],
      ["combo_box", "Nested", "Pear"],
      // WebKit leaves out a field inside a drop-down.
      ...(tab.isWebKit ? [] : [["combo_box", "Wrapped", "Plum"]]),
      ["combo_box", "Native", "Lime"],
      ["text_field", "Clock", "12:30"],
      ["text_area", "Rich", "One two\nthree"],
      ["text_field", "Day", "03/09/2024"],
      ["text_field", "Hour", expect.stringMatching(/^10:45(\sAM)?$/)],
      ["text_field", "Name", "Ada"],
    ]
    for (const [role, title, value] of values)
      expect.soft((await tab.has({ role, title })).match.matches[0].value, title).toEqual(value)
  })
}

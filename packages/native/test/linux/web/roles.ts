/** Every name that a request may give as a role finds what its own vocabulary calls by that name. */
import { Role } from "deskwait/port"
import { expect, it } from "vitest"
import { appears, patience, reasonsOf } from "../Room.js"
import type { Tab } from "./Tab.js"

const fold = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "")

/** In each sample, "@" stands for the attribute that marks the element that must be found. */
const aria = (role: string, inside = "Text", more = "") =>
  `<div role="${role}" aria-label="Label" ${more}>${inside}</div>`
const marked = (role: string, inside?: string, more = "") => aria(role, inside, `@ ${more}`)
const inGrid = (cell: string) => aria("grid", aria("row", cell))
const dot = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA="

const plainAriaRoles = `alert alertdialog application article banner blockquote button checkbox combobox comment
  complementary contentinfo definition dialog document figure form generic group heading img image link log main mark
  marquee math meter navigation note paragraph progressbar radio radiogroup region scrollbar search searchbox separator
  slider spinbutton status subscript suggestion superscript switch tabpanel textbox timer toolbar tooltip`

const samples: Record<string, ReadonlyArray<string>> = {
  ...Object.fromEntries(plainAriaRoles.split(/\s+/).map((role) => [role, [marked(role)]])),
  button: [
    "<button @>Text</button>",
    marked("button", "Text", 'aria-haspopup="menu"'),
    "<details><summary @>Text</summary></details>",
  ],
  switch: [marked("switch"), '<input @ type="checkbox" role="switch">'],
  form: [marked("form"), '<form @ aria-label="Label">Text</form>'],
  image: [
    `<img @ alt="Text" width="9" height="9" src="${dot}">`,
    '<svg @ role="img" aria-label="Label" width="9" height="9"></svg>',
  ],
  list: ["<ul @><li>Text</li></ul>", '<ul @ style="list-style: none"><li>Text</li></ul>'],
  listitem: ["<ul><li @>Text</li></ul>", '<select size="2"><option @>Text</option></select>'],
  listbox: [marked("listbox", aria("option"))],
  option: [aria("listbox", marked("option"))],
  table: ["<table @><tr><th>Head</th></tr><tr><td>Text</td></tr></table>"],
  grid: [marked("grid", aria("row", aria("gridcell")))],
  treegrid: [marked("treegrid", aria("row", aria("gridcell")))],
  row: [aria("grid", marked("row", aria("gridcell")))],
  cell: [aria("table", aria("row", marked("cell")))],
  gridcell: [inGrid(marked("gridcell"))],
  columnheader: [inGrid(marked("columnheader"))],
  rowheader: [inGrid(marked("rowheader") + aria("gridcell"))],
  caption: ["<table><caption @>Text</caption><tr><th>Head</th></tr></table>"],
  tree: [marked("tree", aria("treeitem"))],
  treeitem: [aria("tree", marked("treeitem"))],
  tablist: [marked("tablist", aria("tab"))],
  tab: [aria("tablist", marked("tab"))],
  menubar: [marked("menubar", aria("menuitem"))],
  menu: [marked("menu", aria("menuitem"))],
  menuitem: [aria("menu", marked("menuitem")), aria("menubar", marked("menuitem", "Text", 'aria-haspopup="true"'))],
  menuitemcheckbox: [aria("menu", marked("menuitemcheckbox"))],
  menuitemradio: [aria("menu", marked("menuitemradio"))],

  togglebutton: ['<button @ aria-pressed="false">Text</button>'],
  radiobutton: ['<input @ type="radio">'],
  textfield: ["<input @>", '<input @ type="date">', '<input @ type="time">'],
  textarea: ["<textarea @></textarea>"],
  passwordfield: ['<input @ type="password">'],
  statictext: ["<label @>Text</label>"],
  canvas: [
    '<canvas @ aria-label="Label" width="9" height="9"></canvas>',
    '<canvas @ role="img" aria-label="Label" width="9" height="9"></canvas>',
  ],
  spinner: ["<progress @></progress>"],
  scrollarea: [marked("tabpanel")],
  landmark: ["<nav @>Text</nav>"],
  unknown: [marked("application")],

  panel: [marked("group")],
  section: ['<div @ aria-label="Label">Text</div>'],
  embedded: [marked("application")],
  internalframe: ['<iframe @ height="20"></iframe>'],
  header: ['<article><header @ aria-label="Label">Text</header></article>'],
  footer: ['<article><footer @ aria-label="Label">Text</footer></article>'],
  footnote: [marked("doc-footnote")],
  descriptionlist: ["<dl @><dt>Term</dt><dd>Text</dd></dl>"],
  descriptionterm: ["<dl><dt @>Term</dt><dd>Text</dd></dl>"],
  descriptionvalue: ["<dl><dt>Term</dt><dd @>Text</dd></dl>"],
  contentdeletion: ["<del @>Text</del>"],
  contentinsertion: ["<ins @>Text</ins>"],
  mathfraction: ["<math><mfrac @><mi>a</mi><mi>b</mi></mfrac></math>"],
  label: ["<label @>Text</label>"],
  levelbar: ['<meter @ value="0.5"></meter>'],
  dateeditor: ['<input @ type="date">'],
  documentframe: [marked("document")],
}

/** AT-SPI names that stand for their row in a page: no engine has an element of that name beside the row's sample. */
const standForTheirRow = `frame, desktop frame, input method window, file chooser, color chooser, font chooser,
  notification, info bar, filler, grouping, viewport, split pane, root pane, layered pane, glass pane, option pane,
  directory pane, html container, page, calendar, title bar, autocomplete, audio, video, math root, redundant object,
  push button, push button menu, entry, text, editbar, terminal, password text, static, accelerator label, icon,
  image map, animation, desktop icon, arrow, chart, drawing area, rating, dial, scroll pane, status bar, popup menu,
  check menu item, radio menu item, tearoff menu item, page tab list, page tab, tree table, table row, table cell,
  table column header, table row header, document web, document text, document spreadsheet, document presentation,
  document email, invalid, extended, ruler, focus traversable`
  .split(",")
  .map(fold)

/** A window is no part of a page, and no engine has columns. Each has a case of its own. */
const notInPage: ReadonlyArray<Role.Role> = ["window", "column"]

/** Each accepted name with its samples. macOS's names stand for their rows, as a page here can't have them. */
const cases = Role.all
  .filter((role) => !notInPage.includes(role))
  .flatMap((role) => {
    const { aria, atspi, ax } = Role.nativeNames(role)
    const standsForRow = (name: string) => ax.includes(name) || standForTheirRow.includes(fold(name))
    return [role, ...aria, ...atspi, ...ax].map((name) => ({
      name,
      samples: samples[fold(standsForRow(name) ? role : name)],
    }))
  })

export const roleCases = (tab: Tab) => {
  it("finds its element by every role name that is accepted", async () => {
    expect(cases.filter((each) => each.samples === undefined).map(({ name }) => name)).toEqual([])
    const all = [...new Set(Object.values(samples).flat())]
    await tab.show(all.map((sample, index) => `<div>${sample.replace("@", `id="sample-${index}"`)}</div>`).join(""))
    // Names that mean the same roles make the same request, so one of them answers for all.
    const asked = new Map<string, { name: string; sample: string }>()
    for (const { name, samples = [] } of cases) {
      for (const sample of samples) asked.set(`${Role.meantBy(name)} ${sample}`, { name, sample })
    }
    const missed: Array<string> = []
    for (const { name, sample } of asked.values()) {
      const element = { role: name, identifier: `sample-${all.indexOf(sample)}` }
      // The page is whole by now, so a miss with no gap is final.
      const look = () => tab.room.wait({ ...tab.app, ...appears(element), timeout_ms: 100 })
      let result = await look()
      while (reasonsOf(result).includes("truncated_deadline")) result = await look()
      if (result.status !== "matched") missed.push(`${name}: ${sample}`)
    }
    expect(missed).toEqual([])
  })

  it("finds the window by each of its names", async () => {
    for (const role of ["window", ...Object.values(Role.nativeNames("window")).flat()])
      await tab.has({ role, any: true })
  })

  it("has a gap in a search for a role that a page can't express", async () => {
    await tab.show('<table><tr><th>Head</th></tr></table><div style="height: 20px; overflow: scroll"><p>Text</p></div>')
    for (const role of ["column", "AXColumn", "scroll_area", "scroll_bar"])
      await tab.doubts({ role, title: "Absent" }, ["no_accessibility"])
    await tab.lacks({ role: "switch", any: true })
  })

  it("chooses an option of a closed drop-down as a list item, and does not take it for shown", async () => {
    await tab.show('<select id="fruit"><option>Apple</option><option>Pear</option><option>Plum</option></select>')
    await tab.lacks({ role: "list_item", title: "Apple" })
    for (const [role, title] of [
      ["list_item", "Pear"],
      ["option", "Plum"],
      ["menu_item", "Apple"],
    ]) {
      await tab.room.ask("desktop_click", { ...tab.app, element: { role, title } })
      await expect.poll(() => tab.browser.run("fruit.value"), { timeout: patience }).toBe(title)
    }
  })
}

import type { CallBatch } from "./CallBatch.js"
import { Accessible, type Reference } from "./Protocol.js"

/** AT-SPI's roles in the order of their numbers. Toolkits agree on the numbers, but not on the names that they give. */
const names = `
  invalid, accelerator label, alert, animation, arrow, calendar, canvas, check box, check menu item, color chooser,
  column header, combo box, date editor, desktop icon, desktop frame, dial, dialog, directory pane, drawing area,
  file chooser, filler, focus traversable, font chooser, frame, glass pane, html container, icon, image, internal
  frame, label, layered pane, list, list item, menu, menu bar, menu item, option pane, page tab, page tab list,
  panel, password text, popup menu, progress bar, push button, radio button, radio menu item, root pane, row header,
  scroll bar, scroll pane, separator, slider, spin button, split pane, status bar, table, table cell, table column
  header, table row header, tearoff menu item, terminal, text, toggle button, tool bar, tool tip, tree, tree table,
  unknown, viewport, window, extended, header, footer, paragraph, ruler, application, autocomplete, editbar,
  embedded, entry, chart, caption, document frame, heading, page, section, redundant object, form, link, input method
  window, table row, tree item, document spreadsheet, document presentation, document text, document web, document
  email, comment, list box, grouping, image map, notification, info bar, level bar, title bar, block quote, audio,
  video, definition, article, landmark, log, marquee, math, rating, timer, static, math fraction, math root,
  subscript, superscript, description list, description term, description value, footnote, content deletion, content
  insertion, mark, suggestion, push button menu, switch`
  .trim()
  .replace(/\s+/g, " ")
  .split(", ")

export const nameOf = (role: number) => names[role] ?? "unknown"

/** Asks an object for its native role. One that does not answer is "invalid". */
export const ask = async (calls: CallBatch, at: Reference) => nameOf((await calls.ask(at, Accessible.role)) ?? 0)

export const numberOf = (name: string) => names.indexOf(name)

export const numbersOf = (isWanted: (name: string) => boolean) =>
  names.flatMap((name, role) => (isWanted(name) ? [role] : []))

type Names = readonly [ax: string, atspi: string, aria: string]

/**
 * Each portable role, with the native names that lead to it. A name may stand in several rows when the backend needs
 * more than the name to choose; the first row is then the default.
 */
const table = {
  window: ["AXWindow", "frame, window, desktop frame, input method window", ""],
  dialog: [
    "AXSheet, AXDialog, AXSystemDialog, AXApplicationDialog, AXApplicationAlertDialog",
    "dialog, file chooser, color chooser, font chooser, alert",
    "alertdialog",
  ],
  alert: ["AXApplicationAlert", "notification, info bar, alert", ""],
  group: [
    "AXGroup, AXSplitGroup, AXLayoutArea, AXLayoutItem, AXRadioGroup, AXDrawer, AXPopover, AXMatte, AXBrowser",
    "panel, filler, section, grouping, viewport, split pane, root pane, layered pane, glass pane, option pane, directory pane, internal frame, html container, embedded, page, header, footer, block quote, comment, footnote, definition, description term, description value, content deletion, content insertion, mark, suggestion, subscript, superscript, calendar, title bar, autocomplete, audio, video, math, math fraction, math root, redundant object",
    "generic, radiogroup, tabpanel, figure, note",
  ],
  button: ["AXButton, AXMenuButton, AXColorWell, AXDisclosureTriangle", "push button, push button menu", ""],
  toggle_button: ["AXToggle, AXToggleButton", "toggle button", ""],
  check_box: ["AXCheckBox", "check box", ""],
  switch: ["AXSwitch", "switch", ""],
  radio_button: ["AXRadioButton", "radio button", "radio"],
  combo_box: ["AXComboBox, AXPopUpButton", "combo box", ""],
  text_field: [
    "AXTextField, AXSearchField, AXDateField, AXTimeField",
    "entry, text, date editor, editbar",
    "textbox, searchbox",
  ],
  text_area: ["AXTextArea", "terminal, text, entry", "textbox"],
  password_field: ["AXSecureTextField", "password text", ""],
  static_text: ["AXStaticText, AXListMarker", "label, static, caption, accelerator label, text", ""],
  paragraph: ["", "paragraph", ""],
  heading: ["AXHeading", "heading", ""],
  link: ["AXLink", "link", ""],
  image: ["AXImage", "image, icon, image map, animation, desktop icon, arrow, chart", "img"],
  canvas: ["", "canvas, drawing area", ""],
  progress_bar: [
    "AXProgressIndicator, AXLevelIndicator, AXRelevanceIndicator",
    "progress bar, level bar, rating",
    "meter",
  ],
  spinner: ["AXBusyIndicator", "animation", ""],
  slider: ["AXSlider", "slider, dial", ""],
  spin_button: ["AXIncrementor", "spin button", ""],
  scroll_area: ["AXScrollArea", "scroll pane", ""],
  scroll_bar: ["AXScrollBar", "scroll bar", ""],
  separator: ["AXSplitter", "separator", ""],
  toolbar: ["AXToolbar", "tool bar", ""],
  status: [
    "AXApplicationStatus, AXApplicationLog, AXApplicationTimer, AXApplicationMarquee",
    "status bar, log, timer, marquee",
    "",
  ],
  tooltip: ["AXHelpTag, AXUserInterfaceTooltip", "tool tip", ""],
  menu_bar: ["AXMenuBar", "menu bar", ""],
  menu: ["AXMenu, AXMenuBarItem", "menu, popup menu", ""],
  menu_item: [
    "AXMenuItem",
    "menu item, check menu item, radio menu item, tearoff menu item",
    "menuitemcheckbox, menuitemradio",
  ],
  tab_list: ["AXTabGroup", "page tab list", ""],
  tab: ["AXTabButton", "page tab", ""],
  list: ["AXList", "list, list box, description list", ""],
  list_item: ["", "list item", "option"],
  table: ["AXTable, AXGrid", "table", "grid"],
  tree: ["AXOutline", "tree, tree table", "treegrid"],
  tree_item: ["AXOutlineRow", "tree item", ""],
  row: ["AXRow, AXTableRow", "table row", ""],
  column: ["AXColumn", "", ""],
  cell: ["AXCell", "table cell", "gridcell"],
  column_header: ["AXSortButton", "column header, table column header", ""],
  row_header: ["", "row header, table row header", ""],
  form: ["AXLandmarkForm", "form", ""],
  landmark: [
    "AXLandmarkMain, AXLandmarkNavigation, AXLandmarkBanner, AXLandmarkRegion, AXLandmarkSearch, AXLandmarkComplementary, AXLandmarkContentInfo",
    "landmark",
    "main, navigation, banner, region, search, complementary, contentinfo",
  ],
  article: ["AXDocumentArticle", "article", ""],
  document: [
    "AXWebArea",
    "document web, document frame, document text, document spreadsheet, document presentation, document email",
    "",
  ],
  unknown: [
    "AXUnknown, AXValueIndicator, AXHandle, AXGrowArea, AXRuler, AXRulerMarker",
    "invalid, extended, ruler, focus traversable, application",
    "",
  ],
} as const satisfies Record<string, Names>

/** A portable role: the same name for the same widget in every toolkit. docs/roles.md has the mapping. */
export type Role = keyof typeof table

export const all = Object.keys(table) as ReadonlyArray<Role>

/** The native names of a role, for the published mapping. */
export const nativeNames = (role: Role) => {
  const [ax = [], atspi = [], aria = []] = table[role].map((names) => (names === "" ? [] : names.split(", ")))
  return { ax, atspi, aria }
}

/** Toolkits disagree on these roles, so a request for the wider role also finds the narrower ones. */
const narrower: Partial<Record<Role, ReadonlyArray<Role>>> = {
  button: ["toggle_button"],
  check_box: ["switch"],
  text_field: ["password_field"],
}

const fold = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "")

const indexBy = (namesOf: (role: Role) => ReadonlyArray<string>) => {
  const index = new Map<string, Array<Role>>()
  for (const role of all) {
    for (const name of namesOf(role).map(fold)) index.set(name, [...(index.get(name) ?? []), role])
  }
  return index
}

const byOwnName = indexBy((role) => [role])
/** Built on first use, since it takes a millisecond that a wait for an app or a window need not spend. */
let byNativeName: typeof byOwnName | undefined

const lookUp = (name: string) => {
  byNativeName ??= indexBy((role) => Object.values(nativeNames(role)).flat())
  return byOwnName.get(fold(name)) ?? byNativeName.get(fold(name)) ?? []
}

/** The role that an AX role or subrole, or an AT-SPI role name, has by default. */
export const fromNative = (name: string): Role | undefined => lookUp(name)[0]

/** The roles that a name in a request stands for; none if it is unknown. */
export const meantBy = (name: string): ReadonlyArray<Role> => [
  ...new Set(lookUp(name).flatMap((role) => [role, ...(narrower[role] ?? [])])),
]

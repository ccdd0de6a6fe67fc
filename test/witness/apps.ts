export type Toolkit =
  | "GTK 3"
  | "GTK 4"
  | "Qt 5"
  | "Qt 6"
  | "Qt Quick"
  | "WebKitGTK"
  | "Chromium"
  | "Firefox"
  | "LibreOffice"
  /** The app publishes no tree. */
  | "None"

/**
 * Steps, separated by ", ". They end with a `see`, which fails if the screen did not open.
 *
 * - `see WORD` waits until the screen is still and Tesseract reads the word, which it must not have read before.
 * - `key KEYS` and `type TEXT` go to xdotool.
 * - `click WORD` and `right-click WORD` aim at a word of the last picture, or with `X Y` at a point in the window.
 */
type Steps = string

/** Text of the app's own that comes and goes, for a screen into which no spinner can be put. */
interface StandIn {
  /** The word that these steps see last is the one that is awaited. */
  readonly show: Steps
  readonly remove: Steps
}

export interface App {
  readonly name: string
  readonly toolkit: Toolkit
  /** Its words are separated by spaces, and "~" is the home that `home.ts` furnishes. */
  readonly command: string
  /** It is the host's program, and not Debian 13's. */
  readonly isOnHost?: boolean
  /** The toolkit of the widgets that the spinner is put among, if that is another. A web engine's goes in the page. */
  readonly widgets?: Toolkit
  /** `first` opens the app. Each of the others goes on from there, in a new run of the app. */
  readonly screens: { readonly first: Steps } & Record<string, Steps | (StandIn & { readonly open: Steps })>
}

const app = (name: string, toolkit: Toolkit, command: string, screens: App["screens"], more?: Partial<App>): App => ({
  name,
  toolkit,
  command,
  screens,
  ...more,
})

const onHost = { isOnHost: true }
const office = { ...onHost, widgets: "GTK 3" } as const

// biome-ignore format: one line for each app, or for each screen
export const apps: ReadonlyArray<App> = [
  app("text-editor", "GTK 4", "gnome-text-editor ~/notes.txt", {
    first: "see pilot",
    menu: "key F10, see Print",
    preferences: "key ctrl+comma, see Appearance",
    dialog: "type Ahoy, key ctrl+w, see Discard",
  }),
  app("nautilus", "GTK 4", "nautilus ~/many", {
    first: "see abalone",
    list: "key ctrl+1, see bytes",
    menu: "right-click abalone, see Rename",
    preferences: "key ctrl+comma, see General",
    dialog: "key ctrl+shift+n, see Folder",
  }),
  app("calculator", "GTK 4", "gnome-calculator", {
    first: "see Basic",
    menu: "key F10, see Preferences",
    preferences: "key F10, see Preferences, click Preferences, see Decimals",
  }),
  app("console", "GTK 4", "kgx", {
    first: "see pilot",
    menu: "right-click pilot, see Paste",
    preferences: "click 600 28, see Preferences, click Preferences, see Font",
    list: "type cat long.txt; echo finished, key Return, see finished",
  }),
  app("zenity", "GTK 4", "zenity --forms --text=Booking --add-entry=Captain --add-calendar=Arrival", { first: "see Booking" }),
  app("characters", "GTK 4", "gnome-characters", { first: "see Animals" }),
  app("clocks", "GTK 4", "gnome-clocks", { first: "see World", dialog: "click Alarms, key ctrl+n, see Repeat" }),
  app("system-monitor", "GTK 4", "gnome-system-monitor --show-resources-tab", { first: "see Swap", preferences: "key ctrl+comma, see Interval" }),
  app("baobab", "GTK 4", "baobab /usr/share/fonts", { first: "see Chart" }),
  app("d-spy", "GTK 4", "d-spy", { first: "see Select" }),

  app("mousepad", "GTK 3", "mousepad ~/notes.txt", {
    first: "see pilot",
    menu: "key alt+f, see Print",
    preferences: "key alt+e Up Return, see Display",
    dialog: "key ctrl+o, see Cancel",
  }),
  app("thunar", "GTK 3", "thunar ~/many", { first: "see abalone", list: "key ctrl+2, see Modified", menu: "key alt+v, see Reload" }),
  app("xfce-terminal", "GTK 3", "xfce4-terminal", { first: "see pilot", preferences: "key alt+e Up Return, see Appearance" }),
  app("geany", "GTK 3", "geany ~/notes.txt", { first: "see pilot", preferences: "key ctrl+alt+p, see Startup" }),
  app("meld", "GTK 3", "meld ~/notes.txt ~/draft.txt", { first: "see pilot" }),
  app("galculator", "GTK 3", "galculator", { first: "see View", menu: "key alt+v, see Scientific" }),

  app("featherpad", "Qt 5", "featherpad ~/notes.txt", {
    first: "see pilot",
    menu: "key alt+f, see Print",
    preferences: "key ctrl+shift+p, see Window",
    dialog: "key ctrl+o, see Cancel",
  }, onHost),
  app("speedcrunch", "Qt 5", "speedcrunch", { first: "see Session", list: "key ctrl+3, see Absolute" }, onHost),

  app("kwrite", "Qt 6", "kwrite ~/notes.txt", { first: "see pilot", menu: "right-click pilot, see Paste", preferences: "key ctrl+shift+comma, see Appearance" }),
  app("dolphin", "Qt 6", "dolphin ~/many", { first: "see abalone", dialog: "key ctrl+shift+n, see Cancel" }),
  app("konsole", "Qt 6", "konsole", { first: "see pilot" }),
  app("kdialog", "Qt 6", "kdialog --checklist Cargo 1 Timber on 2 Gravel off", { first: "see Gravel" }),
  app("qalculate", "Qt 6", "qalculate-qt", { first: "see Mode" }),
  app("pcmanfm", "Qt 6", "pcmanfm-qt ~/many", { first: "see abalone", preferences: "key alt+e Up Return, see Browsing" }),

  app("kclock", "Qt Quick", "kclock", { first: "see Timers", preferences: "click Settings, see About" }),
  app("kalk", "Qt Quick", "kalk", { first: "see Calculator" }),
  app("filelight", "Qt Quick", "filelight", { first: "see Welcome" }),

  app("epiphany", "WebKitGTK", "epiphany ~/page.html", { first: "see Albatross", menu: "key F10, see Incognito", dialog: "click Submit, see Confirm" }),
  app("yelp", "WebKitGTK", "yelp ~/page.html", { first: "see Albatross" }, { widgets: "GTK 3" }),
  app("chromium", "Chromium", "chromium ~/page.html", {
    first: "see Albatross",
    menu: "key alt+f, see Print",
    dialog: "click Submit, see Confirm",
    list: "click Destination, key Tab Tab space, see Mooring",
    preferences: {
      open: "key ctrl+l, type chrome://settings/appearance, key Return, see Theme",
      show: "key alt+f, see Print",
      remove: "key Escape",
    },
  }),
  app("firefox", "Firefox", "firefox ~/page.html", {
    first: "see Albatross",
    menu: "key alt+f, see Print",
    dialog: "click Submit, see Confirm",
    list: "click Destination, key Tab Tab space, see Mooring",
    preferences: {
      open: "key ctrl+l, type about:preferences, key Return, see Privacy",
      show: "key ctrl+f, type xxxx, see Sorry",
      remove: "key Escape",
    },
  }),

  app("writer", "LibreOffice", "soffice --norestore --nologo ~/letter.rtf", { first: "see pilot", menu: "key alt+o, see Bullets", preferences: "key alt+F12, see Address" }, office),
  app("calc", "LibreOffice", "soffice --norestore --nologo ~/table.slk", { first: "see abalone", dialog: "key ctrl+1, see Borders" }, office),

  app("xterm", "None", "xterm -fa Mono -fs 12", { first: "see pilot" }, onHost),
]

/** One screen of one app. */
export interface Subject {
  readonly app: App
  readonly screen: string
  readonly steps: Steps
  readonly standIn?: StandIn
}

export const subjects: ReadonlyArray<Subject> = apps.flatMap((app) =>
  Object.entries(app.screens).map(([screen, way]) => {
    const [steps, standIn] = typeof way === "string" ? [way] : [way.open, way]
    return { app, screen, standIn, steps: screen === "first" ? steps : `${app.screens.first}, ${steps}` }
  }),
)

/** The screens that a filter such as "nautilus", "nautilus/menu", "/menu" or "Qt 6" stands for. */
export const subjectsNamed = (filter: string) =>
  subjects.filter(({ app, screen }) => [app.name, app.toolkit, `${app.name}/${screen}`, `/${screen}`].includes(filter))

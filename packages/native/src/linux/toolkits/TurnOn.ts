import * as Processes from "../apps/Processes.js"

interface Advice {
  readonly toolkit: string
  /** Tested against the app's names. */
  readonly named?: RegExp
  /** Tested against the files that its process has mapped. */
  readonly loads?: RegExp
  readonly advice: string
}

const noTree = "it has none to turn on, so only its windows and its picture can be waited on"
const wholeDesktop =
  "turn accessibility on for the whole desktop: gsettings set org.gnome.desktop.interface toolkit-accessibility true"

/** The first match wins. The order matters, since browsers, Java and Qt's platform theme load GTK too. */
const toolkits: ReadonlyArray<Advice> = [
  {
    toolkit: "Chromium or Electron",
    named: /chrom|electron|brave|msedge|vivaldi|^opera|^code$/i,
    loads: /\/(v8_context_snapshot\.bin|chrome_100_percent\.pak|libcef\.so)/,
    advice: "start it with ACCESSIBILITY_ENABLED=1 and --force-renderer-accessibility",
  },
  {
    toolkit: "Gecko",
    named: /firefox|thunderbird|librewolf/i,
    loads: /\/libxul\.so/,
    advice: "start it with GNOME_ACCESSIBILITY=1",
  },
  {
    toolkit: "Swing",
    loads: /\/libawt_(xawt|wlawt)\.so/,
    advice:
      "install java-atk-wrapper, and start it with java-atk-wrapper.jar on its class path and " +
      "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
  },
  { toolkit: "Tk", loads: /\/libtk\d|\/libtcl\dtk/, advice: noTree },
  {
    toolkit: "Qt",
    loads: /\/libQt\dGui\.so/,
    advice: `start it with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1, or ${wholeDesktop}`,
  },
  { toolkit: "GTK 4", loads: /\/libgtk-4\.so/, advice: "if it has finished starting, start it again without GTK_A11Y" },
  {
    toolkit: "GTK 3",
    loads: /\/libgtk-3\.so/,
    advice: "if it has finished starting, start it again without NO_AT_BRIDGE",
  },
  {
    toolkit: "GTK 2",
    loads: /\/libgtk-x11-2\.0\.so/,
    advice: "install libgail-common and libatk-adaptor, and start it with GTK_MODULES=gail:atk-bridge",
  },
  { toolkit: "Xt", named: /^(u?xterm|u?rxvt)$/i, loads: /\/libXaw\d?\.so/, advice: noTree },
]

/** AccessKit is linked into the program itself, so nothing that a process has mapped gives it away. */
const unknown = `if it uses AccessKit, as egui, Slint and Bevy apps do, ${wholeDesktop}; otherwise it may have no tree`

const recognise = (names: ReadonlyArray<string>, pid: number) => {
  const maps = Processes.file(pid, "maps")
  return toolkits.find(({ loads, named }) => loads?.test(maps) || names.some((name) => named?.test(name)))
}

/** How to get an app onto the accessibility bus, going by its names and by the libraries that it has loaded. */
export const howToTurnOn = (names: ReadonlyArray<string>, pid: number) => {
  const found = recognise(names, pid)
  return found ? `it uses ${found.toolkit}: ${found.advice}` : unknown
}

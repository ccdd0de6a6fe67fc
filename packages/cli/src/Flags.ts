export interface Flag {
  /** The request's argument that it sets, if any: "title_contains", "element.title". */
  readonly argument?: string
  /** What it takes. A flag that takes nothing is a switch. */
  readonly takes?:
    | "DURATION"
    | "FILE"
    | "ID"
    | "JSON"
    | "KEYS"
    | "NAME"
    | "NAME=VALUE"
    | "NUMBER"
    | "N"
    | "REGEX"
    | "ROLE"
    | "TEXT"
    | "WIDTHxHEIGHT"
  readonly help: string
}

const state = (name: string): Flag => ({
  argument: `element.${name}`,
  help: `It is ${name}; --no-${name} for the opposite`,
})

const table = {
  app: { argument: "app", takes: "NAME", help: "The app's name or id, in any case" },
  pid: { argument: "pid", takes: "ID", help: "The app's process id" },
  "bundle-id": { argument: "bundle_id", takes: "ID", help: "The app's id" },
  window: { argument: "window", takes: "ID", help: "A window's id, decimal or hex" },
  title: { argument: "title", takes: "TEXT", help: "The window's exact title" },
  "title-contains": { argument: "title_contains", takes: "TEXT", help: "Part of the window's title" },
  role: { argument: "element.role", takes: "ROLE", help: "The element's role: button, text_field, link, row..." },
  label: { argument: "element.title", takes: "TEXT", help: "Its exact label" },
  "label-contains": { argument: "element.title_contains", takes: "TEXT", help: "Part of its label" },
  "label-matches": { argument: "element.title_matches", takes: "REGEX", help: "A pattern found in its label" },
  value: { argument: "element.value", takes: "TEXT", help: "Its exact value" },
  "value-contains": { argument: "element.value_contains", takes: "TEXT", help: "Part of its value" },
  "value-matches": { argument: "element.value_matches", takes: "REGEX", help: "A pattern found in its value" },
  identifier: { argument: "element.identifier", takes: "ID", help: "Its accessibility or DOM id" },
  "contains-text": { argument: "element.contains_text", takes: "TEXT", help: "Text anywhere inside it" },
  nth: { argument: "element.nth", takes: "N", help: "Only the nth match in each window, from 1" },
  any: { argument: "element.any", help: "Any element with that role" },
  enabled: state("enabled"),
  focused: state("focused"),
  checked: state("checked"),
  selected: state("selected"),
  expanded: state("expanded"),
  scope: { argument: "scope", takes: "JSON", help: 'One container to look in: {"role":"group","title":"Cart"}' },
  text: { argument: "text", takes: "TEXT", help: "The text to compare, or to type" },
  pattern: { argument: "pattern", takes: "REGEX", help: "A regular expression (RE2) to find in the text" },
  "min-count": { argument: "min_count", takes: "N", help: "At least this many elements must match" },
  "max-count": { argument: "max_count", takes: "N", help: "At most this many" },
  from: { argument: "from", takes: "TEXT", help: "The baseline for text_changes" },
  pixels: { argument: "pixels", help: "The window's picture must be still too; it needs no tree" },
  ocr: { argument: "ocr", help: "Also reads the text in the window's picture, with Tesseract" },
  keys: { argument: "keys", takes: "KEYS", help: 'Chords, separated by spaces: "ctrl+s enter"' },
  button: { argument: "button", takes: "NAME", help: "left, right or middle" },
  clicks: { argument: "clicks", takes: "NUMBER", help: "2 for a double click" },
  x: { argument: "x", takes: "NUMBER", help: "With --y, in place of an element: pixels from the window's left" },
  y: { argument: "y", takes: "NUMBER", help: "Pixels from the window's top" },
  direction: { argument: "direction", takes: "NAME", help: "up, down, left or right; without it, scrolls into view" },
  pages: { argument: "pages", takes: "NUMBER", help: "How far to scroll, 1 by default" },
  file: { argument: "file", takes: "FILE", help: "The file or folder to open" },
  changes: { argument: "changes", help: "Waits for the window to settle, and prints what changed" },
  expect: { argument: "expect", takes: "JSON", help: 'A wait armed before the action: {"until":"dialog_gone"}' },
  timeout: { argument: "timeout_ms", takes: "DURATION", help: "10s by default, 45s at most; 0 is one look" },
  stable: { argument: "stable_ms", takes: "DURATION", help: "The condition must keep holding this long" },
  appear: { argument: "appear_ms", takes: "DURATION", help: "Absence counts once the thing was seen, or after this" },
  settle: { argument: "settle_ms", takes: "DURATION", help: "How long the window must be quiet, 2s at most" },
  "web-accessibility": { argument: "web_accessibility", help: "On macOS, allows switching on a browser's web tree" },
  screenshot: { takes: "FILE", help: "Saves a PNG of the window" },
  for: { takes: "DURATION", help: "Stops after this long; by default a watch runs until it is interrupted" },
  trace: { takes: "FILE", help: "Saves an HTML page of each step, its looks, and the window at its end" },
  var: { takes: "NAME=VALUE", help: "Sets a variable of a version 2 file; give it once for each" },
  "max-timeout": { takes: "DURATION", help: "Replaces the 45s cap on timeouts" },
  compact: { help: "Fits results and pictures to what agents' clients pass on; use it for any model" },
  "allow-actions": { help: "Also offers desktop_click, desktop_type, desktop_act and `do` steps" },
  live: { help: "Also runs real waits on a scratch document in the system's editor" },
  record: { takes: "FILE", help: "With --live on a Mac, keeps what the editor answered, for tests to replay" },
  grant: { help: "Asks a Wayland desktop or a Mac, once, for the permissions that it withholds" },
  size: { takes: "WIDTHxHEIGHT", help: "The private desktop's screen, 1280x1024 by default" },
  "fresh-home": { help: "Gives the command an empty home folder, which is removed with the desktop" },
  json: { help: "Prints the result or error as one JSON object" },
  verbose: { help: "Logs each look, hint and ignored error on stderr; so does DESKWAIT_LOG=debug" },
  help: { help: "Shows this help" },
} satisfies Record<string, Flag>

export type FlagName = keyof typeof table
export const flags: Readonly<Record<FlagName, Flag>> = table
const names = Object.keys(flags) as ReadonlyArray<FlagName>

/** The flags that set these arguments. */
export const setting = (args: ReadonlyArray<string>) =>
  names.filter((name) => args.includes(flags[name].argument?.split(".")[0] ?? ""))

const byArgument = new Map([
  ...names.map((name) => [flags[name].argument, name] as const),
  ["element", "role"],
  ["inspect", "screenshot"],
])

const flagFor = (argument: string) => {
  const [outer, ...inner] = argument.split(".")
  if (argument === "command") return "The command after --"
  if ((outer === "scope" || outer === "expect") && inner.length > 0) return `"${inner.join(".")}" in --${outer}`
  return byArgument.has(argument) ? `--${byArgument.get(argument)}` : undefined
}

/**
 * Rewrites the argument names in one of core's messages, which are in backticks, as the flags that the user typed. An
 * app's text is always in quotes, and stays as it is. Names inside the JSON of --expect stay too, when the error's
 * `path` leads there.
 */
export const inFlags = (message: string, path: ReadonlyArray<string | number> = []) =>
  message.replace(/"(?:[^"\\]|\\.)*"|`([\w.]+)`/g, (whole, argument?: string) => {
    const isInExpect = path[0] === "expect" && argument?.split(".")[0] !== "expect"
    return (argument === undefined || isInExpect ? undefined : flagFor(argument)) ?? whole
  })

/** One command for each of core's verbs. */
import { actionSchema, type Verb } from "deskwait/tools"
import type { Command } from "./Commands.js"

const command = (verb: Verb, summary: string, ...examples: ReadonlyArray<string>): Command => ({
  summary,
  // A schema takes time to build, and most runs need none of these.
  get request() {
    return actionSchema(verb)
  },
  ...(verb === "open" && { program: "[-- COMMAND...]" }),
  flags: ["trace", "max-timeout", "json"],
  examples,
})

export const actionCommands = {
  click: command(
    "click",
    "Press the one enabled element that matches, or click at a point",
    `click --app mousepad --role button --label Cancel --expect '{"until":"dialog_gone"}'`,
    "click --app thunar --role cell --label notes.txt --button right --changes",
    "click --app gimp --x 400 --y 300 --clicks 2",
  ),
  type: command(
    "type",
    "Replace the value of the one enabled element that matches",
    'type --app mousepad --role text_area --any --text "Hello"',
  ),
  open: command(
    "open",
    "Start an app with its accessibility on, or open a file, and wait for the window",
    "open --app mousepad --file notes.txt",
    `open --expect '{"until":"text_contains","text":"Ready"}' -- ./my-app --demo`,
  ),
  key: command(
    "key",
    "Bring a window forward, type text at its focus, and press keys",
    'key --app mousepad --keys "ctrl+a ctrl+c"',
    'key --app xfce4-terminal --text "make test" --keys enter',
  ),
  select: command(
    "select",
    "Select a row, a tab or an option, without activating it",
    "select --app thunar --role cell --label notes.txt",
  ),
  scroll: command(
    "scroll",
    "Scroll a container, or bring an element into view",
    "scroll --app nautilus --role table --any --direction down --pages 2",
    'scroll --app chromium --role button --label "Sign up"',
  ),
  hover: command("hover", "Move the pointer onto an element", "hover --app chromium --role button --label Help"),
  focus: command(
    "focus",
    "Bring a window forward, or put the focus on an element",
    "focus --app mousepad --title-contains notes",
  ),
  close: command("close", "Ask a window to close", "close --app mousepad --title-contains notes"),
  quit: command("quit", "Ask an app to quit", "quit --app mousepad"),
} satisfies Record<Verb, Command>

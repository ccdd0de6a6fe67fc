import type { cases } from "deskwait/tools"
import { type CommandName, commandNames, commands, flagsOf } from "./Commands.js"
import { meanings } from "./ExitCode.js"
import { flags } from "./Flags.js"
import { columns } from "./Terminal.js"

const conditions: Readonly<Record<keyof typeof cases, string>> = {
  app_running: "The app runs",
  app_frontmost: "The app is in front",
  app_quit: "Its processes have ended",
  window_appears: "It has such a window",
  window_gone: "It has no such window",
  dialog_appears: "It shows a dialog, sheet or alert",
  dialog_gone: "It shows none",
  element_appears: "An element matches --role, --label and the like",
  element_gone: "None does",
  text_equals: "The text of the window or element is --text",
  text_contains: "That text contains --text",
  text_matches: "That text matches --pattern",
  text_changes: "That text differs from --from, or from the first reading",
  text_gone: "That text no longer contains --text, or matches --pattern",
  settled: "The window has not changed for --settle (300ms)",
  pixels_change: "Its picture differs from the first one",
}

const section = (title: string, lines: ReadonlyArray<string>) =>
  [`${title}:`, ...lines.map((line) => `  ${line}`)].join("\n")

const examples = (lines: ReadonlyArray<string>) =>
  section(
    "Examples",
    lines.map((line) => `deskwait ${line}`),
  )

const exitCodes = () => section("Exit codes", columns(Object.entries(meanings)))

export const overview = () =>
  [
    "deskwait waits for something to happen in a desktop app, and says so when it could not tell.",
    "Usage: deskwait COMMAND [FLAGS]",
    section("Commands", columns(commandNames.map((name) => [name, commands[name].summary]))),
    examples([...commands.wait.examples, ...commands.state.examples]),
    exitCodes(),
    "deskwait COMMAND --help lists a command's flags, and deskwait --version prints the version.",
  ].join("\n\n")

export const about = (name: CommandName) => {
  const command = commands[name]
  const isWait = name === "wait"
  const usage = ["deskwait", name, command.operand, "[FLAGS]", command.program]
  const rows = flagsOf(name).map((flag) => [`--${flag} ${flags[flag].takes ?? ""}`, flags[flag].help])
  const hasDurations = flagsOf(name).some((flag) => flags[flag].takes === "DURATION")
  return [
    `${command.summary}.`,
    `Usage: ${usage.filter(Boolean).join(" ")}`,
    command.operand?.includes("CONDITION") && section("Conditions", columns(Object.entries(conditions))),
    section("Flags", columns(rows)),
    hasDurations && "A DURATION is 500ms, 2s, 1m or plain milliseconds.",
    isWait && "A command after -- starts once the wait is armed, without a shell, and is left running.",
    name === "watch" && "Each line is + added, - removed or ~ changed. With --json, each change is one line of JSON.",
    name === "open" && "A command after -- is started in place of an installed app, without a shell.",
    name === "desktop" && "The command runs without a shell. When it ends, all that it started is ended too.",
    examples(command.examples),
    isWait && exitCodes(),
  ]
    .filter(Boolean)
    .join("\n\n")
}

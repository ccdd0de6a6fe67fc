import { ReadOnlyTools } from "deskwait/tools"
import * as AST from "effect/SchemaAST"
import { actionCommands } from "./ActionCommands.js"
import { type FlagName, setting } from "./Flags.js"

export interface Command {
  readonly summary: string
  /** The name of its one positional argument. */
  readonly operand?: "CONDITION" | "[CONDITION]" | "FILE"
  /** How its usage line shows the program that it starts, if it starts one. */
  readonly program?: "-- COMMAND..." | "[-- COMMAND...]"
  /** The request whose arguments are its flags. */
  readonly request?: { readonly ast: AST.AST }
  /** Its other flags. */
  readonly flags: ReadonlyArray<FlagName>
  readonly examples: ReadonlyArray<string>
}

const table = {
  wait: {
    summary: "Wait until a condition holds",
    operand: "CONDITION",
    program: "[-- COMMAND...]",
    request: ReadOnlyTools.desktop_wait.input,
    flags: ["screenshot", "trace", "max-timeout", "json"],
    examples: [
      "wait window_appears --app mousepad --title-contains notes -- mousepad notes.txt",
      "wait element_appears --app zenity --role button --label OK --enabled --timeout 30s",
      'wait text_contains --app chromium --text "Upload complete" --json',
    ],
  },
  watch: {
    summary: "Print what changes in an app, or each new match of a condition",
    operand: "[CONDITION]",
    request: { ast: AST.omit(ReadOnlyTools.desktop_wait.input.ast, ["timeout_ms"]) },
    flags: ["for", "json"],
    examples: ["watch --app mousepad", "watch text_matches --app zenity --pattern '(\\d+)%' --for 1m --json"],
  },
  apps: {
    summary: "List the running apps",
    request: ReadOnlyTools.desktop_apps.input,
    flags: ["json"],
    examples: ["apps"],
  },
  windows: {
    summary: "List windows",
    request: ReadOnlyTools.desktop_windows.input,
    flags: ["json"],
    examples: ["windows --app mousepad"],
  },
  dialog: {
    summary: "Show an app's dialogs, with their text, fields and buttons",
    request: ReadOnlyTools.desktop_dialog.input,
    flags: ["json"],
    examples: ["dialog --app mousepad"],
  },
  read: {
    summary: "Print a window's text",
    request: ReadOnlyTools.desktop_read.input,
    flags: ["json"],
    examples: ["read --app mousepad --title-contains notes"],
  },
  inspect: {
    summary: "List a window's elements, with their bounds",
    request: ReadOnlyTools.desktop_inspect.input,
    flags: ["screenshot", "json"],
    examples: ["inspect --app mousepad --screenshot mousepad.png"],
  },
  state: {
    summary: "Print a window as compact text, if asked once it has settled",
    request: ReadOnlyTools.get_app_state.input,
    flags: ["screenshot", "json"],
    examples: ["state --app chromium --settle 300ms"],
  },
  ...actionCommands,
  run: {
    summary: "Run a workflow from a YAML or JSON file; - is stdin",
    operand: "FILE",
    flags: ["var", "trace", "screenshot", "max-timeout", "json"],
    examples: ["run save.yaml", "run order.yaml --var item=tea --trace trace.html"],
  },
  doctor: {
    summary: "Check this desktop, and print an MCP client's configuration",
    flags: ["app", "live", "record", "grant", "json"],
    examples: ["doctor", "doctor --app nautilus", "doctor --live", "doctor --grant"],
  },
  desktop: {
    summary: "Run a command on a private desktop, which needs no screen",
    program: "-- COMMAND...",
    flags: ["size", "fresh-home"],
    examples: ["desktop -- deskwait run save.yaml", "desktop --size 1920x1080 -- npm test"],
  },
  mcp: {
    summary: "Serve the tools to an MCP client over stdio",
    flags: ["compact", "allow-actions", "max-timeout"],
    examples: ["mcp --compact", "mcp --compact --allow-actions"],
  },
} satisfies Record<string, Command>

export type CommandName = keyof typeof table
export const commands: Readonly<Record<CommandName, Command>> = table
export const commandNames = Object.keys(commands) as ReadonlyArray<CommandName>

export const isCommand = (name: string | undefined): name is CommandName => Object.hasOwn(commands, name ?? "")

export const flagsOf = (name: CommandName): ReadonlyArray<FlagName> => {
  const { request, flags } = commands[name]
  const fields = request === undefined ? [] : AST.getPropertySignatures(request.ast)
  return [...setting(fields.map((field) => String(field.name))), ...flags, "verbose", "help"]
}

/** The system's plain editor, as an instance of its own that holds none of the user's documents. */
export interface Editor {
  readonly app: string
  readonly command: (file: string) => ReadonlyArray<string>
  /** Keeps its settings, session and recent files in the scratch folder. */
  readonly env: (folder: string) => NodeJS.ProcessEnv
  readonly closeItem: string
  /** The process that the command starts is not the editor itself. */
  readonly isLaunchedByProxy?: true
  readonly outlivesWindows?: true
}

const mousepad: Editor = {
  app: "mousepad",
  command: (file) => ["mousepad", "--disable-server", file],
  env: (folder) => ({
    XDG_CONFIG_HOME: folder,
    XDG_DATA_HOME: folder,
    GSETTINGS_BACKEND: "memory",
    // The checks look for English labels, and for the Save dialog among Mousepad's own windows.
    LANGUAGE: "en",
    GTK_USE_PORTAL: "0",
  }),
  closeItem: "Close Window",
}

const textEdit: Editor = {
  app: "com.apple.TextEdit",
  // -n starts another instance, and -F keeps it from restoring windows.
  command: (file) => ["open", "-n", "-F", "-a", "TextEdit", file, "--args", "-AppleLanguages", "(en)"],
  env: () => ({}),
  closeItem: "Close",
  isLaunchedByProxy: true,
  outlivesWindows: true,
}

export const editor = process.platform === "darwin" ? textEdit : mousepad

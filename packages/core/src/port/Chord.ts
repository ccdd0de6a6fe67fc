/** Key chords as backends get them. Core parses what users write, so no backend does. */

/** "meta" is Super or Command. "primary" is the one that shortcuts use: Command on macOS, and Control elsewhere. */
export type Modifier = "ctrl" | "alt" | "shift" | "meta" | "primary"

/** The keys that are known by a name, not by a character that they type. */
export const keyNames = [
  ...["enter", "tab", "escape", "space", "backspace", "delete", "insert", "menu"],
  ...["up", "down", "left", "right", "home", "end", "page_up", "page_down"],
  ...["f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12"],
] as const

/** "backspace" erases to the left and "delete" to the right, on a Mac too. "menu" opens a context menu. */
export type KeyName = (typeof keyNames)[number]

/** One key, pressed and released while the modifiers are held. */
export interface Chord {
  readonly modifiers: ReadonlyArray<Modifier>
  /**
   * A character is one code point, and means the key that types it, with whatever shift the layout needs for that. A
   * letter is always in lower case, with "shift" among the modifiers where it is meant.
   */
  readonly key: { readonly name: KeyName } | { readonly character: string }
}

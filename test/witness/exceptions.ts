/** Words that are falsely gone for a reason that no tree can mend. A run fails if a listed word no longer is. */
export interface Exception {
  readonly app: string
  readonly words: ReadonlyArray<string>
  /** Where the app paints them, or what the screen really says. */
  readonly why: string
}

/** Text that an app paints inside an otherwise readable widget, and does not publish. */
export const painted: ReadonlyArray<Exception> = [
  {
    app: "dolphin",
    words: ["Remote", "Recent"],
    why: "The headings in the side bar, drawn between its rows",
  },
  { app: "kwrite", words: ["Search"], why: "The placeholder of a field, which Qt does not publish" },
  { app: "yelp", words: ["Help"], why: "The title in libhandy's header bar" },
  { app: "chromium", words: ["Disabled"], why: "A note under a setting, which the page keeps out of its tree" },
]

/** Words that Tesseract reads with confidence, and that the picture does not hold. */
export const misread: ReadonlyArray<Exception> = []

/** What is said of things that an app only draws. Every wait loads this, and the rest of the folder only on request. */
import type { Gap } from "../port/index.js"

/** It stands beside every text that was recognized, so that no miss and no refusal of one is ever certain. */
export const misreading: Gap = {
  reason: "no_accessibility",
  detail: "recognition can overlook or misread text in a picture, so it never shows that a text is absent",
}

export const isMisreading = ({ detail }: Gap) => detail === misreading.detail

/** Whether these gaps are of something that is drawn and not published, whose picture has not been read. */
export const wasOverlooked = (gaps: ReadonlyArray<Gap>) =>
  gaps.some(({ reason }) => reason === "no_accessibility") && !gaps.some(isMisreading)

export const adviceForWaits =
  "To wait on what is only drawn, use text_contains with `ocr`, settled with `pixels`, or pixels_change."

export const adviceForReads = "With `ocr`, text that is only drawn is read too."

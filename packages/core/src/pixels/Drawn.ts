/**
 * The gap and the advice for things that an app draws but does not publish. Every wait loads this file, so it must not
 * import the code that compares pictures.
 */
import type { Gap } from "../port/index.js"

/** This gap accompanies all recognized text, so that neither a miss nor a filter's refusal of that text is certain. */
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

/** The content that a scroll area publishes must be as long as the area says that it scrolls. */

/** The margins and headers around scrolled content count towards its length, but are no part of its box. */
const widestMargins = 128

/** Whether `published` pixels of content account for a scroll area whose whole length is `length`. */
export const isAllThatScrolls = (published: number, length: number) => published + widestMargins >= length

/** What scrolls must be as long as its scroll area says. */

/** The margins and headers around scrolled content count towards its length, but are no part of its box. */
const widestMargins = 128

/** Whether content that is published over this many pixels is all of what scrolls over `length`. */
export const isAllThatScrolls = (published: number, length: number) => published + widestMargins >= length

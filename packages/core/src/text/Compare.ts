/** Text as it is compared, so that what looks the same is the same. */
export const lineEnds = /\r\n|[\r\v\f\u0085\u2028\u2029]/g
const isPlainAscii = (text: string) => /^[ -_a-~\n]*$/.test(text)
const isTidyAscii = (text: string) => !/[^ -_a-~]|^ | $| {2}/.test(text)

/**
 * A value as it is compared. It loses its invisible characters, and its spaces, quotes and dots become the plain ones.
 */
export const plain = (text: string): string =>
  isPlainAscii(text)
    ? text
    : text
        .replace(lineEnds, "\n")
        .replace(/[^\P{Cc}\t\n]|[\p{Default_Ignorable_Code_Point}\ufffc]/gu, "")
        .normalize("NFC")
        .replace(/[\p{Zs}\t]/gu, " ")
        .replace(/[\u2018-\u201b\u02bc\u2032\u2039\u203a\uff07]/g, "'")
        .replace(/[\u201c-\u201f\u00ab\u00bb\u2033\uff02]/g, '"')
        .replace(/[\u2026\u22ef]/g, "...")

/** A label as it is reported: on one line, trimmed, with single spaces. */
export const tidy = (text: string) =>
  text
    .replace(/\ufeff/g, "")
    .replace(/[\s\u0085]+/g, " ")
    .trim()

/** A label or title as it is compared. */
export const label = (text: string) => (isTidyAscii(text) ? text : tidy(plain(text)))

/** Icon fonts draw their pictures with private-use characters, which then turn up in names. */
const withoutIcons = (label: string) => (/\p{Co}/u.test(label) ? tidy(label.replace(/\p{Co}/gu, " ")) : label)

/** Whether a text is this label. Its icons count only if the label that is sought has them too. */
export const isLabel = (sought: string) => {
  const wanted = label(sought)
  return (text: string) => {
    const found = label(text)
    return found === wanted || (wanted !== "" && withoutIcons(found) === wanted)
  }
}

/** A label as it is compared, and again without its icons if it has any. */
export const formsOfLabel = (text: string) => {
  const found = label(text)
  const bare = withoutIcons(found)
  return bare === found ? [found] : [found, bare]
}

/**
 * Joins labels into one text in which to look for a `partOfLabel`. Such a part has no line end, so it can't match
 * across two labels.
 */
export const joinLabels = (labels: ReadonlyArray<string>) =>
  labels.flatMap((text) => formsOfLabel(text).map((form) => ` ${form} `)).join("\n")

export const partOfLabel = (part: string) => plain(part).replace(/\s+/g, " ")

/** Spaces at the ends of `part` count, and also match the ends of the label: "Row 1 " is not in "Row 10". */
export const labelContains = (part: string) => {
  const sought = partOfLabel(part)
  return (text: string) => joinLabels([text]).includes(sought)
}

/** Roughly where `part` is, for an excerpt: making text plain can shift it a little. */
export const indexOf = (text: string, part: string) =>
  Math.max(0, text.includes(part) ? text.indexOf(part) : plain(text).indexOf(plain(part)))

export const firstDifference = (a: string, b: string) => {
  let index = 0
  while (index < a.length && a[index] === b[index]) index++
  return index
}

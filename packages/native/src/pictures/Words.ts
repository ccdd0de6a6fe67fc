/** Makes lines of text from Tesseract's table, which has a row for each word. */

/** Tesseract's confidence runs from 0 to 100. Below this value, a "word" is most often an icon or a border. */
const leastConfidence = 50
const doubtful = "\ufffd"

interface Word {
  readonly text: string
  readonly left: number
  readonly top: number
  readonly bottom: number
}

/** A doubtful word is replaced and not dropped, since "is not done" must never read as "is done". */
const wordsIn = (table: string) =>
  table
    .split("\n")
    .slice(1)
    .flatMap((row): Array<Word> => {
      const cells = row.split("\t")
      const [left = 0, top = 0, , height = 0, confidence = 0] = cells.slice(6, 11).map(Number)
      const text = cells[11]?.trim()
      return text ? [{ text: confidence >= leastConfidence ? text : doubtful, left, top, bottom: top + height }] : []
    })

const heightOf = ({ bottom, top }: Word) => bottom - top
const middleOf = ({ bottom, top }: Word) => (top + bottom) / 2

/** Tesseract ends a line at each wide space, which would tear a terminal's columns apart, so lines are made afresh. */
export const asText = (table: string) => {
  const words = wordsIn(table)
  const usualHeight = words.map(heightOf).sort((a, b) => a - b)[words.length >> 1] ?? 0
  const oddness = (word: Word) => Math.abs(heightOf(word) - usualHeight)
  // Words are placed in order of how usual their height is. The first word of a line sets its extent, and that should
  // be neither a dash nor a tall icon.
  const lines: Array<{ readonly first: Word; readonly words: Array<Word> }> = []
  for (const word of words.sort((a, b) => oddness(a) - oddness(b))) {
    const line = lines.find(({ first }) => first.top <= middleOf(word) && middleOf(word) <= first.bottom)
    if (line) line.words.push(word)
    else lines.push({ first: word, words: [word] })
  }
  return lines
    .sort((a, b) => middleOf(a.first) - middleOf(b.first))
    .map(({ words }) => words.sort((a, b) => a.left - b.left).map(({ text }) => text))
    .filter((texts) => texts.some((text) => text !== doubtful))
    .map((texts) => texts.join(" "))
    .join("\n")
}

import { type ContenderName, contenderNames } from "./Contender.js"
import { type Figure, median } from "./Figure.js"
import { contendersIn, type Section, withUnit } from "./report.js"

const colours: Record<ContenderName, string> = { deskwait: "#0969da", xa11y: "#d1781f", backoff: "#9aa4af" }
const [width, margin, barsAt, longestBar, barPitch] = [760, 20, 270, 390, 14]

const text = (x: number, y: number, content: string, attributes = "") =>
  `<text x="${x}" y="${y}" ${attributes}>${content.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`

const bar = (x: number, y: number, length: number, name: ContenderName) =>
  `<rect x="${x}" y="${y}" width="${length.toFixed(1)}" height="11" rx="2" fill="${colours[name]}"/>`

const legend = () =>
  Object.entries(contenderNames).flatMap(([name, label], index) => [
    bar(barsAt + 110 * index, 18, 16, name as ContenderName),
    text(barsAt + 110 * index + 22, 28, label),
  ])

/** One figure's medians, on a linear scale of its own. */
const bars = (figure: Figure, top: number) => {
  const medians = contendersIn([figure]).map((name) => [name, median(figure.results[name])] as const)
  const longest = Math.max(...medians.map(([, value]) => value))
  return medians.flatMap(([name, value], index) => {
    const [y, length] = [top + index * barPitch, Math.max(1, (longestBar * value) / longest)]
    const label = text(Math.round(barsAt + length + 6), y + 10, withUnit(value, figure.unit), 'font-size="11"')
    return [bar(barsAt, y, length, name), label]
  })
}

/** The figures that have a peer beside them. */
export const chart = (sections: ReadonlyArray<Section>) => {
  const parts = [text(margin, 28, "Medians; shorter is better"), ...legend()]
  let y = 40
  for (const { heading, figures } of sections) {
    const compared = figures.filter(({ results }) => results.xa11y)
    if (compared.length === 0) continue
    parts.push(text(margin, y + 20, heading.replaceAll("`", ""), 'font-weight="bold" font-size="14"'))
    y += 32
    for (const figure of compared) {
      const height = contendersIn([figure]).length * barPitch
      parts.push(text(margin, y + height / 2 + 3, figure.work), ...bars(figure, y))
      y += height + 10
    }
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${y + 10}" viewBox="0 0 ${width} ${y + 10}" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">`,
    "<title>deskwait beside xa11y and a plain backoff</title>",
    '<rect width="100%" height="100%" rx="6" fill="#ffffff"/>',
    ...parts,
    "</svg>\n",
  ].join("\n")
}

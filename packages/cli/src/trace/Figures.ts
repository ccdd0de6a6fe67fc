/** A window on the page: its picture, or a sketch of its elements where there is none. */
import type { Bounds } from "deskwait/port"
import type { Evidence, ListedElement } from "deskwait/tools"
import { type Html, html } from "./Html.js"
import type { Tone } from "./Verdicts.js"

/** Something to point at in a window, by its place on the screen. */
export interface Mark {
  readonly bounds: Bounds
  readonly tone: Tone
}

const sizeOf = (png: Uint8Array) => {
  const header = new DataView(png.buffer, png.byteOffset)
  return { width: header.getUint32(16), height: header.getUint32(20) }
}

const box = ({ height, width, x, y }: Bounds, origin: Bounds) =>
  html`x="${x - origin.x}" y="${y - origin.y}" width="${Math.max(0, width)}" height="${Math.max(0, height)}"`

const sketchOf = (elements: ReadonlyArray<ListedElement>, origin: Bounds) =>
  elements.map(({ bounds, depth, role, title, value }, index) => {
    if (bounds === null || depth === 0) return false
    const isLeaf = (elements[index + 1]?.depth ?? 0) <= depth
    const text = (role === "password_field" ? "••••••" : value || title) ?? ""
    return html`<svg ${box(bounds, origin)}>${role !== "static_text" && html`<rect width="100%" height="100%" rx="4"/>`}${
      isLeaf && html`<text x="4" y="${Math.min(bounds.height, 36) / 2}">${text.slice(0, 200)}</text>`
    }</svg>`
  })

/**
 * Whether a picture has the shape of its window. One that was cut at the screen's edge does not, so elements can't be
 * outlined on it.
 */
const isToScale = (picture: { readonly width: number; readonly height: number }, bounds: Bounds) =>
  Math.abs((picture.height * bounds.width) / picture.width - bounds.height) < 2

/** Each picture is in the page once, however many steps and thumbnails show it. */
export const gallery = () => {
  const pictures = new Map<string, Html>()
  const ids = new Map<string, string>()

  const pictureOf = (image: Uint8Array) => {
    const [data, size] = [Buffer.from(image).toString("base64"), sizeOf(image)]
    const id = ids.get(data) ?? `picture-${ids.size + 1}`
    ids.set(data, id)
    if (!pictures.has(id)) {
      pictures.set(
        id,
        html`<image id="${id}" width="${size.width}" height="${size.height}" href="data:image/png;base64,${data}"/>`,
      )
    }
    return { ...size, body: html`<use href="#${id}"/>` }
  }

  const figure = ({ elements, picture, window }: Evidence.OfWindow, marks: ReadonlyArray<Mark> = []) => {
    const { bounds } = window
    const drawn = picture.image
      ? pictureOf(picture.image)
      : bounds && elements.length > 1 && { ...bounds, body: html`<g class="sketch">${sketchOf(elements, bounds)}</g>` }
    if (!drawn) return undefined
    const { body, height, width } = drawn
    const outlines =
      bounds &&
      isToScale(drawn, bounds) &&
      html`<g transform="scale(${width / bounds.width})">${marks.map((mark) => html`<rect class="mark ${mark.tone}" rx="4" ${box(mark.bounds, bounds)}/>`)}</g>`
    const kind = picture.image ? "Picture" : "Sketch"
    return html`<svg class="window" role="img" aria-label="${kind} of the window" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}">${body}${outlines}</svg>`
  }

  const definitions = () => html`<svg class="unseen" aria-hidden="true"><defs>${[...pictures.values()]}</defs></svg>`
  return { figure, definitions }
}

export type Gallery = ReturnType<typeof gallery>

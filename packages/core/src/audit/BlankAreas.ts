/** A large area with no text and no children may be empty, or may be painted. Nothing in the tree tells which. */
import type { Bounds } from "../port/Element.js"
import type { Role } from "../port/Role.js"
import { area, shareCovered } from "./Boxes.js"

/** A backend's own node, as far as these rules need it. */
export interface Part<P> {
  readonly role: Role
  readonly parent: P | undefined
  readonly shownChildren: ReadonlyArray<P>
}

type Roles = ReadonlyArray<Role>

const wrappers: Roles = ["window", "dialog", "group", "scroll_area", "canvas", "unknown"]
/** Elements with these roles fill their space, so nothing that is painted behind them can be seen. */
const opaque: Roles = ["text_area", "list", "table", "tree", "document"]
/** The inner parts of these controls are drawn, but have no text of their own that could be missed. */
const selfContained: Roles = ["scroll_bar", "slider", "progress_bar", "text_area", "text_field", "separator"]
/** A container with more children than this lays them out side by side, and not over each other. */
const mostLayers = 8

/** Whether a box has room for a few words. Separators, handles, spacers and the marks of check boxes are smaller. */
export const hasRoomForText = (box: Bounds) => box.width >= 48 && box.height >= 20 && area(box) >= 4_000

/** Whether a box is larger than any icon. */
export const isPicture = ({ width, height }: Bounds) => width > 256 && height > 128

/**
 * The rules on blank areas, for a backend's type of node. `speaksForItself` tells the nodes that count as content even
 * though their role is that of a wrapper.
 */
export const blankAreas = <P extends Part<P>>(speaksForItself: (part: P) => boolean) => {
  const isContent = (part: P) => !wrappers.includes(part.role) || speaksForItself(part)
  const hasContent = (part: P): boolean => isContent(part) || part.shownChildren.some(hasContent)
  const isInControl = ({ parent }: P): boolean =>
    parent !== undefined && (selfContained.includes(parent.role) || isInControl(parent))

  const firstOpaque = (part: P): P | undefined => {
    if (opaque.includes(part.role)) return part
    for (const child of part.shownChildren) {
      const found = firstOpaque(child)
      if (found !== undefined) return found
    }
    return undefined
  }

  /** The parts that may lie under or over a blank area and so explain it, each with the share that it must cover. */
  const neighbours = (blank: P) => {
    const found: Array<readonly [part: P, share: number]> = []
    // Boxes in and out of a scroll area overlap without being over each other.
    for (let part = blank; part.parent && part.parent.role !== "scroll_area"; part = part.parent) {
      const layers = part.parent.shownChildren
      if (layers.length > mostLayers) continue
      const index = layers.indexOf(part)
      for (const below of layers.slice(0, Math.max(0, index)).filter(hasContent)) found.push([below, 0.9])
      for (const above of layers.slice(index + 1).flatMap((layer) => firstOpaque(layer) ?? [])) found.push([above, 0.8])
    }
    return found
  }

  return {
    hasContent,
    /** Whether a part with nothing in it could be painted on. */
    mayBePainted: (part: P) => !isContent(part) && !isInControl(part),
    /** Whether the area only shades content that lies under it, or is the backdrop of content that fills it. */
    isLayer: async (blank: P, box: Bounds, boxOf: (part: P) => Bounds | undefined | Promise<Bounds | undefined>) => {
      const checks = neighbours(blank).map(async ([other, share]) => {
        const cover = await boxOf(other)
        return cover !== undefined && shareCovered(box, cover) >= share
      })
      return (await Promise.all(checks)).includes(true)
    },
  }
}

import type { Bounds } from "deskwait/port"

export type Point = Pick<Bounds, "x" | "y">

/** Whether a point lies within a box. */
export const holds = (box: Bounds, { x, y }: Point) =>
  x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height

import type { WindowFacts } from "deskwait/port"

/** X's ids have their top three bits clear, so ids from this one up can never clash with them. */
const firstOfWayland = 0x4000_0000

/** An id for a native Wayland window. `key` must be known to everyone, so that each process derives the same id. */
export const derive = (key: string) => {
  let hash = 0x811c_9dc5
  for (const byte of Buffer.from(key)) hash = Math.imul(hash ^ byte, 0x0100_0193)
  return firstOfWayland | (hash >>> 2)
}

/** Whether X knows nothing of this window. It may still have bounds, if its compositor tells them. */
export const isWayland = ({ id }: Pick<WindowFacts, "id">) => id >= firstOfWayland

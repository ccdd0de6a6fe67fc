/**
 * The user's keyboard layouts. A compositor hands them over as a file descriptor, which Node can't receive, but
 * XWayland has a copy.
 */
import type { Session } from "../../../Session.js"
import * as Reads from "../../../x11/Requests.js"
import { Client } from "../x11/Client.js"
import { placesIn } from "../x11/Layout.js"
import { xkb } from "../x11/Xkb.js"
import type { Layout, Layouts } from "./PortalKeyboard.js"

export const noXwayland = "the keyboard layout can't be read without XWayland; turn that on"

/** Reads the layouts, in the order of the user's settings. Undefined if there is no XWayland. */
export const read = async (session: Session): Promise<ReadonlyArray<Layout> | undefined> => {
  if (!session.env.DISPLAY) return undefined
  const client = await Client.open(session)
  try {
    const requests = xkb(await client.get(Reads.extension("XKEYBOARD")))
    const [, map] = await Promise.all([client.get(requests.greet), client.get(requests.map)])
    const count = Math.max(...Array.from(map.keys.values(), ({ layouts }) => layouts & 0xf))
    return Array.from({ length: count }, (_, layout) => placesIn(map, layout, [0, 1, 2]))
  } finally {
    client.close()
  }
}

/** For a desktop that does not tell which layout is in use: only what all of them have is sure to be typed. */
export const inCommon = (session: Session): Layouts => ({
  choose: async (suits) => {
    const all = await read(session)
    if (all === undefined) return noXwayland
    const common = { has: (keysym: number) => all.every((layout) => layout.has(keysym)) }
    return suits(common) ? common : undefined
  },
  isCapsLocked: async () => false,
})

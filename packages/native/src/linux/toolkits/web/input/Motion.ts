/** A page glides when it is scrolled, and its browser publishes the boxes on the way only now and then. */
import type { Attempt } from "../../../input/Attempt.js"

/** Chromium may hold new boxes back for half a second. */
const restMs = 600
const longestMs = 4_000

/**
 * Reads positions until they have been the same for so long that no update can still be on its way, and gives the last
 * reading.
 */
export const atRest = async <A>(read: () => Promise<A>, { calls }: Attempt) => {
  let [places, since] = [await read(), performance.now()]
  await calls.until(async () => {
    const now = await read()
    if (JSON.stringify(now) !== JSON.stringify(places)) since = performance.now()
    places = now
    return performance.now() - since >= restMs
  }, longestMs)
  return places
}

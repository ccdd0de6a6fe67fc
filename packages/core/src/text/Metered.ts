/**
 * A pattern runs in linear time, but a large one on megabytes of text still takes minutes, during which no timer could
 * fire. So the engine is given its text through a meter, which stops it when its time is up.
 */

/** Together, searches may block the process for about this long at a stretch, and for half of the time overall. */
const longestStretchMs = 1_000
/** The clock is read after about this many steps of the engine, so that a small search never depends on it. */
const stepsBetweenChecks = 1_000_000

/** Each millisecond of searching must be followed by one of rest. This is the time at which that debt is paid off. */
let restedAt = 0

const outOfTime = new Error("The search ran out of time")

/** A string that reports each character that the engine reads, so that `onRead` can stop the search by throwing. */
class MeteredText extends String {
  constructor(
    private readonly text: string,
    private readonly onRead: (index: number) => void,
  ) {
    super(text)
  }

  override charCodeAt(index: number) {
    this.onRead(index)
    return this.text.charCodeAt(index)
  }
}

/**
 * Gives a way to run searches that share one allowance of steps. `weight` is the most steps that one character can
 * cost. A search that is stopped gives `otherwise`, and so do all that follow it.
 */
export const make = (weight: number) => {
  let steps = 0
  let isSpent = false

  return <A, B>(text: string, search: (text: string, lastRead: () => number) => A, otherwise: B): A | B => {
    if (isSpent) return otherwise
    // This is the real time for which the process is held up, which is why Effect's Clock is not asked.
    let chargedAt = performance.now()
    const charge = () => {
      const now = performance.now()
      restedAt = Math.max(restedAt, chargedAt) + 2 * (now - chargedAt)
      chargedAt = now
    }
    let position = 0
    const onRead = (index: number) => {
      position = index
      steps += weight
      if (steps < stepsBetweenChecks) return
      steps = 0
      charge()
      if (restedAt - chargedAt > longestStretchMs) throw outOfTime
    }
    try {
      return search(new MeteredText(text, onRead) as unknown as string, () => position)
    } catch (error) {
      if (error !== outOfTime) throw error
      isSpent = true
      return otherwise
    } finally {
      charge()
    }
  }
}

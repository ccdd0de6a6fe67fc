const atOnce = 64

/** Maps a few dozen items at a time. That keeps the app as busy as all at once would, in far less memory. */
export const mapLimited = async <A, B>(items: ReadonlyArray<A>, f: (item: A) => B | Promise<B>): Promise<Array<B>> => {
  if (items.length <= atOnce) return Promise.all(items.map(f))
  const results = new Array<B>(items.length)
  const turns = items.entries()
  const work = async () => {
    for (const [index, item] of turns) results[index] = await f(item)
  }
  await Promise.all(Array.from({ length: atOnce }, work))
  return results
}

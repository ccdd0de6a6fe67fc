import { createHash } from "node:crypto"

/** Random choices that the same seed repeats. */
export const seeded = (seed: string | number) => {
  let draws = 0
  const fraction = () => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32
  const below = (limit: number) => Math.floor(fraction() * limit)
  return { fraction, below, pick: <A>(choices: ReadonlyArray<A>) => choices[below(choices.length)] as A }
}

export type Random = ReturnType<typeof seeded>

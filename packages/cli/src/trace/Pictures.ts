import type { Evidence } from "deskwait/tools"
import type { Masker } from "../Secrets.js"

const withheld = (why: string) => ({ note: `There is no picture, since ${why}.` })

/**
 * A window's picture, if it can't give a secret away. Pixels can't be masked as text can, so with any secret the picture
 * is kept only when all that the window shows was read, and no secret was in it.
 */
export const unlessRevealing = (
  { allText, picture }: Evidence.OfWindow,
  secrets: Masker,
): Evidence.OfWindow["picture"] => {
  if (picture.image === undefined || !secrets.hasAny()) return picture
  if (allText === undefined) return withheld("a secret could be in a part of the window that can't be read")
  return secrets.mask(allText) === allText ? picture : withheld("the window shows a secret")
}

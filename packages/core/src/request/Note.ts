/** A result's `note`, if there is anything to say. */
export const noted = (...sentences: ReadonlyArray<string | undefined>) => {
  const note = sentences.filter(Boolean).join(" ")
  return note === "" ? {} : { note }
}

/** Works out what each part of a date or time field should get from a text. */

/** What one part of a field gets: a number, or AM or PM. */
export type Entry = number | "am" | "pm"

const iso = /^(?:(\d{4,6})-(\d\d)(?:-(\d\d))?)?[T ]?(?:(\d\d?):(\d\d)(?::(\d\d))?)?$/

export interface Moment {
  readonly year: number
  readonly month: number
  readonly day: number
  readonly hour: number
  readonly minute: number
  readonly second: number
}

/** What a text in ISO form says, with NaN for what it leaves out. Undefined for any other form. */
export const parseIso = (text: string): Moment | undefined => {
  const found = text === "" ? null : iso.exec(text)
  if (found === null) return undefined
  const at = (group: number) => Number(found[group])
  return { year: at(1), month: at(2), day: at(3), hour: at(4), minute: at(5), second: at(6) }
}

/** Whether the calendar and the clock have such a moment. */
export const exists = ({ day, hour, minute, month, second, year }: Moment) => {
  const days = new Date(Date.UTC(year, month, 0)).getUTCDate()
  return !(month < 1 || month > 12 || day < 1 || day > days || hour > 23 || minute > 59 || second > 59)
}

/** The numbers in a text, and its AM or PM, in the order in which they are written. */
export const asWritten = (text: string): Array<Entry> =>
  (text.toLowerCase().match(/\d+|[ap]m/g) ?? []).map((word) => (word === "am" || word === "pm" ? word : Number(word)))

/**
 * Gives each part its entry. `highest` has each part's greatest value, which identifies the part in any language and
 * order. The AM/PM part goes up to 2, and the hour is the part before the minute.
 */
export const arrange = (moment: Moment, highest: ReadonlyArray<number>): Array<Entry> => {
  const minuteAt = highest.indexOf(59)
  return highest.map((most, index) => {
    if (most === 2) return Number.isNaN(moment.hour) ? Number.NaN : moment.hour < 12 ? "am" : "pm"
    if (index === minuteAt - 1) return most === 12 ? ((moment.hour + 11) % 12) + 1 : moment.hour % (most + 1)
    if (most === 59) return index === minuteAt ? moment.minute : moment.second || 0
    if (most === 12) return moment.month
    if (most === 31) return moment.day
    return most > 999 ? moment.year : Number.NaN
  })
}

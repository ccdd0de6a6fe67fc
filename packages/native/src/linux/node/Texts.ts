import { readLimits } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import { type Reference, Text } from "../atspi/Protocol.js"
import type { Toolkit } from "./Toolkit.js"

/** Stands in an object's text for each of its children. */
export const embedded = "\ufffc"

const attempts = 4

/** An object, and the toolkit that answers for it. */
export interface Holder {
  readonly at: Reference
  readonly toolkit: Toolkit
}

/** Reads text for one walk, within its budget. Each method gives undefined if the text could not be read. */
export class Texts {
  private bytesLeft: number = readLimits.textBytes

  constructor(private readonly calls: CallBatch) {}

  /** Counts text against the budget, and cuts what is over. */
  spend(text: string) {
    const bytes = Buffer.byteLength(text)
    const room = this.bytesLeft
    this.bytesLeft = Math.max(0, room - bytes)
    if (bytes <= room) return { text, isCut: false }
    return {
      text: Buffer.from(text)
        .toString("utf8", 0, room)
        .replace(/\ufffd$/, ""),
      isCut: true,
    }
  }

  /** Reads the text of a label or a paragraph, which is too short to be worth a call to learn its length first. */
  short(holder: Holder) {
    return holder.toolkit.needsTextEnd ? this.long(holder) : this.calls.ask(holder.at, Text.all)
  }

  /**
   * Reads a text of any length. If it is over the budget, one character too many is read, so that `spend` reports the
   * cut.
   */
  async long({ at, toolkit }: Holder) {
    const { calls } = this
    let length = await calls.ask(at, Text.length)
    for (let attempt = 0; length !== undefined && attempt < attempts; attempt++) {
      if (length > this.bytesLeft) return calls.ask(at, Text.upTo(this.bytesLeft + 1))
      if (!toolkit.needsTextEnd) return calls.ask(at, Text.all)
      // The text may change between the calls, so its length is checked again. With an old length, "Tick 10" would read
      // as "Tick 1", and "Tick 9" as "".
      const [text, after] = await Promise.all([calls.ask(at, Text.upTo(length)), calls.ask(at, Text.length)])
      if (after === length && (text !== "" || length === 0)) return text
      length = after
    }
    return undefined
  }
}

import { readLimits } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import { Accessible, type Reference, Text } from "../atspi/Protocol.js"
import type { Toolkit } from "../toolkits/index.js"

/** Stands in an object's text for each of its children. */
export const embedded = "\ufffc"

const attempts = 4
const deepestEmbedding = 16

/** Reads text for one walk, within its budget. Each method gives undefined if the text could not be read. */
export class Texts {
  private bytesLeft: number = readLimits.textBytes

  constructor(
    private readonly calls: CallBatch,
    private readonly toolkit: Toolkit,
  ) {}

  /** Counts text against the budget, and cuts what is over. */
  spend(given: string) {
    // Firefox pads each astral character, to make its offsets agree with ATK's.
    const text = this.toolkit.isBrowser ? given.replace(/(?<=[\u{10000}-\u{10ffff}])\ufeff/gu, "") : given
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

  /** For labels and paragraphs, which are not worth a call to learn their length. */
  short(at: Reference) {
    return this.toolkit.needsTextEnd ? this.long(at) : this.calls.ask(at, Text.all)
  }

  /** Gives one character more than the budget holds, if there is one, so that `spend` sees the cut. */
  async long(at: Reference) {
    const { calls } = this
    let length = await calls.ask(at, Text.length)
    for (let attempt = 0; length !== undefined && attempt < attempts; attempt++) {
      if (length > this.bytesLeft) return calls.ask(at, Text.upTo(this.bytesLeft + 1))
      if (!this.toolkit.needsTextEnd) return calls.ask(at, Text.all)
      // With a length that is out of date, "Tick 10" would read as "Tick 1", and "Tick 9" as "".
      const [text, after] = await Promise.all([calls.ask(at, Text.upTo(length)), calls.ask(at, Text.length)])
      if (after === length && (text !== "" || length === 0)) return text
      length = after
    }
    return undefined
  }

  /** A rich field's text, with each child's text in its place and a line for each paragraph. */
  async whole(at: Reference, depth = 0): Promise<string | undefined> {
    const text = await this.long(at)
    if (!text?.includes(embedded)) return text
    if (!this.toolkit.isBrowser) return text.replaceAll(embedded, "")
    const children = depth < deepestEmbedding ? await this.calls.ask(at, Accessible.children) : undefined
    const parts = await Promise.all((children ?? []).map((child) => this.embeddedText(child, depth + 1)))
    if (children === undefined || parts.includes(undefined)) return undefined
    const inserts = parts.filter((part) => part !== null)
    const joined = text.replaceAll(embedded, () => inserts.shift() ?? "")
    return joined.replace(/\0+/g, (_, index: number, all: string) =>
      index > 0 && /[^\0]/.test(all.slice(index)) ? "\n" : "",
    )
  }

  /** Null for a child that only repeats its parent's text. NUL, which no text can hold, marks a block's edges. */
  private async embeddedText(at: Reference, depth: number) {
    const [attributes, interfaces] = await Promise.all([
      this.calls.ask(at, Accessible.attributes),
      this.calls.ask(at, Accessible.interfaces),
    ])
    if (attributes === undefined || interfaces === undefined) return undefined
    if (!attributes.has("tag") || attributes.get("tag") === "br") return null
    const isReadable = interfaces.includes("Text") && attributes.get("text-input-type") !== "password"
    const text = isReadable ? await this.whole(at, depth) : ""
    return text === undefined || attributes.get("display")?.startsWith("inline") ? text : `\0${text}\0`
  }
}

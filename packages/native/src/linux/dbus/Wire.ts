/** D-Bus marshalling, for the few types that deskwait uses. docs/linux.md says why no library does this. */

export class Malformed extends Error {}

const aligned = (offset: number, to: number) => (offset + to - 1) & -to

export class Writer {
  buffer = Buffer.allocUnsafe(256)
  length = 0
  /** Where the current message starts, since alignment counts from there. */
  origin = 0

  private reserve(size: number, alignment: number) {
    const start = this.origin + aligned(this.length - this.origin, alignment)
    if (start + size > this.buffer.length) {
      const larger = Buffer.allocUnsafe(2 * (start + size))
      this.buffer.copy(larger, 0, 0, this.length)
      this.buffer = larger
    }
    while (this.length < start) this.buffer[this.length++] = 0
    this.length += size
    return start
  }

  align(to: number) {
    this.reserve(0, to)
    return this
  }

  byte(value: number) {
    const at = this.reserve(1, 1)
    this.buffer[at] = value
    return this
  }

  /** Any 32-bit integer, or a boolean as 0 or 1. */
  int(value: number) {
    const at = this.reserve(4, 4)
    this.buffer.writeUInt32LE(value >>> 0, at)
    return this
  }

  double(value: number) {
    const at = this.reserve(8, 8)
    this.buffer.writeDoubleLE(value, at)
    return this
  }

  raw(bytes: Uint8Array) {
    const at = this.reserve(bytes.length, 1)
    this.buffer.set(bytes, at)
    return this
  }

  private text(value: string, size: number) {
    const at = this.reserve(size, 1)
    this.buffer.write(value, at)
    return this.byte(0)
  }

  string(value: string) {
    const size = Buffer.byteLength(value)
    return this.int(size).text(value, size)
  }

  signature(value: string) {
    return this.byte(value.length).text(value, value.length)
  }

  array<A>(alignment: number, items: Iterable<A>, write: (item: A) => unknown) {
    const at = this.reserve(4, 4)
    const start = this.align(alignment).length
    for (const item of items) write(item)
    this.buffer.writeUInt32LE(this.length - start, at)
    return this
  }

  bytes() {
    return this.buffer.subarray(0, this.length)
  }
}

const fixedSizes: Record<string, number> = { y: 1, n: 2, q: 2, b: 4, i: 4, u: 4, h: 4, x: 8, t: 8, d: 8 }

const deepest = 64

const endOfType = (signature: string, start: number) => {
  let open = 0
  for (let at = start; at < signature.length; at++) {
    const type = signature.charAt(at)
    open += Number("({".includes(type)) - Number(")}".includes(type))
    if (open === 0 && type !== "a") return at + 1
  }
  throw new Malformed("a signature is not valid")
}

/** Reads one message. Every method throws `Malformed` rather than pass its end. */
export class Reader {
  private readonly isLittleEndian: boolean
  private at: number

  constructor(
    private readonly buffer: Buffer,
    private readonly origin: number,
    private readonly end: number,
  ) {
    this.isLittleEndian = buffer[origin] === 0x6c
    this.at = origin
  }

  private take(size: number, alignment: number) {
    const start = this.origin + aligned(this.at - this.origin, alignment)
    if (start + size > this.end) throw new Malformed("a value runs past the end of its message")
    this.at = start + size
    return start
  }

  align(to: number) {
    this.take(0, to)
    return this
  }

  byte() {
    return this.buffer.readUInt8(this.take(1, 1))
  }

  uint() {
    const at = this.take(4, 4)
    return this.isLittleEndian ? this.buffer.readUInt32LE(at) : this.buffer.readUInt32BE(at)
  }

  int() {
    return this.uint() | 0
  }

  double() {
    const at = this.take(8, 8)
    return this.isLittleEndian ? this.buffer.readDoubleLE(at) : this.buffer.readDoubleBE(at)
  }

  private text(size: number) {
    const at = this.take(size + 1, 1)
    return this.buffer.toString("utf8", at, at + size)
  }

  string() {
    return this.text(this.uint())
  }

  /** The bus drops a client that sends a bad path, so one that an app gave must never be sent back. */
  path() {
    const path = this.string()
    if (!/^(\/|(\/\w+)+)$/.test(path)) throw new Malformed("an object path is not valid")
    return path
  }

  /** Reads a bus name, and checks it for the same reason as a path. The name is empty in a reference to nothing. */
  busName() {
    const name = this.string()
    const isValid = name.length < 256 && /^(|:[\w-]+(\.[\w-]+)+|[A-Za-z_-][\w-]*(\.[A-Za-z_-][\w-]*)+)$/.test(name)
    if (!isValid) throw new Malformed("a bus name is not valid")
    return name
  }

  signature() {
    const size = this.byte()
    if (size !== 1) return this.text(size)
    return String.fromCharCode(this.buffer.readUInt8(this.take(2, 1)))
  }

  array<A>(alignment: number, read: () => A) {
    const size = this.uint()
    const end = this.align(alignment).at + size
    const items: Array<A> = []
    while (this.at < end) {
      this.align(alignment)
      items.push(read())
    }
    return items
  }

  /** Passes over the value whose type starts at `at` in `signature`, and says where the next type starts. */
  skip(signature: string, at = 0, depth = 0): number {
    const type = signature[at] ?? ""
    const size = fixedSizes[type]
    if (depth > deepest) throw new Malformed("a value is nested too deeply")
    if (size !== undefined) this.take(size, size)
    else if (type === "g") this.signature()
    else if (type === "s" || type === "o") this.take(this.uint() + 1, 1)
    else if (type === "v") this.skip(this.signature(), 0, depth + 1)
    else if (type === "a") {
      this.take(this.uint(), /[({xtd]/.test(signature[at + 1] ?? "") ? 8 : 1)
      return endOfType(signature, at)
    } else if (type === "(") {
      this.align(8)
      let next = at + 1
      while (signature[next] !== ")") next = this.skip(signature, next, depth + 1)
      return next + 1
    } else throw new Malformed("a signature is not valid")
    return at + 1
  }
}

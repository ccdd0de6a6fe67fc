import { type Arguments, type Decoder, method } from "./Message.js"
import { Malformed } from "./Wire.js"

export const nothing: Decoder<void> = { signature: "", read: () => {} }
export const boolean: Decoder<boolean> = { signature: "b", read: (body) => body.uint() !== 0 }
export const int: Decoder<number> = { signature: "i", read: (body) => body.int() }
export const uint: Decoder<number> = { signature: "u", read: (body) => body.uint() }
export const double: Decoder<number> = { signature: "d", read: (body) => body.double() }
export const string: Decoder<string> = { signature: "s", read: (body) => body.string() }

export const array = <A>({ signature, read }: Decoder<A>): Decoder<Array<A>> => ({
  signature: `a${signature}`,
  read: (body) => body.array(/^[({d]/.test(signature) ? 8 : 4, () => read(body)),
})

export const dictionary: Decoder<Map<string, string>> = {
  signature: "a{ss}",
  read: (body) => new Map(body.array(8, () => [body.string(), body.string()] as const)),
}

const variant = <A>({ signature, read }: Decoder<A>): Decoder<A> => ({
  signature: "v",
  read: (body) => {
    if (body.signature() !== signature) throw new Malformed(`a property is not of type "${signature}"`)
    return read(body)
  },
})

export const strings = (...values: Array<string>): Arguments => ({
  signature: "s".repeat(values.length),
  write: (body) => values.map((value) => body.string(value)),
})

export const ints = (signature: string, ...values: Array<number>): Arguments => ({
  signature,
  write: (body) => values.map((value) => body.int(value)),
})

export const property = <A>(iface: string, name: string, type: Decoder<A>) =>
  method("org.freedesktop.DBus.Properties", "Get", variant(type), strings(iface, name))

/** Describes an object and lists those below it, in XML. */
export const introspect = method("org.freedesktop.DBus.Introspectable", "Introspect", string)

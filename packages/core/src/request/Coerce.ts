import * as Predicate from "effect/Predicate"
import * as AST from "effect/SchemaAST"

/** The type under any refinements and optionality. */
export const baseOf = (ast: AST.AST): AST.AST => {
  if (AST.isRefinement(ast)) return baseOf(ast.from)
  const [first] = AST.isUnion(ast) ? ast.types : []
  return first === undefined ? ast : baseOf(first)
}

export const fieldsOf = (ast: AST.AST): ReadonlyMap<string, AST.AST> => {
  const base = baseOf(ast)
  return new Map(AST.isTypeLiteral(base) ? base.propertySignatures.map(({ name, type }) => [String(name), type]) : [])
}

const keyword = (value: unknown) =>
  typeof value === "string" ? value.trim().toLowerCase().replace(/[\s-]/g, "_") : value

const parsed = (value: unknown) => {
  try {
    return typeof value === "string" ? (JSON.parse(value) as unknown) : value
  } catch {
    return value
  }
}

/** Whether an empty string under this key is a real value. Everywhere else it means that the argument was not given. */
export const meansEmpty = (key: string, struct: Readonly<Record<string, unknown>>) => {
  const until = keyword(struct.until)
  // Some clients fill every field of an unused matcher with a blank, so an empty value counts only beside another
  // field.
  if (key === "value") return Object.values(struct).some((each) => each === true || (each && typeof each === "string"))
  if (key === "from") return until === "text_changes"
  return key === "text" && (until ? until === "text_equals" : keyword(struct.do) !== "click")
}

const isBlank = (value: unknown) =>
  value === undefined ||
  value === null ||
  value === "" ||
  (Predicate.isObject(value) && Object.keys(value).length === 0)

const tidyStruct = (ast: AST.AST, struct: Readonly<Record<string, unknown>>) => {
  const fields = fieldsOf(ast)
  const entries = Object.entries(struct).flatMap(([key, raw]) => {
    const field = fields.get(key)
    const value = field === undefined ? raw : tidy(field, raw)
    const isMeant = value === "" ? meansEmpty(key, struct) : !isBlank(value) && !(key === "any" && value === false)
    return isMeant ? [[key, value] as const] : []
  })
  return Object.fromEntries(entries)
}

/**
 * Coerces input to the types that a schema wants, and drops blanks. Anything unclear is left for decoding to refuse.
 */
export const tidy = (ast: AST.AST, value: unknown): unknown => {
  const base = baseOf(ast)
  const word = typeof value === "string" ? value.trim().toLowerCase() : undefined
  switch (base._tag) {
    case "StringKeyword":
      return typeof value === "number" || typeof value === "boolean" ? String(value) : value
    case "NumberKeyword":
      return word !== undefined && /^(-?\d+(\.\d+)?|0x[\da-f]+)$/.test(word) ? Number(word) : value
    case "BooleanKeyword":
      return word === "true" || word === "false" ? word === "true" : value
    case "Literal":
      return typeof base.literal === "number" ? tidy(AST.numberKeyword, value) : keyword(value)
    case "TupleType": {
      const [items, item] = [parsed(value), base.rest[0]?.type]
      return Array.isArray(items) && item !== undefined ? items.map((each) => tidy(item, each)) : items
    }
    case "TypeLiteral": {
      const struct = parsed(value)
      // The keys of a dictionary are the user's own, and a blank is a value there.
      return Predicate.isRecord(struct) && base.indexSignatures.length === 0 ? tidyStruct(base, struct) : struct
    }
    default:
      return value
  }
}

import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"

/** One thing that a Standard Schema finds wrong with a value. */
export interface Issue {
  readonly message: string
  readonly path?: ReadonlyArray<PropertyKey | { readonly key: PropertyKey }> | undefined
}

/** What a Standard Schema says of a value. */
export type Validated<A> =
  { readonly value: A; readonly issues?: undefined } | { readonly issues: ReadonlyArray<Issue> }

/** A schema of any library that follows https://standardschema.dev, such as Zod, Valibot, ArkType or Effect 4. */
export interface StandardSchema<A> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Validated<A> | Promise<Validated<A>>
    readonly types?: { readonly output: A } | undefined
  }
}

export const isStandardSchema = (schema: unknown): schema is StandardSchema<unknown> =>
  Predicate.hasProperty(schema, "~standard")

/** The first thing that is wrong with a value, and where in it. */
export const explain = ([issue]: ReadonlyArray<Issue>) => {
  const path = issue?.path?.map((step) => String(typeof step === "object" ? step.key : step)).join(".")
  return [path, issue?.message].filter(Boolean).join(": ")
}

/** What the schema makes of a value, or why it refuses it. */
export const validate = <A>(schema: StandardSchema<A>, value: unknown): Effect.Effect<Either.Either<A, string>> =>
  Effect.suspend(() => {
    const result = schema["~standard"].validate(value)
    return Predicate.isPromiseLike(result) ? Effect.promise(() => result) : Effect.succeed(result)
  }).pipe(Effect.map((result) => (result.issues ? Either.left(explain(result.issues)) : Either.right(result.value))))

/** A workflow that has been checked, and can be run. */
import type * as Either from "effect/Either"
import type { DesktopError } from "../port/index.js"
import type { ActionRequest } from "../request/ActionRequest.js"
import type { WaitRequest } from "../request/WaitRequest.js"
import type * as Template from "./Template.js"

export type Checked<A> = Either.Either<A, DesktopError>

/** A request that may depend on earlier steps. */
export interface Linked<Request> {
  readonly name: string | undefined
  /** The step that supplies its app and window. Until that has run, `request` holds a stand-in app. */
  readonly in: string | undefined
  readonly request: Request
  /** The steps whose text it takes. Until they have run, `request` holds the references as they were written. */
  readonly takesFrom: ReadonlyArray<string>
  /** Gives the request again, with that text filled in. */
  readonly complete?: ((found: Template.Lookup<Template.OfStep>) => Checked<Request>) | undefined
}

export interface Branch extends Linked<WaitRequest> {
  readonly name: string
  readonly fail: boolean
}

/** What every kind of step has. */
export interface Placed {
  /** Counted from 1, among the workflow's steps or its repeat's. */
  readonly number: number
  /** What people are shown: "3", or within a repeat "3.1" and "3.until". */
  readonly label: string
  /** Its line, if it came from a file. */
  readonly line: number | undefined
  readonly if: string | undefined
  readonly isOptional: boolean
}

export interface Group {
  readonly kind: "any" | "all"
  readonly name: string | undefined
  readonly timeoutMs: number | undefined
  readonly branches: ReadonlyArray<Branch>
}

export type Wait = ({ readonly kind: "until" } & Linked<WaitRequest>) | Group

export type Action = { readonly kind: "do" } & Linked<ActionRequest>

export interface Repeat {
  readonly kind: "repeat"
  readonly name: string | undefined
  /** A wait in `until` is the last of these, and is optional. */
  readonly steps: ReadonlyArray<Step>
  /** The step, or the name of the step or branch, that ends the repeat by holding. */
  readonly until: Step | string | undefined
  readonly max: number
}

export type Step = Placed & (Wait | Action | Repeat)

export interface Plan {
  readonly timeoutMs: number
  /** The cap on timeouts that it was checked against, and runs under. */
  readonly capMs: number
  readonly steps: ReadonlyArray<Step>
}

/** A step's condition or verb, or else `any`, `all` or `repeat`. */
export const titleOf = (step: Step) => {
  if (step.kind === "until") return step.request.until
  return step.kind === "do" ? step.request.do : step.kind
}

/** Each request that a step makes itself. */
export const linksOf = (step: Step): ReadonlyArray<Linked<WaitRequest | ActionRequest>> => {
  if (step.kind === "repeat") return []
  return step.kind === "until" || step.kind === "do" ? [step] : step.branches
}

/** The names of these steps and of their branches. */
export const namesIn = (steps: ReadonlyArray<Step>) =>
  steps.flatMap((step) => [step, ...linksOf(step)]).flatMap(({ name }) => name ?? [])

/** The steps, and those inside them, in the order in which they are written. */
export const flatten = (steps: ReadonlyArray<Step>): ReadonlyArray<Step> =>
  steps.flatMap((step) => (step.kind === "repeat" ? [step, ...step.steps] : [step]))

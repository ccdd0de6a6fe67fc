import * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import type { Actions, Desktop, DesktopError } from "../port/index.js"
import * as Decode from "../request/Decode.js"
import type * as Results from "../request/Results.js"

export interface CallOptions {
  /** Arms desktop_wait: this runs after the wait has noted how things are, and before its clock starts. */
  readonly after?: Effect.Effect<unknown, DesktopError> | undefined
  /** With `false`, desktop_workflow refuses `do` steps. */
  readonly allowActions?: boolean | undefined
  /** Lets `open` take a command line. A program or a file may give one, and an MCP client never. */
  readonly allowCommands?: boolean | undefined
}

export type Call<A> = Effect.Effect<Results.Answer<A>, DesktopError, Desktop | Actions>

/** A tool as an adapter sees it. `call` takes raw arguments, and decodes and checks them itself. */
export interface Tool<Request, A> {
  readonly input: Schema.Schema<Request>
  readonly call: (args: unknown, options?: CallOptions) => Call<A>
}

export const tool = <Request, A>(
  input: Schema.Schema<Request>,
  run: (request: Request) => Call<A>,
): Tool<Request, A> => ({
  input,
  call: (args) =>
    Effect.flatMap(
      Effect.suspend(() => Decode.request(input, args)),
      run,
    ),
})

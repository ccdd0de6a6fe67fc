/** Watches that take a raw, undecoded request, for the CLI. */
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Arguments from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import * as WaitRequest from "../request/WaitRequest.js"
import { compile } from "../run/Compile.js"
import { hasNews } from "./Changes.js"
import * as Looks from "./Looks.js"
import * as Values from "./Values.js"

export const watchChanges = (args: unknown) =>
  Stream.unwrap(
    Effect.map(Decode.request(Arguments.Target, args), (target) => Looks.follow(hasNews(target), Values.whenHolding)),
  )

/** Each new match of a wait's request. */
export const watchMatches = (args: unknown) =>
  Stream.unwrap(
    Effect.flatMap(WaitRequest.decode(args, Number.POSITIVE_INFINITY), (request) =>
      request.until !== "settled" && "settle_ms" in request
        ? Decode.invalid("A watch does not settle after a match. Use `stable_ms` in place of `settle_ms`")
        : Effect.succeed(Looks.follow(compile(request), Values.whenNew())),
    ),
  )

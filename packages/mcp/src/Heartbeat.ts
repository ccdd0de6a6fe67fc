import type { ServerContext } from "@modelcontextprotocol/server"
import { Progress } from "deskwait/tools"
import * as Effect from "effect/Effect"

const everyMs = 1_000

/** Tells a client that asked for progress, once a second, how long the call has run and what it last saw. */
export const reporting =
  ({ mcpReq }: ServerContext) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    Effect.suspend(() => {
      const progressToken = mcpReq._meta?.progressToken
      if (progressToken === undefined) return self

      const startedAt = performance.now()
      const elapsed = () => Math.round(performance.now() - startedAt)
      let awaited = "Connecting to the desktop"
      let seen: string | undefined
      let deadline: number | undefined

      const beat = Effect.tryPromise(() => {
        const progress = elapsed()
        const total = deadline === undefined ? undefined : Math.max(deadline, progress)
        const message = seen === undefined ? awaited : `${awaited}: ${seen}`
        return mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, total, message } })
      })
      const listened = Effect.provideService(self, Progress, (event) => {
        seen = event._tag === "Looked" ? event.summary : undefined
        if (event._tag !== "Waiting") return
        awaited = `Waiting until ${event.description}`
        deadline = elapsed() + Math.round(event.timeoutMs)
      })
      return Effect.raceFirst(listened, Effect.forever(Effect.delay(Effect.ignore(beat), everyMs)))
    })

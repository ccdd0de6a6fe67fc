import { Console } from "node:console"
import type { Readable, Writable } from "node:stream"
import { McpServer, type ServerContext } from "@modelcontextprotocol/server"
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio"
import { Actions, Budget, type Desktop, DesktopError } from "deskwait"
import type * as Results from "deskwait/tools"
import { Tools } from "deskwait/tools"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import manifest from "../../../package.json" with { type: "json" }
import * as Catalog from "./Catalog.js"
import * as Heartbeat from "./Heartbeat.js"
import * as Pages from "./Pages.js"
import * as Reply from "./Reply.js"
import * as ToolSchema from "./ToolSchema.js"

/** For `serve` and `layer`. */
export interface Options<AllowActions extends boolean = boolean> {
  /** Offers `desktop_click`, `desktop_type`, `desktop_act` and `do` steps. Only then is the Actions service needed. */
  readonly allowActions?: AllowActions | undefined
  /** Fits results and pictures to what agents' clients pass on, and offers `desktop_more` for what was cut. */
  readonly compact?: boolean | undefined
  /** Replaces the 45 s cap on timeouts. Many clients give up on a call after 60 s. */
  readonly maxTimeout?: Duration.DurationInput | undefined
  /** The process's own by default. */
  readonly stdin?: Readable | undefined
  readonly stdout?: Writable | undefined
}

/** The services that the server needs. */
export type Needs<AllowActions> = Desktop | (AllowActions extends true ? Actions : never)

const mostWaits = 256

const busy = new DesktopError({
  reason: "busy",
  message: `${mostWaits} waits are already running. Let one end, or cancel one, and try again.`,
})

/** Waits past the limit are refused and not queued, because a queued wait would outlast its timeout. */
const limiter = () => {
  let running = 0
  return <A, R>(self: Effect.Effect<A, DesktopError, R>) =>
    Effect.acquireUseRelease(
      Effect.suspend(() => (running < mostWaits ? Effect.succeed(running++) : busy)),
      () => self,
      () => Effect.sync(() => running--),
    )
}

const refuse = () => new DesktopError({ reason: "invalid_request", message: "This server does not allow actions." })

/** A server without actions does not hold the real service at all. */
const noActions = Layer.succeed(Actions, { perform: refuse })

/** Stdout carries the protocol. Effect's loggers all print through its Console, so this moves whichever is in use. */
const logToStderr = <A, E, R>(self: Effect.Effect<A, E, R>) =>
  Effect.consoleWith((own) => Effect.withConsole(self, { ...own, unsafe: new Console(process.stderr) }))

const listen = ({ allowActions = false, compact = false, maxTimeout, stdin, stdout }: Options) =>
  Effect.gen(function* () {
    const run = yield* FiberSet.makeRuntimePromise<Desktop | Actions>()
    const limited = limiter()
    const pages = Pages.make()
    const capMs = maxTimeout === undefined ? undefined : Duration.toMillis(maxTimeout)

    const answering = (entry: Catalog.Entry, call: (args: unknown) => Results.Call<object>) => {
      const reply = (answer: Results.Answer<object>) =>
        compact ? Effect.promise(() => Reply.compact(answer, pages, entry)) : Effect.succeed(Reply.ofAnswer(answer))
      return (args: unknown, context: ServerContext) => {
        const replied = Effect.matchEffect(
          Heartbeat.reporting(context)(entry.waits ? limited(call(args)) : call(args)),
          {
            onSuccess: reply,
            onFailure: (error) => Effect.succeed(Reply.ofError(error)),
          },
        )
        return run(Effect.raceFirst(replied, cancelled(context.mcpReq.signal)))
      }
    }

    const makeServer = () => {
      const capabilities = { tools: { listChanged: false } }
      const server = new McpServer(
        { name: "deskwait", version: manifest.version },
        { capabilities, instructions: compact ? Catalog.compactInstructions : Catalog.instructions },
      )
      for (const [name, entry] of Catalog.catalog(allowActions)) {
        const { annotations, description, pictures, title } = entry
        const schemas = ToolSchema.of(name, { allowActions, capMs, isStructured: !(compact && pictures) })
        const call = answering(entry, (args) => Tools[name].call(args, { allowActions }))
        server.registerTool(name, { title, description, annotations, ...schemas }, call)
      }
      if (compact) {
        const readOn = answering(Catalog.more, (args) => Effect.map(pages.rest(args), (result) => ({ result })))
        server.registerTool("desktop_more", { ...Catalog.more, ...ToolSchema.ofMore }, readOn)
      }
      return server
    }

    yield* Effect.async<void>((resume) => {
      // The SDK adds listeners for each message that a slow client has yet to take, and Node would warn of a leak.
      const output = (stdout ?? process.stdout).setMaxListeners(0)
      const transport = new StdioServerTransport(stdin, output)
      const connection = serveStdio(makeServer, { transport })
      // `onclose` is the only sign that the client has gone. The SDK has just set its own handler, so that one is
      // called too.
      const { onclose } = transport
      transport.onclose = () => {
        onclose?.()
        resume(Effect.void)
      }
      return Effect.promise(() => connection.close())
    })
  })

const cancelled = (signal: AbortSignal) =>
  Effect.async<never>((resume) => {
    if (signal.aborted) resume(Effect.interrupt)
    else signal.addEventListener("abort", () => resume(Effect.interrupt), { once: true })
  })

/**
 * Serves the tools over stdio until the client closes it. Calls that are still running are then interrupted. What the
 * server logs goes to stderr, whichever of Effect's loggers is in use.
 *
 * @example
 * ```ts
 * import * as Mcp from "deskwait/mcp"
 * import * as Native from "deskwait/native"
 * import { Effect } from "effect"
 *
 * await Effect.runPromise(Mcp.serve({ allowActions: true }).pipe(Effect.provide(Native.layer)))
 * ```
 */
export const serve = <AllowActions extends boolean = false>(
  options: Options<AllowActions> = {},
): Effect.Effect<void, never, Needs<AllowActions>> => {
  const { allowActions, maxTimeout } = options
  const settings = Layer.mergeAll(
    allowActions ? Layer.empty : noActions,
    maxTimeout === undefined ? Layer.empty : Budget.maxTimeout(maxTimeout),
  )
  return Effect.provide(logToStderr(Effect.scoped(listen(options))), settings) as Effect.Effect<
    void,
    never,
    Needs<AllowActions>
  >
}

/**
 * Serves in the background for as long as the layer lives.
 *
 * @example
 * ```ts
 * import * as Mcp from "deskwait/mcp"
 * import * as Native from "deskwait/native"
 * import { Layer } from "effect"
 *
 * const desktopWithServer = Layer.provideMerge(Mcp.layer({ maxTimeout: "2 minutes" }), Native.layer)
 * ```
 */
export const layer = <AllowActions extends boolean = false>(
  options?: Options<AllowActions>,
): Layer.Layer<never, never, Needs<AllowActions>> =>
  Layer.scopedDiscard(Effect.forkScoped(Effect.interruptible(serve(options))))

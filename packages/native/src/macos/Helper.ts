/**
 * Manages the helper process. It is started when first needed, and started again after a crash, a hang or a denial of
 * permission.
 */
import type { CommandExecutor } from "@effect/platform/CommandExecutor"
import type { FileSystem } from "@effect/platform/FileSystem"
import { DesktopError, type ElementRef, type Hint, type Topic } from "deskwait/port"
import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as Stream from "effect/Stream"
import * as Build from "./Build.js"
import * as Connection from "./Connection.js"
import * as Protocol from "./Protocol.js"
import { Fault } from "./Protocol.js"

/**
 * macOS usually gives the permission to the app that started deskwait. Some MCP clients, such as Claude Desktop, disown
 * what they start, and the permission then belongs to the Node binary.
 */
export const whoIsAllowed = `the terminal or app that starts deskwait, or if that is not enough ${process.execPath},`
export const permissionAdvice = `Turn on ${whoIsAllowed} in System Settings > Privacy & Security > Accessibility, then restart it. \`deskwait doctor --grant\` has macOS ask for that.`
export const sessionAdvice = "Run deskwait as the user who is logged in at the screen, and not over SSH or as a daemon."

const denied = () =>
  new DesktopError({ reason: "permission_denied", message: `macOS denies Accessibility access. ${permissionAdvice}` })
const sessionless = () =>
  new DesktopError({ reason: "desktop_unavailable", message: `There is no desktop session. ${sessionAdvice}` })

/** A process that has just started can be denied Accessibility for a moment, so a denied request is tried again. */
const whileDenied = Schedule.intersect(Schedule.spaced("250 millis"), Schedule.recurs(6))
/** An app is not called unresponsive for missing a deadline that was shorter than this. */
const patienceMs = 500

export const millis = Effect.map(Clock.currentTimeNanos, (nanos) => Number(nanos / 1_000n) / 1_000)

/** Starts a deadline for several requests in a row. The resulting effect gives how much of `withinMs` is left. */
export const countdown = (withinMs: number) =>
  Effect.map(millis, (start) => Effect.map(millis, (now) => Math.max(0, start + withinMs - now)))

const is = (reason: Fault["reason"]) => (error: Fault | DesktopError) => error.reason === reason

export const make = (options: Build.Options) =>
  Effect.gen(function* () {
    const scope = yield* Effect.scope
    const platform = yield* Effect.context<CommandExecutor | FileSystem>()
    /** Apps whose last request went unanswered. */
    const silent = new Set<number | undefined>()
    let starting: Deferred.Deferred<Connection.Connection, DesktopError> | undefined
    let latest: Connection.Connection | undefined

    const run = (started: NonNullable<typeof starting>) =>
      Effect.gen(function* () {
        const connection = yield* Effect.flatMap(Build.helper(options), Connection.open)
        latest = connection
        starting = undefined
        yield* Deferred.succeed(started, connection)
        yield* connection.closed
      }).pipe(
        Effect.scoped,
        Effect.onError((cause) => {
          if (starting === started) starting = undefined
          return Deferred.failCause(started, cause)
        }),
        Effect.ignore,
        Effect.provide(platform),
      )

    // The helper is started in the layer's scope, so a caller who gives up does not cancel a compilation.
    const connected = Effect.uninterruptibleMask((restore) =>
      Effect.fiberIdWith((id): Effect.Effect<Connection.Connection, DesktopError> => {
        if (latest?.isOpen()) return Effect.succeed(latest)
        if (starting !== undefined) return restore(starting)
        starting = Deferred.unsafeMake(id)
        return Effect.zipRight(Effect.forkIn(Effect.interruptible(run(starting)), scope), restore(starting))
      }),
    )

    /**
     * Sends a request, and ends within `withinMs`. If the helper ends before it replies, the request is repeated on the
     * schedule `again`.
     */
    const send = <A>(request: Protocol.Request<A>, withinMs: number, again: Schedule.Schedule<unknown, unknown>) =>
      Effect.gen(function* () {
        const left = yield* countdown(withinMs)
        let denier: Connection.Connection | undefined
        const attempt = Effect.gen(function* () {
          const connection = yield* connected
          // The helper stops a little early, so that what it has read so far can still arrive.
          const share = (yield* left) * 0.9
          return yield* Effect.tapError(connection.ask(request, share), (fault) =>
            Effect.sync(() => {
              denier = is("denied")(fault) ? connection : undefined
            }),
          )
        }).pipe(Effect.retry({ while: is("lost"), schedule: again }))
        return yield* attempt.pipe(
          Effect.retry({ while: is("denied"), schedule: whileDenied }),
          // A denial can last for the life of a process, so the last attempt is made with a new helper.
          Effect.catchIf(is("denied"), () => Effect.zipRight(denier?.close ?? Effect.void, attempt)),
          Effect.timeoutFail({
            duration: withinMs,
            onTimeout: () => new Fault({ reason: denier ? "denied" : "late" }),
          }),
          Effect.catchIf(is("denied"), denied),
          Effect.catchIf(is("sessionless"), sessionless),
        )
      })

    /**
     * Decides whether a timeout means that the app is unresponsive. It does if the app was given at least `patienceMs`
     * and no reply came, or if the app's previous request went unanswered too.
     */
    const blame = (pid: number | undefined, withinMs: number, fault: Fault) => {
      const isOut = fault.reason === "late" || fault.reason === "deadline"
      if (pid === undefined) return fault
      if (fault.reason === "unresponsive" || (fault.reason === "late" && withinMs >= patienceMs)) silent.add(pid)
      else if (!isOut) silent.delete(pid)
      return isOut && silent.has(pid) ? new Fault({ reason: "unresponsive" }) : fault
    }

    return {
      ready: Effect.asVoid(connected),

      /** Sends a request that changes nothing, so it is safe to repeat if the helper ends before it replies. */
      read: <A>(request: Protocol.Request<A>, withinMs: number): Effect.Effect<A, Fault | DesktopError> =>
        send(request, withinMs, Schedule.once).pipe(
          Effect.tap(() => silent.delete(request.body.pid)),
          Effect.catchTag("Fault", (fault) => blame(request.body.pid, withinMs, fault)),
        ),

      /** Sends input. It is not repeated if the helper ends, because it may already have been delivered. */
      act: <A>(request: Protocol.Request<A>, withinMs: number): Effect.Effect<A, Fault | DesktopError> =>
        send(request, withinMs, Schedule.stop),

      changes: (topic: Topic): Stream.Stream<Hint> =>
        Stream.unwrap(Effect.map(connected, ({ hints }) => hints(topic))).pipe(
          Stream.catchAll(() => Stream.empty),
          Stream.repeat(Schedule.spaced("500 millis")),
          Stream.as({}),
        ),

      /**
       * Keeps these refs valid until the scope closes. A ref starts with its app's pid, and is known only to the run of
       * the helper that issued it, so the release goes to the same run.
       */
      retain: (all: ReadonlyArray<ElementRef>) =>
        Effect.suspend(() => {
          const connection = latest
          const byApp = Object.entries(Arr.groupBy(all, (ref) => String(Number.parseInt(ref, 10))))
          const tell = (request: typeof Protocol.retain) =>
            Effect.forEach(byApp, ([pid, refs]) => connection?.tell(request({ pid: Number(pid), refs })) ?? Effect.void)
          return Effect.asVoid(Effect.acquireRelease(tell(Protocol.retain), () => tell(Protocol.release)))
        }),
    }
  })

export type Helper = Effect.Effect.Success<ReturnType<typeof make>>

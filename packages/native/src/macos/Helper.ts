/** The helper across its runs: started when it is needed, and again after a crash, a hang or a denial. */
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

/** Some MCP clients, such as Claude Desktop, disown what they start, and the permission is then Node's own. */
export const whoIsAllowed = `the terminal or app that starts deskwait, or if that is not enough ${process.execPath},`
export const permissionAdvice = `Turn on ${whoIsAllowed} in System Settings > Privacy & Security > Accessibility, then restart it. \`deskwait doctor --grant\` has macOS ask for that.`
export const sessionAdvice = "Run deskwait as the user who is logged in at the screen, and not over SSH or as a daemon."

const denied = () =>
  new DesktopError({ reason: "permission_denied", message: `macOS denies Accessibility access. ${permissionAdvice}` })
const sessionless = () =>
  new DesktopError({ reason: "desktop_unavailable", message: `There is no desktop session. ${sessionAdvice}` })

/** A new process can be denied for a moment. */
const whileDenied = Schedule.intersect(Schedule.spaced("250 millis"), Schedule.recurs(6))
/** Less than this is too short a time to blame an app for. */
const patienceMs = 500

export const millis = Effect.map(Clock.currentTimeNanos, (nanos) => Number(nanos / 1_000n) / 1_000)

/** A clock for several requests in a row: it gives how much of `withinMs` is left. */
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

    // The start belongs to the layer, so a caller who gives up does not cancel a compilation.
    const connected = Effect.uninterruptibleMask((restore) =>
      Effect.fiberIdWith((id): Effect.Effect<Connection.Connection, DesktopError> => {
        if (latest?.isOpen()) return Effect.succeed(latest)
        if (starting !== undefined) return restore(starting)
        starting = Deferred.unsafeMake(id)
        return Effect.zipRight(Effect.forkIn(Effect.interruptible(run(starting)), scope), restore(starting))
      }),
    )

    /** Ends by `withinMs`. `again` says how often to repeat a request that the helper ended under. */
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
          // A denial can stick to a process.
          Effect.catchIf(is("denied"), () => Effect.zipRight(denier?.close ?? Effect.void, attempt)),
          Effect.timeoutFail({
            duration: withinMs,
            onTimeout: () => new Fault({ reason: denier ? "denied" : "late" }),
          }),
          Effect.catchIf(is("denied"), denied),
          Effect.catchIf(is("sessionless"), sessionless),
        )
      })

    /** Running out of time is the app's doing if it had long enough, or was silent already. */
    const blame = (pid: number | undefined, withinMs: number, fault: Fault) => {
      const isOut = fault.reason === "late" || fault.reason === "deadline"
      if (pid === undefined) return fault
      if (fault.reason === "unresponsive" || (fault.reason === "late" && withinMs >= patienceMs)) silent.add(pid)
      else if (!isOut) silent.delete(pid)
      return isOut && silent.has(pid) ? new Fault({ reason: "unresponsive" }) : fault
    }

    return {
      ready: Effect.asVoid(connected),

      /** A request that changes nothing, and so is made again if the helper ends under it. */
      read: <A>(request: Protocol.Request<A>, withinMs: number): Effect.Effect<A, Fault | DesktopError> =>
        send(request, withinMs, Schedule.once).pipe(
          Effect.tap(() => silent.delete(request.body.pid)),
          Effect.catchTag("Fault", (fault) => blame(request.body.pid, withinMs, fault)),
        ),

      act: <A>(request: Protocol.Request<A>, withinMs: number): Effect.Effect<A, Fault | DesktopError> =>
        send(request, withinMs, Schedule.stop),

      changes: (topic: Topic): Stream.Stream<Hint> =>
        Stream.unwrap(Effect.map(connected, ({ hints }) => hints(topic))).pipe(
          Stream.catchAll(() => Stream.empty),
          Stream.repeat(Schedule.spaced("500 millis")),
          Stream.as({}),
        ),

      /** A ref starts with its app's pid, and dies with the run that issued it. */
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

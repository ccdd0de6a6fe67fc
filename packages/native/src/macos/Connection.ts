/** One run of the helper process: its requests, its hints, and a watchdog that ends the run if it hangs. */
import * as Command from "@effect/platform/Command"
import { DesktopError, type Topic } from "deskwait/port"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Queue from "effect/Queue"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import * as Program from "./Program.js"
import * as Protocol from "./Protocol.js"
import { Fault } from "./Protocol.js"

/** Logs only the kind of error, since one from decoding a reply quotes the reply, which can hold a field's value. */
const ignoring = (doing: string) => (self: Effect.Effect<unknown, { readonly _tag: string }>) =>
  Effect.catchAll(self, ({ _tag }) => Effect.logDebug(`Ignored an error while ${doing}: ${_tag}`))

/** A request with its raw reply. If the caller gave up before the reply came, neither `ok` nor `fault` is set. */
export interface Exchange {
  readonly request: Protocol.Request<unknown>["body"] & { readonly pids?: ReadonlyArray<number> }
  ok?: object | undefined
  fault?: Pick<Fault, "code" | "reason"> | undefined
}

/** Where exchanges are kept while a recording is made. */
export class Tape extends Context.Reference<Tape>()("deskwait/macos/Tape", {
  defaultValue: (): Array<Exchange> | undefined => undefined,
}) {}

/**
 * Records a request, if a recording is being made. Input is recorded when it is sent, and a read when it is answered,
 * so a read that shows the result of some input always comes after that input.
 */
const taped = (request: Exchange["request"]) => (self: Effect.Effect<object, Fault>) =>
  Effect.flatMap(Tape, (tape) => {
    if (tape === undefined) return self
    const exchange: Exchange = { request }
    const isInput = Protocol.inputs.includes(request.op)
    if (isInput) tape.push(exchange)
    const note = (reply: Partial<Exchange>) =>
      Effect.sync(() => {
        Object.assign(exchange, reply)
        if (!isInput) tape.push(exchange)
      })
    return Effect.tapBoth(self, {
      onSuccess: (ok) => note({ ok }),
      onFailure: ({ code, reason }) => note({ fault: { code, reason } }),
    })
  })

export interface Connection {
  /**
   * Sends a request and awaits its reply. The helper stops working on the request after `withinMs`, or when this effect
   * is interrupted. There is no timeout here, so the caller must add one.
   */
  readonly ask: <A>(request: Protocol.Request<A>, withinMs: number) => Effect.Effect<A, Fault>
  /** Sends a request whose reply does not matter. */
  readonly tell: (request: Protocol.Request<object>) => Effect.Effect<void>
  /**
   * The hints about a topic. The stream emits once as soon as the subscription is live, and ends when the helper does.
   */
  readonly hints: (topic: Topic) => Stream.Stream<void>
  readonly isOpen: () => boolean
  readonly close: Effect.Effect<void>
  readonly closed: Effect.Effect<void>
}

const greetingTimeout = "20 seconds"
const pulseInterval = "1 second"
const pulseTimeout = "3 seconds"
/** No Accessibility call is given more than 2 s, so one that lasts this long has ignored its timeout. */
const stuckCallMs = 5_000

const keyOf = ({ kind, pid }: { readonly kind: string; readonly pid?: number | undefined }) => `${kind} ${pid}`

const unavailable = (path: string, problem: string) =>
  new DesktopError({
    reason: "desktop_unavailable",
    message: `The macOS helper (${path}) ${problem}. Run \`deskwait doctor\`.`,
  })

/** Starts the helper, which runs until the scope closes. */
export const open = (path: string) =>
  Effect.gen(function* () {
    const child = yield* Effect.mapError(Program.start(Command.make(path)), (error) =>
      unavailable(path, `could not be started: ${error.message}`),
    )
    const outbox = yield* Queue.unbounded<Uint8Array>()
    const greeting = yield* Deferred.make<number>()
    const ended = yield* Deferred.make<void>()
    const isOwed = yield* Effect.makeLatch()
    /**
     * The requests that have no reply yet, by id. A cancelled request stays here until its reply comes, so that the
     * watchdog keeps checking a helper that is still busy with it.
     */
    const owed = new Map<number, (reply: Effect.Effect<object, Fault>) => void>()
    const listeners = new Map<string, Set<() => void>>()
    let lastId = 0
    let isOpen = true

    const post = (body: object, withinMs: number) => {
      if (isOpen) outbox.unsafeOffer(Protocol.encode(++lastId, body, withinMs))
      return lastId
    }

    const ask: Connection["ask"] = ({ body, reply }, withinMs) =>
      Effect.async<object, Fault>((resume) => {
        if (!isOpen) return resume(new Fault({ reason: "lost" }))
        const target = post(body, withinMs)
        owed.set(target, resume)
        isOwed.unsafeOpen()
        return Effect.sync(() => post(Protocol.cancel({ target }).body, 0))
      }).pipe(
        taped(body),
        Effect.flatMap(Schema.decodeUnknownEither(reply)),
        Effect.catchTag("ParseError", () => new Fault({ reason: "garbled" })),
      )

    const tell: Connection["tell"] = ({ body }) => Effect.sync(() => void post(body, 0))

    const receive = (message: typeof Protocol.Message.Type) => {
      if ("version" in message) return Deferred.unsafeDone(greeting, Exit.succeed(message.version))
      if ("hint" in message) {
        for (const listener of listeners.get(keyOf(message.hint)) ?? []) listener()
        return
      }
      const resume = owed.get(message.id)
      owed.delete(message.id)
      if (owed.size === 0) isOwed.unsafeClose()
      resume?.("ok" in message ? Effect.succeed(message.ok) : new Fault(message.fault))
    }

    const close = Effect.sync(() => {
      isOpen = false
      for (const resume of owed.values()) resume(new Fault({ reason: "lost" }))
      owed.clear()
      Deferred.unsafeDone(ended, Exit.void)
    })

    const hints: Connection["hints"] = (topic) =>
      Stream.asyncPush<void>(
        (emit) =>
          Effect.gen(function* () {
            const listener = () => void emit.single(undefined)
            const all = listeners.get(keyOf(topic)) ?? new Set()
            listeners.set(keyOf(topic), all.add(listener))
            yield* Effect.addFinalizer(() => {
              all.delete(listener)
              if (all.size > 0) return Effect.void
              listeners.delete(keyOf(topic))
              return tell(Protocol.unwatch({ topic }))
            })
            yield* ask(Protocol.watch({ topic }), 0).pipe(
              Effect.map(listener),
              Effect.andThen(ended),
              Effect.ensuring(Effect.sync(() => emit.end())),
              ignoring("listening for hints"),
              Effect.interruptible,
              Effect.forkScoped,
            )
          }),
        { bufferSize: 1, strategy: "sliding" },
      )

    // A line that can't be decoded ends the run, because it may have been a reply that a caller would wait for in vain.
    const reader = child.stdout.pipe(
      Stream.decodeText(),
      Stream.splitLines,
      Stream.runForEach((line) => Effect.map(Schema.decodeEither(Protocol.Message)(line), receive)),
    )
    const writer = Stream.run(Stream.fromQueue(outbox), child.stdin)
    // While any reply is owed, checks once a second that the helper still answers and that none of its calls is stuck.
    // If the check fails, the connection is closed.
    const watchdog = ask(Protocol.pulse, 0).pipe(
      Effect.timeout(pulseTimeout),
      Effect.filterOrFail(({ longestCallMs }) => longestCallMs < stuckCallMs),
      Effect.when(() => owed.size > 0),
      Effect.delay(pulseInterval),
      isOwed.whenOpen,
      Effect.forever,
    )
    yield* Effect.addFinalizer(() => close)
    const complaints = yield* Effect.forkScoped(Program.output(child.stderr))
    for (const pump of [reader, writer, watchdog]) {
      yield* Effect.forkScoped(Effect.ensuring(ignoring("talking to the helper")(pump), close))
    }

    const endedEarly = Deferred.await(ended).pipe(
      Effect.andThen(Effect.timeout(Fiber.join(complaints), "1 second")),
      Effect.orElseSucceed(() => ""),
      Effect.flatMap((said) => unavailable(path, `did not start${said && `: ${said}`}`)),
    )
    const version = yield* Effect.raceFirst(greeting, endedEarly).pipe(
      Effect.timeoutFail({ duration: greetingTimeout, onTimeout: () => unavailable(path, "does not answer") }),
    )
    if (version !== Protocol.version) {
      return yield* unavailable(path, `speaks version ${version}, not ${Protocol.version}, and must be built again`)
    }
    return { ask, tell, hints, isOpen: () => isOpen, close, closed: Deferred.await(ended) } satisfies Connection
  })

import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Stream from "effect/Stream"
import type { DesktopService, Topic } from "../port/index.js"
import * as Moment from "../wait/Moment.js"
import type { Signal } from "../wait/Probe.js"
import { perDesktop } from "./PerDesktop.js"

type Listener = (signal: Signal) => void

interface Subscription {
  readonly listeners: Set<Listener>
  latest?: Moment.Moment
  fiber?: Fiber.RuntimeFiber<void>
}

const subscriptionsOf = perDesktop(() => new Map<string, Subscription>())

export const keyOf = (topic: Topic) => (topic.kind === "desktop" ? topic.kind : `${topic.kind} ${topic.pid}`)

/**
 * Listens until the scope closes. All listeners of a topic share one subscription. They also get the same time for each
 * hint, so that the looks which follow can share a read.
 */
export const listen = (desktop: DesktopService, topic: Topic, listener: Listener) => {
  const subscriptions = subscriptionsOf(desktop)
  const key = keyOf(topic)
  const about = topic.kind === "elements" ? "trees" : "lists"

  const join = Effect.gen(function* () {
    const subscription: Subscription = subscriptions.get(key) ?? { listeners: new Set() }
    subscriptions.set(key, subscription)
    subscription.listeners.add(listener)
    // A new listener's first look may have begun before the latest hint, so that hint is repeated for it.
    if (subscription.latest !== undefined) listener({ at: subscription.latest, about })
    if (subscription.listeners.size > 1) return subscription

    const pump = Stream.runForEachChunk(desktop.changes(topic), (hints) =>
      Effect.map(Moment.now, (at) => {
        subscription.latest = at
        for (const hint of hints) for (const each of subscription.listeners) each({ ...hint, at, about })
      }),
    )
    subscription.fiber = yield* Effect.forkDaemon(Effect.interruptible(pump))
    return subscription
  })

  const leave = ({ fiber, listeners }: Subscription) => {
    listeners.delete(listener)
    if (listeners.size > 0 || fiber === undefined) return Effect.void
    subscriptions.delete(key)
    // Tearing a stream down takes milliseconds, so the result goes out first.
    return Effect.forkDaemon(Effect.delay(Fiber.interrupt(fiber), "1 millis"))
  }

  return Effect.acquireRelease(join, leave)
}

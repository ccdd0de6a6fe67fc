import * as Processes from "../apps/Processes.js"
import { Connection } from "../dbus/Connection.js"
import { Flag, type Message } from "../dbus/Message.js"
import * as Types from "../dbus/Types.js"
import { Deadline, silenceMs } from "../io/Deadline.js"
import * as Log from "../io/Log.js"
import type { Bus } from "./Bus.js"
import { nullPath, type Reference, Registry, reference, registry, rootPath } from "./Protocol.js"

/**
 * The events that show a change in a tree. Those for bounds and the caret are left out: they come often, and the only
 * condition that could use them is `settled`, which polls.
 */
export const ofElements = [
  "object:children-changed",
  "object:state-changed",
  "object:property-change",
  "object:text-changed",
  "object:selection-changed",
  "object:visible-data-changed",
  "object:row-inserted",
  "object:row-deleted",
  "object:model-changed",
  "document:load-complete",
  "window:",
]

export const ofWindows = ["window:", "object:children-changed", "object:property-change:accessible-name"]

const signals = (rule: string) => `type='signal',${rule}`
const names = signals("sender='org.freedesktop.DBus',member='NameOwnerChanged'")

export const Rules = {
  from: (name: string) =>
    ["Object", "Window", "Document"].map((kind) =>
      signals(`sender='${name}',interface='org.a11y.atspi.Event.${kind}'`),
    ),
  names,
  name: (name: string) => `${names},arg0='${name}'`,
  /** Matches the signal that is sent when an app joins the registry, or a frame joins an app. */
  roots: signals(`path='${rootPath}',member='ChildrenChanged'`),
  windows: signals("interface='org.a11y.atspi.Event.Window'"),
  titles: signals("member='PropertyChange',arg0='accessible-name'"),
  activity: signals("member='StateChanged',arg0='active'"),
}

/**
 * Whether registering for events would change the user's settings. From at-spi2 2.61 the launcher is itself on the bus,
 * to hear of registrations. At the first one it turns `toolkit-accessibility` on for good, and when the last one ends
 * it tells apps that accessibility is off. So nothing is registered there, and waits rely on their Schedule and on the
 * events that apps send anyway.
 */
export const wouldChangeSetting = async (bus: Bus, signal: AbortSignal) => {
  await bus.list(new Deadline(0, signal))
  return (await bus.pids()).some((pid) => Processes.find(pid)?.command === "at-spi-bus-laun")
}

/**
 * Opens a connection for events. The bus and the registry drop its rules and registrations when it closes, so nothing
 * can be left over.
 */
export const listen = async (bus: Bus, signal: AbortSignal, onSignal: (message: Message) => void) => {
  const connection = await Connection.toBus(bus.address, signal)
  bus.own.add(connection.name)
  connection.closed.then(() => bus.own.delete(connection.name))
  connection.onSignal = onSignal
  return {
    connection,
    match: (...rules: Array<string>) =>
      Promise.all(rules.map((rule) => connection.askBus("AddMatch", Types.nothing, rule))),
    /**
     * Apps send only the events that someone has registered for. A registry that hangs must not stop the other hints.
     */
    register: async (events: ReadonlyArray<string>) => {
      if (await wouldChangeSetting(bus, signal)) return undefined
      const calls = events.map((event) => connection.call(registry, Registry.path, Registry.register(event), Flag.none))
      return new Deadline(silenceMs, signal).race(
        Promise.all(calls.map((call) => call.catch(Log.ignoring("registering for events")))),
      )
    },
  }
}

/** The name that has left the bus, if that is what the signal says. */
export const departed = ({ body, member, signature }: Message) => {
  if (member !== "NameOwnerChanged" || signature !== "sss") return undefined
  const [name, , owner] = [body.string(), body.string(), body.string()]
  return owner === "" ? name : undefined
}

export interface Announcement {
  /** The child that was added, or else the object that the event is about. */
  readonly source: Reference
  /** What the event says that one attribute now is, if it says so. */
  readonly claim?: { readonly attribute: string; readonly value: string }
}

export const announcement = ({ body, member, path, sender, signature }: Message): Announcement => {
  const source = { owner: sender, path }
  try {
    if (!signature.startsWith("siiv")) return { source }
    const [detail, number, , kind] = [body.string(), body.int(), body.int(), body.signature()]
    if (member === "ChildrenChanged" && detail.startsWith("add") && kind === reference.signature) {
      const child = reference.read(body)
      if (child.owner && child.path !== nullPath) return { source: child }
    }
    if (member === "StateChanged") return { source, claim: { attribute: detail, value: `${number}` } }
    if (member === "PropertyChange" && kind === "s")
      return { source, claim: { attribute: detail, value: body.string() } }
    if (member === "TextChanged" && detail.startsWith("insert") && kind === "s") {
      return { source, claim: { attribute: `text at ${number}`, value: body.string() } }
    }
  } catch (error) {
    // Toolkits differ in what an event carries. An event is only a hint, so one that can't be parsed is no failure.
    Log.swallowed("reading an event", error)
  }
  return { source }
}

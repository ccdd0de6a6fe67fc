/** Chooses the keyboard and the pointer that a Wayland desktop offers, and the way to ask about its window. */
import { setTimeout as sleep } from "node:timers/promises"
import * as Processes from "../../../apps/Processes.js"
import { CallBatch } from "../../../atspi/CallBatch.js"
import { Accessible } from "../../../atspi/Protocol.js"
import * as Log from "../../../io/Log.js"
import * as Remote from "../../../portal/Remote.js"
import { isShell } from "../../../toolkits/Shell.js"
import { isWayland } from "../../../windows/WindowId.js"
import * as Clients from "../../../x11/Clients.js"
import type { Target } from "../Devices.js"
import * as Gnome from "../gnome/Gnome.js"
import { clickPace, type Obstacle, type Pointer, type Seat, type Spot } from "../Seat.js"
import { virtualPointers } from "../sway/VirtualPointer.js"
import * as Wtype from "../sway/Wtype.js"
import * as XSeat from "../x11/XSeat.js"
import * as Layouts from "./Layouts.js"
import { Lingering, plugInMs } from "./Lingering.js"
import * as Listed from "./Listed.js"
import * as PortalKeyboard from "./PortalKeyboard.js"
import type { RawPointer, Shown } from "./Shown.js"

const buttonCodes = { left: 0x110, right: 0x111, middle: 0x112 }
/** The time that input is given to cross the compositor, which does not say when it has. */
const crossingMs = 10
/** The time that an app which is off the accessibility bus is given to read its input. */
const blindPauseMs = 40

const noWay =
  "this compositor has no way for a program to send input or to move windows; GNOME, KDE and sway have one, and so does an app that runs under XWayland"

const remotes = new Lingering(Remote.connect)
const withPointer = new WeakSet<Remote.Remote>()

/** GNOME plugs a session's pointer in only at its first event, so that event must be one that can be lost. */
const plugInPointer = async (portal: Remote.Remote, { deadline }: Target) => {
  if (withPointer.has(portal)) return
  await portal.moveBy(0, 0)
  if (await deadline.pause(plugInMs)) withPointer.add(portal)
}

const once = <A>(make: () => Promise<A>) => {
  let made: Promise<A> | undefined
  return () => (made ??= make())
}

/** Adds the check of what lies under the pointer. */
const aimed = (raw: RawPointer, shown: Shown): Pointer => {
  const at =
    (work: () => Promise<unknown>) =>
    async (spot: Spot): Promise<Obstacle> => {
      const found = await shown.locate(spot)
      return typeof found === "string" ? found : void (await work())
    }
  return {
    move: async (spot) => {
      const found = await shown.locate(spot)
      return typeof found === "string" ? found : raw.move(found)
    },
    click: (spot, button, clicks) =>
      at(async () => {
        for (let click = 0; click < clicks; click++) {
          if (click > 0) await sleep(clickPace.betweenMs)
          await raw.button(buttonCodes[button], true)
          await sleep(clickPace.holdMs)
          await raw.button(buttonCodes[button], false)
        }
      })(spot),
    wheel: (spot, dx, dy) =>
      at(async () => {
        if (dy !== 0) await raw.wheel("vertical", dy)
        if (dx !== 0) await raw.wheel("horizontal", dx)
      })(spot),
  }
}

/** Whether XWayland passes XTEST's events to the compositor, which would prompt, and give them to any window. */
const forwardsXtest = async ({ deadline, session }: Target) => {
  const pid = (await session.x.use(deadline, Clients.list)).value?.pids.get(0)
  if (pid === undefined) return true
  return Processes.wasGiven(pid, "-enable-ei-portal") || Processes.variables(pid)("LIBEI_SOCKET") !== undefined
}

export const open = async (target: Target): Promise<Seat | string> => {
  const { deadline, session, window } = target
  const { problem, value: compositor } = (await (await session.wayland())?.compositor(deadline)) ?? {}
  if (problem !== undefined) return problem
  const shell = compositor
    ? undefined
    : (await session.bus.use(deadline, (bus) => bus.list(deadline))).value?.find(isShell)
  const isSway = compositor?.name === "sway"
  const usesXtest = !isWayland(window) && !(await forwardsXtest(target))
  const x = isWayland(window) ? undefined : await XSeat.open(target)

  const remote = once(() => remotes.take(session, deadline.signal))
  const gnome = shell && Gnome.of(shell, target, remote, x)
  const shown = compositor ? Listed.of(compositor, target) : gnome?.shown
  if (x && usesXtest) return shown ? { ...x, raise: () => shown.raise() } : x
  if (shown === undefined) {
    await x?.release()
    return noWay
  }

  const peer = once(() => shown.peer())
  const lacksFocus = () => shown.lacksFocus()
  let unread = 0
  const count = (events: number) => {
    unread += events
  }

  /**
   * Waits until the app has read its input. GTK handles one event in each turn of its loop, so it has read them all
   * once it has answered as many calls, one after another, as there were events.
   */
  const landed = async () => {
    await gnome?.flush()
    await deadline.pause(crossingMs)
    if (x) return x.landed()
    const [app, turns] = [await peer(), unread + 4]
    unread = 0
    if (app === undefined) return deadline.pause(blindPauseMs)
    return CallBatch.run(app, deadline, async (calls) => {
      for (let turn = 0; turn < turns && !calls.gap; turn++) await calls.ask(app.root, Accessible.role)
      return calls.gap === undefined || Processes.find(app.pid) === undefined
    })
  }

  const keyboard = async () => {
    if (isSway) return Wtype.keyboard(session.env, lacksFocus, count)
    const [portal, app] = await Promise.all([remote(), peer()])
    if (typeof portal === "string") return portal
    const takesCodePoints = /gtk|gail|vcl|chromium|gecko|clutter/i.test(app?.identity?.toolkit ?? "")
    const layouts = gnome?.layouts(portal) ?? Layouts.inCommon(session)
    return PortalKeyboard.make({ remote: portal, layouts, takesCodePoints, lacksFocus, count })
  }

  const rawPointer = async (): Promise<RawPointer | string> => {
    if (isSway) return virtualPointers.take(session, deadline.signal)
    const portal = await remote()
    if (typeof portal === "string") return portal
    await plugInPointer(portal, target)
    // The portal moves the pointer to a place only while the screen is being shared, so it is moved by a distance.
    const move: RawPointer["move"] = async (to) => {
      const { problem, value: from } = (await compositor?.pointer?.(deadline)) ?? {}
      if (from === undefined) return problem ?? "the compositor does not say where the pointer is"
      await portal.moveBy(to.x - from.x, to.y - from.y)
      return undefined
    }
    return {
      move: gnome?.mover(portal) ?? move,
      button: (code, isDown) => portal.button(code, isDown),
      wheel: (axis, notches) => portal.wheel(axis, notches),
    }
  }

  return {
    keyboard: once(keyboard),
    pointer: once(async () => {
      const raw = await rawPointer()
      return typeof raw === "string" ? raw : aimed(raw, shown)
    }),
    lacksFocus,
    openMenu: async () => x?.openMenu(),
    raise: () => shown.raise(),
    close: () => (x ?? shown).close(),
    landed,
    release: async () => {
      await gnome?.release().catch(Log.ignoring("putting the keyboard layout back"))
      await x?.release()
      remotes.rest(session)
      virtualPointers.rest(session)
    },
  }
}

/** The desktop behind the stand-in frameworks, which reach it over a socket (`swift/StandIns`). */
import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { createServer, type Socket } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { App, type AppSpec, AXError, type Failure, Node, type Value } from "./App.js"

export interface Call {
  readonly call: string
  readonly pid?: number
  readonly token?: number
  readonly names?: ReadonlyArray<string>
  readonly value?: string | boolean
  readonly index?: number
  readonly count?: number
  readonly ids?: ReadonlyArray<number>
  readonly onScreenOnly?: boolean
  readonly channel?: string
  readonly observer?: string
  readonly context?: number
  readonly helper?: number
}

const isFailure = (value: Value): value is Failure => typeof value === "object" && "error" in value

export class Mac {
  readonly folder = mkdtempSync(join(tmpdir(), "deskwait-mac-"))
  readonly socket = join(this.folder, "socket")
  /** The front one first. */
  apps: Array<App> = []
  session: "open" | "locked" | "missing" = "open"
  isTrusted = (_helperPid: number) => true
  canCapture = true
  hasPrivateCalls = true
  /** The messages that apps were sent. */
  calls: Array<Call> = []
  /** Those, and the calls to the system. */
  callCount = 0
  /** Runs before an app takes each message, so that a test can change the desktop in the middle of a read. */
  beforeCall: ((call: Call, target: Node | undefined) => unknown) | undefined
  observations: Array<Call> = []

  private readonly nodes = new Map<number, Node>()
  private readonly sockets = new Set<Socket>()
  private readonly channels = new Map<string | undefined, Socket>()
  private readonly server = createServer((socket) => this.serve(socket))
  private lastPid = 500

  static async start() {
    const mac = new Mac()
    await once(mac.server.listen(mac.socket), "listening")
    return mac
  }

  async stop() {
    for (const socket of this.sockets) socket.destroy()
    await once(this.server.close(), "close")
    rmSync(this.folder, { recursive: true })
  }

  launch(name: string, more: Partial<AppSpec> = {}) {
    const app = new App({ pid: ++this.lastPid, name, ...more })
    this.apps.unshift(app)
    this.emit("workspace", { name: "NSWorkspaceDidLaunchApplicationNotification" })
    return app
  }

  quit(app: App) {
    this.apps = this.apps.filter((each) => each !== app)
    this.emit("workspace", { name: "NSWorkspaceDidTerminateApplicationNotification" })
  }

  /** Posts an accessibility notification. */
  notify(app: App, name: string) {
    for (const { context, names, observer, pid } of this.observations) {
      if (pid === app.pid && names?.includes(name)) this.emit("observers", { observer, context, name, token: 0 })
    }
  }

  private emit(channel: string, event: object) {
    this.channels.get(channel)?.write(`${JSON.stringify(event)}\n`)
  }

  private serve(socket: Socket) {
    this.sockets.add(socket)
    socket.on("close", () => this.sockets.delete(socket))
    // A caller that times out, or is killed, hangs up.
    const lines = createInterface(socket).on("error", () => socket.destroy())
    lines.on("line", async (line) => {
      const call: Call = JSON.parse(line)
      this.callCount++
      if (call.call === "listening") return this.channels.set(call.channel, socket)
      const answer = call.token === undefined ? this.askSystem(call) : await this.askApp(call)
      return socket.writable && socket.write(`${JSON.stringify(answer)}\n`)
    })
  }

  private askSystem({ call, helper = 0, ids, onScreenOnly, pid }: Call): object {
    const surfaces = this.apps.flatMap((app) => app.surfaces.map((surface) => ({ ...surface, pid: app.pid })))
    switch (call) {
      case "apps":
        return {
          apps: this.apps.map(({ spec }, index) => ({
            ...spec,
            bundleId: `com.example.${spec.name}`,
            executable: spec.name,
            policy: 0,
            isFront: index === 0,
          })),
        }
      case "processes":
        return {
          processes: this.apps
            .filter((app) => app.pid === (pid ?? app.pid))
            .map(({ isZombie, spec, startedAt }) => ({ pid: spec.pid, executable: spec.name, isZombie, startedAt })),
        }
      case "surfaces":
        return {
          surfaces: surfaces
            .filter(({ place }) => place === "screen" || !onScreenOnly)
            .map(({ frame, id, layer, pid, place }) => ({
              kCGWindowNumber: id,
              kCGWindowOwnerPID: pid,
              kCGWindowLayer: layer,
              kCGWindowBounds: frame,
              kCGWindowAlpha: 1,
              kCGWindowIsOnscreen: place === "screen" || undefined,
            })),
        }
      case "spaces":
        return { spaces: surfaces.filter(({ id, place }) => ids?.includes(id) && place !== "nowhere").map(() => 1) }
      case "session": {
        const session = {
          kCGSSessionOnConsoleKey: true,
          CGSSessionScreenIsLocked: this.session === "locked" || undefined,
        }
        return this.session === "missing" ? {} : { session }
      }
      case "permissions":
        return { isTrusted: this.isTrusted(helper), canCapture: this.canCapture }
      case "symbol":
        return { exists: this.hasPrivateCalls }
      default:
        return {}
    }
  }

  private async askApp(call: Call): Promise<object> {
    const app = this.apps.find(({ pid }) => pid === call.pid)
    const target = call.token === 0 ? app?.root : this.nodes.get(call.token ?? 0)
    this.calls.push(call)
    await this.beforeCall?.(call, target)
    await app?.busyUntil
    if (app === undefined) return { error: AXError.cannotComplete }
    if (target === undefined || target.isDead) return { error: AXError.invalidUIElement }

    const names = call.names ?? []
    const values = names.map((name) => this.read(app, target, name))
    const [first] = values
    switch (call.call) {
      case "readMany":
        return { value: values.map((value) => this.encode(value)) }
      case "read":
        return isFailure(first) ? first : { value: this.encode(first) }
      case "count":
        return Array.isArray(first) ? { value: first.length } : (first as Failure)
      case "range": {
        const { count = 0, index = 0 } = call
        if (!Array.isArray(first) || index >= first.length) return { error: AXError.illegalArgument }
        return { value: this.encode(first.slice(index, index + count)) }
      }
      case "windowId":
        return this.session === "open" && target.windowId ? { value: target.windowId } : { error: AXError.failure }
      case "write":
        for (const name of names) target.attributes[name] = call.value
        this.notify(app, "AXValueChanged")
        return {}
      case "perform":
        if (target.onPress === undefined) return { error: AXError.actionUnsupported }
        await target.onPress()
        return {}
      case "observe":
        this.observations.push(call)
        return {}
      default:
        this.observations = this.observations.filter(
          (each) => each.observer !== call.observer || each.names?.[0] !== names[0],
        )
        return {}
    }
  }

  private read(app: App, target: Node, name: string): Value {
    // Behind a locked screen no call fails, and everything is empty.
    if (this.session === "locked" && (name === "AXChildren" || name === "AXWindows")) return []
    const windows = target === app.root ? app.listed() : []
    const own = { AXWindows: windows, AXFocusedWindow: windows[0], AXMainWindow: windows[0] }[name]
    return target.read(name) ?? own ?? { error: AXError.attributeUnsupported }
  }

  private encode(value: Value): unknown {
    if (Array.isArray(value)) return value.map((each) => this.encode(each))
    if (!(value instanceof Node)) return value
    this.nodes.set(value.token, value)
    return { element: value.token }
  }
}

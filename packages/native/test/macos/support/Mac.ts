/** The desktop behind the stand-in frameworks, which reach it over a socket (`swift/StandIns`). */
import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { createServer, type Socket } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { App, type AppSpec, AXError, type Failure, Node, type Value } from "./App.js"
import { Devices, type PostedEvent } from "./Devices.js"

export interface Call {
  readonly call: string
  readonly pid?: number
  readonly token?: number
  readonly names?: ReadonlyArray<string>
  readonly value?: string | boolean | number | ReadonlyArray<{ readonly element: number }>
  readonly index?: number
  readonly count?: number
  readonly ids?: ReadonlyArray<number>
  readonly onScreenOnly?: boolean
  readonly channel?: string
  readonly observer?: string
  readonly context?: number
  readonly helper?: number
  readonly name?: string
  readonly bundleId?: string
  readonly file?: string
  readonly path?: string
  readonly x?: number
  readonly y?: number
  readonly event?: PostedEvent
}

export interface Installed {
  readonly path: string
  readonly bundleId: string
  /** The endings of the files that it opens. */
  readonly opens: ReadonlyArray<string>
  readonly start: (file: string | undefined) => App
}

const spaceIds = { screen: [1], "this Space": [1], "other Space": [2], "third Space": [3], nowhere: [] }
/** These can be set on whatever has them, or lacks them. */
const alwaysSettable = /^AX(Value|Focused|Frontmost|Main|Minimized|ManualAccessibility|EnhancedUserInterface)$/

const isFailure = (value: unknown): value is Failure => typeof value === "object" && value !== null && "error" in value

const topSheetOf = (window: Node): Node => {
  const sheet = window.children.findLast(({ attributes }) => attributes.AXRole === "AXSheet")
  return sheet ? topSheetOf(sheet) : window
}

export class Mac {
  readonly folder = mkdtempSync(join(tmpdir(), "deskwait-mac-"))
  readonly socket = join(this.folder, "socket")
  /** The front one first. */
  apps: Array<App> = []
  session: "open" | "locked" | "missing" = "open"
  isTrusted = (_helperPid: number) => true
  canCapture = true
  hasPrivateCalls = true
  hasStageManager = false
  /** Whether an app that is asked to come forward does. */
  allowsActivation = true
  /** A panel such as Spotlight's has the keyboard without being in front. */
  keyboardHolder: App | undefined
  readonly devices = new Devices(this)
  readonly installed: Array<Installed> = []
  /** The permissions that the user was asked for. */
  readonly prompts: Array<string> = []
  /** Runs before the system takes each call. */
  beforeSystemCall: ((call: Call) => unknown) | undefined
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
  /** Linux gives out no pid above 2²², so a signal to a simulated app can reach no real process. */
  private lastPid = 5_000_000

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
    app.onQuit = () => this.quit(app)
    this.apps.unshift(app)
    this.emit("workspace", { name: "NSWorkspaceDidLaunchApplicationNotification" })
    return app
  }

  activate(app: App) {
    this.apps = [app, ...this.apps.filter((each) => each !== app)]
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
      const isForSystem = call.token === undefined || call.pid === 0
      if (isForSystem) await this.beforeSystemCall?.(call)
      const answer = isForSystem ? this.askSystem(call) : await this.askApp(call)
      return socket.writable && socket.write(`${JSON.stringify(answer)}\n`)
    })
  }

  private askSystem(asked: Call): object {
    const { call, helper = 0, ids, names = [], onScreenOnly, pid } = asked
    const surfaces = this.apps.flatMap((app) => app.surfaces.map((surface) => ({ ...surface, pid: app.pid })))
    switch (call) {
      case "apps":
        return {
          apps: this.apps.map(({ spec }, index) => ({
            bundleId: `com.example.${spec.name}`,
            ...spec,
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
        return { spaces: surfaces.flatMap(({ id, place }) => (ids?.includes(id) ? spaceIds[place] : [])) }
      case "displays":
        return { displays: [{ "Display Identifier": "Main", "Current Space": { id64: 1 } }] }
      case "screen":
        return { width: 1512, height: 982 }
      case "preference":
        return String(names) === "com.apple.WindowManager,GloballyEnabled" ? { value: this.hasStageManager } : {}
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
      case "prompt":
        this.prompts.push(...names)
        return {}
      default:
        return this.takeInput(asked)
    }
  }

  private takeInput({ bundleId, call, event, file, index = 0, name, names = [], path, pid, x = 0, y = 0 }: Call) {
    switch (call) {
      case "key":
        return { layers: this.devices.layersOf(index) }
      case "post":
        if (event) this.devices.post(event)
        return {}
      case "hit": {
        const hit = this.devices.hit(x, y)
        if (hit) this.encode(hit.node)
        return hit ? { value: { element: hit.node.token, pid: hit.app.pid } } : { error: AXError.failure }
      }
      case "read":
        return { value: { element: 0, pid: (this.keyboardHolder ?? this.apps[0])?.pid } }
      case "terminate": {
        const app = this.apps.find((each) => each.pid === pid)
        app?.onQuit?.()
        return { isSent: app !== undefined }
      }
      case "installed": {
        const isIt = (app: Installed) =>
          app.bundleId === bundleId ||
          app.path.endsWith(`/${name}.app`) ||
          app.opens.some((ending) => file?.endsWith(ending))
        return { path: this.installed.find(isIt)?.path }
      }
      case "launch":
        return { pid: this.installed.find((app) => app.path === path)?.start(names[0]).pid }
      default:
        return {}
    }
  }

  private write(app: App, target: Node, name: string, sent: Call["value"]) {
    const value = typeof sent === "object" ? sent.flatMap(({ element }) => this.nodes.get(element) ?? []) : sent
    if (name === "AXFocused") app.focus = target
    else if (name !== "AXFrontmost") target.attributes[name] = value
    else if (this.allowsActivation) this.activate(app)
    target.onWrite?.(name, value)
    this.notify(app, "AXValueChanged")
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
    const [[first], [name = ""]] = [values, names]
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
      case "settable":
        return { value: !target.readOnly.includes(name) && (alwaysSettable.test(name) || name in target.attributes) }
      case "write":
        this.write(app, target, name, call.value)
        return {}
      case "actions":
        return { value: Object.keys(target.actions) }
      case "perform": {
        const action = target.actions[name]
        if (action === undefined) return { error: AXError.actionUnsupported }
        // A disabled element does nothing, and says that it did.
        const outcome = target.attributes.AXEnabled === false ? undefined : await action()
        return isFailure(outcome) ? outcome : {}
      }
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
    const own = {
      AXWindows: windows,
      AXFocusedWindow: windows[0] && topSheetOf(windows[0]),
      AXMainWindow: windows[0],
      AXFrontmost: target === app.root ? this.apps[0] === app : undefined,
      AXFocused: app.focus === target || undefined,
      AXNumberOfCharacters: String(target.attributes.AXValue ?? "").length,
    }[name]
    return target.read(name) ?? own ?? { error: AXError.attributeUnsupported }
  }

  private encode(value: Value): unknown {
    if (Array.isArray(value)) return value.map((each) => this.encode(each))
    if (!(value instanceof Node)) return value
    this.nodes.set(value.token, value)
    return { element: value.token }
  }
}

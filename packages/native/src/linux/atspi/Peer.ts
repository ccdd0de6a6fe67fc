import { Activity } from "../apps/Activity.js"
import * as Processes from "../apps/Processes.js"
import { Connection, type Pending } from "../dbus/Connection.js"
import * as Log from "../io/Log.js"
import * as NativeRole from "./NativeRole.js"
import { Accessible, Application, type Reference, rootPath } from "./Protocol.js"

interface Identity {
  readonly name: string
  readonly toolkit: string
  readonly version: string
}

/** One connection to the accessibility bus, which may or may not be an app. */
export class Peer {
  readonly root: Reference
  readonly activity: Activity
  /**
   * What the connection has turned out to be. One that has "refused" may yet become an app, since an app connects
   * before it publishes anything.
   */
  kind: "asked" | "app" | "other" | "refused" = "asked"
  identity: Identity | undefined
  isRegistered = false
  hasLeft = false
  introduction: Promise<void> = Promise.resolve()
  askedAt = 0
  unanswered = 0
  private heardAt = 0
  private direct: Connection | undefined
  private address: Promise<string> | undefined

  constructor(
    readonly bus: Connection,
    readonly name: string,
    readonly pid: number,
    private readonly life: AbortSignal,
  ) {
    this.root = { owner: name, path: rootPath }
    this.activity = new Activity(() => Processes.mainThreadCpuMs(pid))
    this.introduce()
  }

  get label() {
    return `${this.identity?.name || "the app"} (pid ${this.pid})`
  }

  /** How long the peer has had calls outstanding without answering any. */
  get silentMs() {
    return this.unanswered === 0 ? 0 : performance.now() - this.heardAt
  }

  introduce() {
    const ask = <A>(method: Pending<A>["method"]) =>
      this.bus.call(this.name, rootPath, method).catch(Log.ignoring(`asking pid ${this.pid} what it is`))
    this.kind = "asked"
    this.askedAt = performance.now()
    this.introduction = Promise.all([
      ask(Accessible.role),
      ask(Accessible.name),
      ask(Application.toolkit),
      ask(Application.version),
      ask(Application.oldVersion),
    ]).then(([role, name = "", toolkit = "", version, oldVersion = ""]) => {
      if (role === undefined) this.kind = "refused"
      else this.kind = NativeRole.nameOf(role) === "application" ? "app" : "other"
      if (this.kind === "app") this.identity = { name, toolkit, version: version ?? oldVersion }
    })
  }

  /** The caller must report each answer with `heard`. An embedded object has another owner, and so needs the bus. */
  send<A>({ owner, path }: Reference, call: Pending<A>) {
    if (this.unanswered++ === 0) this.heardAt = performance.now()
    if (owner === this.name && this.direct?.isOpen) this.direct.send(undefined, path, call)
    else this.bus.send(owner, path, call)
  }

  heard() {
    this.unanswered--
    this.heardAt = performance.now()
  }

  /** A new connection straight to the app, if it offers one. */
  async connect(signal: AbortSignal) {
    this.address ??= this.bus
      .call(this.name, rootPath, Application.address)
      .catch((error) => Log.swallowed(`asking pid ${this.pid} for its own socket`, error) ?? "")
    const address = await this.address
    return address === ""
      ? undefined
      : Connection.direct(address, signal).catch(Log.ignoring(`connecting straight to pid ${this.pid}`))
  }

  /**
   * Starts to connect straight to the app, which halves the cost of later calls. Calls go through the bus until then.
   */
  goDirect() {
    if (this.address !== undefined) return
    this.connect(this.life).then((connection) => {
      this.direct = connection
    })
  }

  close() {
    this.hasLeft = true
    this.direct?.close()
  }
}

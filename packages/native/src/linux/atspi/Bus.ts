import * as Processes from "../apps/Processes.js"
import { appBehind } from "../apps/Proxies.js"
import { Connection, unlessRefused } from "../dbus/Connection.js"
import * as Types from "../dbus/Types.js"
import type { Deadline } from "../io/Deadline.js"
import * as Log from "../io/Log.js"
import { Peer } from "./Peer.js"
import { Accessible, registry, rootPath } from "./Protocol.js"

/**
 * How long a new connection has to say whether it is an app before `list` goes on without the answer. The time counts
 * from when it was asked, so a client that never answers delays `list` only once.
 */
const patienceMs = { registered: 150, unregistered: 15 }

const names = Types.array(Types.string)

/** The apps that the registry lists, and its own unique name, which is undefined if it did not answer. */
interface Registered {
  readonly apps: ReadonlyArray<string>
  readonly self: string | undefined
}

/** The bus numbers its connections in order: ":1.7" came after ":1.6". */
const cameAfter = (name: string, other: string) => Number(name.split(".")[1]) > Number(other.split(".")[1])

/** Whether a process is known to show nothing. */
export type IsUnseen = (pid: number) => Promise<boolean>

/** The accessibility bus, and who is on it. */
export class Bus {
  /** Our own connections, which need not be asked what they are. */
  readonly own = new Set<string>()
  private readonly peers = new Map<string, Promise<Peer | undefined>>()
  private registryQuery: { readonly askedAt: number; readonly answer: Promise<Registered> } | undefined

  private constructor(
    readonly address: string,
    readonly connection: Connection,
    private readonly life: AbortSignal,
  ) {
    this.own.add(connection.name)
    connection.closed.then(() => this.keepOnly([]))
  }

  static async connect(address: string, life: AbortSignal) {
    return new Bus(address, await Connection.toBus(address, life), life)
  }

  /**
   * Lists the apps, and the connections that have yet to say whether they are apps. It asks the bus rather than the
   * AT-SPI registry, because a registry that was restarted has forgotten GTK 4 and Qt apps.
   */
  async list(deadline: Deadline, isUnseen?: IsUnseen) {
    const all = await this.connection.askBus("ListNames", names)
    const present = all.filter((name) => name.startsWith(":") && !this.own.has(name))
    this.keepOnly(present)
    const peers = (await Promise.all(present.map((name) => this.meet(name)))).filter((peer) => peer !== undefined)
    const undecided = peers.filter(({ kind }) => kind === "asked" || kind === "refused")
    if (undecided.length > 0) await this.decide(undecided, deadline, isUnseen)
    return peers.filter(({ kind }) => kind === "app" || kind === "asked")
  }

  /** The process of every connection that has been met, whether it is an app or not. */
  async pids() {
    return (await Promise.all(this.peers.values())).flatMap((peer) => peer?.pid ?? [])
  }

  private keepOnly(present: ReadonlyArray<string>) {
    for (const [name, peer] of this.peers) {
      if (!present.includes(name) && this.peers.delete(name)) peer.then((gone) => gone?.close())
    }
  }

  private meet(name: string) {
    const peer = this.peers.get(name) ?? this.greet(name).catch(Log.ignoring(`asking for the pid of ${name}`))
    this.peers.set(name, peer)
    return peer
  }

  private async greet(name: string) {
    const pid = await this.connection.pidOf(name)
    return pid === undefined ? undefined : new Peer(this.connection, name, appBehind(pid), this.life)
  }

  /**
   * Waits briefly for these connections to say what they are. One that the registry lists as an app is given longer,
   * and is asked again if it refused before. One that shows nothing, and that the registry would know if it were an
   * app, is not waited for: many a mere client never answers.
   */
  private async decide(peers: ReadonlyArray<Peer>, deadline: Deadline, isUnseen: IsUnseen | undefined) {
    const until = <A>(work: Promise<A>, at: number) =>
      at > performance.now() ? deadline.race(work, at - performance.now()) : undefined

    this.registryQuery ??= { askedAt: performance.now(), answer: this.askRegistry() }
    const { apps = [], self } =
      (await until(this.registryQuery.answer, this.registryQuery.askedAt + patienceMs.registered)) ?? {}
    await Promise.all(
      peers.map(async (peer) => {
        peer.isRegistered ||= apps.includes(peer.name)
        if (peer.kind === "refused" && peer.isRegistered) peer.introduce()
        if (peer.kind !== "asked" || Processes.isStopped(peer.pid)) return undefined
        if (!peer.isRegistered && self && cameAfter(peer.name, self) && (await isUnseen?.(peer.pid))) return undefined
        return until(peer.introduction, peer.askedAt + patienceMs[peer.isRegistered ? "registered" : "unregistered"])
      }),
    )
  }

  private async askRegistry(): Promise<Registered> {
    const [self, apps = []] = await Promise.all([
      this.connection.askBus("GetNameOwner", Types.string, registry).catch(unlessRefused(undefined)),
      this.connection.call(registry, rootPath, Accessible.children),
    ]).catch((error) => Log.swallowed("asking the registry for its apps", error) ?? [])
    this.registryQuery = undefined
    return { apps: apps.map(({ owner }) => owner), self }
  }
}

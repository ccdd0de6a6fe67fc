import * as Events from "../atspi/Events.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, registry, rootPath } from "../atspi/Protocol.js"
import * as Log from "../io/Log.js"
import { toolkitOf } from "../toolkits/index.js"
import * as WebProcesses from "../toolkits/web/WebProcesses.js"
import * as LeafCache from "../tree/LeafCache.js"
import * as Poller from "../tree/Poller.js"
import * as Refs from "../tree/Refs.js"
import * as Claims from "./Claims.js"
import * as Resizes from "./Resizes.js"
import { listPeers, type Watcher } from "./Watcher.js"

/** Hints at each change that an app announces in its trees, and runs the poller where it announces too few. */
export const elements =
  (pid: number, peerBehind: () => Peer | undefined): Watcher =>
  async (session, hint, signal) => {
    const bus = await session.bus.get()
    const isChange = Claims.track()
    const causeOfResize = Resizes.track()
    const followed = new Map<string, Peer>()
    const { connection, match, register } = await Events.listen(bus, signal, (message) => {
      const peer = followed.get(message.sender)
      if (peer !== undefined) {
        const { claim, source } = Events.announcement(message)
        if (message.sender !== peer.name && claim?.attribute === "busy") {
          WebProcesses.of(peer).noteLoad(message.sender, claim.value === "1")
        }
        const ref = Refs.of(peer, message.member === "BoundsChanged" ? causeOfResize(peer, source) : source)
        hint(ref, isChange(ref, claim))
      } else if (message.member === "ChildrenChanged")
        followNew().catch(Log.ignoring(`following new connections of pid ${pid}`))
      // The registry has left and taken our registrations with it. Closing the connection starts this watcher again.
      else if (Events.departed(message) === registry) connection.close()
    })

    const roundTrip = (name: string) =>
      connection.call(name, rootPath, Accessible.role).catch(Log.ignoring(`checking that pid ${pid} will send events`))

    /**
     * A page that is embedded in an app announces its changes from a process of its own. Each such process is followed
     * once a read has discovered it.
     */
    const followPages = (peer: Peer) =>
      WebProcesses.of(peer).follow(signal, async (name) => {
        followed.set(name, peer)
        await match(...Events.Rules.from(name))
        await roundTrip(name)
        hint()
      })

    let registration: Promise<unknown> | undefined
    const follow = async (peer: Peer) => {
      followed.set(peer.name, peer)
      registration ??= register(Events.ofElements)
      await Promise.all([match(...Events.Rules.from(peer.name)), registration, peer.introduction])
      if (toolkitOf(peer).isSilent)
        Poller.run(session, peer, (at) => hint(Refs.of(peer, at)), signal).catch(Log.ignoring(`polling pid ${pid}`))
      // The app hears of the registration before this call, so its answer shows that events will come.
      await Promise.all([roundTrip(peer.name), followPages(peer)])
      // A cached label or control may have changed while nobody was listening, so the next read must check it.
      LeafCache.doubt(peer)
      hint()
    }
    const followNew = async () => {
      const peers = await listPeers(bus, signal)
      const own = peers.filter((peer) => (peer.pid === pid || peer === peerBehind()) && !followed.has(peer.name))
      await Promise.all(own.map(follow))
    }
    await match(Events.Rules.roots, Events.Rules.name(registry))
    await followNew()
    if (followed.size === 0) hint()
    await connection.closed
  }

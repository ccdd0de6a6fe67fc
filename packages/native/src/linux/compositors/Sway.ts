/** sway, through the IPC socket that swaymsg uses. */
import { existsSync, readdirSync } from "node:fs"
import type * as Net from "node:net"
import type { Bounds } from "deskwait/port"
import * as Processes from "../apps/Processes.js"
import { Reconnecting } from "../io/Reconnecting.js"
import * as Socket from "../io/Socket.js"
import type { Env } from "../session/Env.js"
import type { Compositor, Layout, Toplevel } from "./Compositor.js"

interface Container {
  readonly id: number
  readonly name: string | null
  readonly rect: Bounds
  readonly window_rect: Bounds
  readonly focused: boolean
  /** The ids of its children, the most recently focused first. */
  readonly focus: ReadonlyArray<number>
  readonly nodes: ReadonlyArray<Container>
  readonly floating_nodes: ReadonlyArray<Container>
  /** Only a window has this field and those that follow. */
  readonly pid?: number
  readonly app_id?: string | null
  readonly window_properties?: { readonly class?: string }
  readonly visible?: boolean
  readonly shell?: string
}

const Kind = { run: 0, subscribe: 2, getTree: 4 }
const magic = "i3-ipc"
const headerLength = magic.length + 8

class Connection {
  readonly closed: Promise<void>
  onEvent = () => {}
  private readonly pending: Array<{ resolve: (reply: string) => void; reject: (error: Error) => void }> = []

  constructor(private readonly socket: Net.Socket) {
    this.closed = new Promise((resolve) => socket.on("close", () => resolve()))
    socket.on("close", () => {
      for (const { reject } of this.pending.splice(0)) reject(new Error("the connection was closed"))
    })
    Socket.onFrames(socket, (buffer, start) => {
      if (buffer.length - start < headerLength) return headerLength
      const end = start + headerLength + buffer.readUInt32LE(start + magic.length)
      // An event's type has its top bit set.
      const isEvent = buffer.readInt32LE(start + magic.length + 4) < 0
      if (end <= buffer.length && isEvent) this.onEvent()
      else if (end <= buffer.length) this.pending.shift()?.resolve(buffer.toString("utf8", start + headerLength, end))
      return end - start
    })
  }

  get isOpen() {
    return !this.socket.destroyed
  }

  ask(kind: number, payload = "") {
    const numbers = Buffer.from(new Uint32Array([Buffer.byteLength(payload), kind]).buffer)
    this.socket.write(Buffer.concat([Buffer.from(magic), numbers, Buffer.from(payload)]))
    return new Promise<string>((resolve, reject) => this.pending.push({ resolve, reject }))
  }
}

/** The windows in a container, front first. sway can't minimize, so a window in its scratchpad counts as minimized. */
const toplevelsIn = (container: Container, socket: string, isPutAway = false): Array<Toplevel> => {
  const { focus, name, pid, rect, window_rect: inner } = container
  if (pid === undefined) {
    return [container.floating_nodes, container.nodes]
      .flatMap((layer) => layer.toSorted((a, b) => focus.indexOf(a.id) - focus.indexOf(b.id)))
      .flatMap((child) => toplevelsIn(child, socket, isPutAway || name === "__i3_scratch"))
  }
  return [
    {
      key: `${socket} ${container.id}`,
      age: -container.id,
      pid,
      appId: container.app_id ?? container.window_properties?.class ?? "",
      title: name ?? "",
      bounds: { ...inner, x: rect.x + inner.x, y: rect.y + inner.y },
      isOnScreen: container.visible === true,
      isMinimized: isPutAway,
      isActive: container.focused,
      isModal: false,
      isX: container.shell === "xwayland",
    },
  ]
}

/** SWAYSOCK, or for a process that was not given it the one socket in the runtime folder whose sway is alive. */
const socketOf = ({ SWAYSOCK, XDG_RUNTIME_DIR: folder }: Env) => {
  if (SWAYSOCK && existsSync(SWAYSOCK)) return SWAYSOCK
  const live = ((folder && Processes.attempt(() => readdirSync(folder))) || []).filter((name) => {
    const [, pid] = /^sway-ipc\.\d+\.(\d+)\.sock$/.exec(name) ?? []
    return pid !== undefined && Processes.find(Number(pid)) !== undefined
  })
  return live.length === 1 ? `${folder}/${live[0]}` : undefined
}

export const find = (env: Env, life: AbortSignal): Compositor | undefined => {
  let path = socketOf(env) ?? ""
  if (path === "") return undefined
  const connect = async (signal: AbortSignal) => {
    // Each login has a socket of another name.
    path = socketOf(env) ?? path
    return new Connection(await Socket.open([{ path }], signal))
  }
  const server = new Reconnecting("sway", async () => ({ connection: await connect(life) }))
  return {
    name: "sway",
    layout: (deadline) =>
      server.use(deadline, async ({ connection }): Promise<Layout> => {
        const root: Container = JSON.parse(await connection.ask(Kind.getTree))
        return { toplevels: toplevelsIn(root, path.slice(path.lastIndexOf("/"))), screen: root.rect }
      }),
    // What sway calls killing a Wayland window only sends it the request to close.
    request: (what, { key }, deadline) =>
      server.use(deadline, ({ connection }) =>
        connection.ask(Kind.run, `[con_id=${key.split(" ").at(-1)}] ${what === "close" ? "kill" : "focus"}`),
      ),
    watch: async (hint, signal) => {
      const connection = await connect(signal)
      connection.onEvent = hint
      await connection.ask(Kind.subscribe, '["window","workspace"]')
      hint()
      await connection.closed
    },
  }
}

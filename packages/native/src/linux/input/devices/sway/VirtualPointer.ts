/** The pointer on wlroots compositors: the few messages of Wayland's protocol that zwlr_virtual_pointer_v1 takes. */
import type * as Net from "node:net"
import { Deadline } from "../../../io/Deadline.js"
import * as Socket from "../../../io/Socket.js"
import { waylandSocket } from "../../../session/Env.js"
import { Lingering, plugInMs } from "../wayland/Lingering.js"
import type { Located, RawPointer } from "../wayland/Shown.js"

const managerName = "zwlr_virtual_pointer_manager_v1"
/** A client numbers its objects in order. A callback's number is free again once it has been called. */
const Id = { display: 1, registry: 2, callback: 3, manager: 4, pointer: 5 }
const Display = { sync: 0, getRegistry: 1, deletedId: 1 }
const Pointer = { moveTo: 1, button: 2, frame: 4, axisSource: 5, axisDiscrete: 7 }
const wheelSource = 0
/** How far a notch of a wheel scrolls, in Wayland's fixed-point numbers. */
const notch = 15 << 8

const now = () => Math.floor(Number(process.hrtime.bigint() / 1_000_000n) % 2 ** 32)

class VirtualPointer implements RawPointer {
  private manager: number | undefined
  private onSynced = () => {}

  constructor(
    private readonly socket: Net.Socket,
    private readonly life: AbortSignal,
  ) {
    Socket.onFrames(socket, (buffer, start) => {
      const length = buffer.length - start < 8 ? 8 : Math.max(8, buffer.readUInt16LE(start + 6))
      if (start + length <= buffer.length) this.hear(buffer.subarray(start, start + length))
      return length
    })
  }

  get isOpen() {
    return !this.socket.destroyed
  }

  async plugIn() {
    this.tell(Id.display, Display.getRegistry, Id.registry)
    await this.sync()
    if (this.manager === undefined) return "this compositor offers no virtual pointer (wlr-virtual-pointer)"
    const name = Buffer.alloc((managerName.length + 4) & ~3)
    name.write(managerName)
    const letters = Array.from({ length: name.length / 4 }, (_, index) => name.readUInt32LE(4 * index))
    this.tell(Id.registry, 0, this.manager, managerName.length + 1, ...letters, 1, Id.manager)
    this.tell(Id.manager, 0, 0, Id.pointer)
    await this.sync()
    await Deadline.none(this.life).pause(plugInMs)
    return this
  }

  async move({ screen, x, y }: Located) {
    this.event(Pointer.moveTo, now(), x - screen.x, y - screen.y, screen.width, screen.height)
    await this.sync()
    return undefined
  }

  button(code: number, isDown: boolean) {
    this.event(Pointer.button, now(), code, Number(isDown))
    return this.sync()
  }

  wheel(axis: "vertical" | "horizontal", notches: number) {
    const step = Math.sign(notches)
    for (let turned = 0; turned < Math.abs(notches); turned++) {
      this.tell(Id.pointer, Pointer.axisSource, wheelSource)
      this.event(Pointer.axisDiscrete, now(), axis === "vertical" ? 0 : 1, step * notch, step)
    }
    return this.sync()
  }

  private event(opcode: number, ...words: Array<number>) {
    this.tell(Id.pointer, opcode, ...words)
    this.tell(Id.pointer, Pointer.frame)
  }

  private tell(object: number, opcode: number, ...words: Array<number>) {
    this.socket.write(new Uint8Array(Uint32Array.of(object, opcode | ((8 + 4 * words.length) << 16), ...words).buffer))
  }

  private async sync() {
    const synced = new Promise<true>((resolve) => {
      this.onSynced = () => resolve(true)
    })
    this.tell(Id.display, Display.sync, Id.callback)
    if (await Deadline.none(this.life).race(synced)) return
    this.socket.destroy()
    throw new Error("the compositor does not answer")
  }

  private hear(event: Buffer) {
    const [object, opcode] = [event.readUInt32LE(0), event.readUInt16LE(4)]
    if (object === Id.display && opcode === Display.deletedId) this.onSynced()
    if (object === Id.registry && event.includes(`${managerName}\0`)) this.manager = event.readUInt32LE(8)
  }
}

export const virtualPointers = new Lingering(async ({ env }, life) => {
  const path = waylandSocket(env)
  if (path === undefined) return "WAYLAND_DISPLAY does not lead to the compositor"
  return new VirtualPointer(await Socket.open([{ path }], life), life).plugIn()
})

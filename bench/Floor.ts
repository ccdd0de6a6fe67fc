import { fileURLToPath } from "node:url"
import { overPipes } from "../test/support/app-channel.js"
import type { PrivateDesktop } from "../test/support/linux-apps.js"

/** The commands of floor.py. */
export const startFloor = (desktop: PrivateDesktop) => {
  const args = [fileURLToPath(new URL("floor.py", import.meta.url)), desktop.accessibilityBusAddress]
  const channel = overPipes(desktop.spawn("/usr/bin/python3", args, { stdio: "pipe" }))
  const command =
    <Args extends ReadonlyArray<unknown>, A>(name: string) =>
    async (...values: Args) =>
      (await channel.send(name, ...values)).value as A
  return {
    listen: command<[], null>("listen"),
    stopListening: command<[], null>("stopListening"),
    firstEventAfter: command<[moment: number], number | null>("firstEventAfter"),
    roundTrip: command<[pid: number], number>("roundTrip"),
    search: command<[pid: number, onlyButtons: boolean], { ms: number; count: number }>("search"),
    cpu: command<[pids: ReadonlyArray<number>], Record<number, number>>("cpu"),
  }
}

export type Floor = ReturnType<typeof startFloor>

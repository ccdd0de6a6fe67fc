import { createInterface } from "node:readline"
import { now } from "../../test/support/clock.js"
import type { Waiter } from "./Waiter.js"

/** Makes this process one contender, so that its CPU is its own. It takes commands as the scripted apps do. */
export const serve = (waiter: Waiter) =>
  createInterface({ input: process.stdin }).on("line", async (line) => {
    const { id, command, args } = JSON.parse(line)
    const at = now()
    try {
      const value = await Reflect.get(waiter, command)(...args)
      console.log(JSON.stringify({ id, at, doneAt: now(), value }))
    } catch (error) {
      console.log(JSON.stringify({ id, error: String(error) }))
    }
  })

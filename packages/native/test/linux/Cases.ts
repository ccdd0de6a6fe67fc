import type { ChildProcess } from "node:child_process"
import { afterAll, beforeAll } from "vitest"
import { end, type Room } from "./Room.js"

/** One app for a suite, with a window for each case. Gives the function that targets one, once its label "End" is read. */
export const casesIn = (room: Room, start: () => ChildProcess) => {
  let app: ChildProcess
  beforeAll(() => {
    app = start()
  })
  afterAll(() => end(app))
  return async (title: string) => {
    const target = { pid: app.pid, title }
    await room.matches({ ...target, ...shows("End") })
    return target
  }
}

export const shows = (text: string) => ({ until: "text_contains", text })
export const lacks = (text: string) => ({ until: "text_gone", text })
export const any = (role: string) => ({ role, any: true })

/** The parts of the backend that look inside apps: at their windows, trees, pictures and changes. */
import type { Topic, WindowFacts } from "deskwait/port"
import type { Apps } from "./apps/Apps.js"
import * as Changes from "./hints/Changes.js"
import * as Watchers from "./hints/Watchers.js"
import type { Deadline } from "./io/Deadline.js"
import type { Session } from "./Session.js"
import * as WindowTrees from "./tree/WindowTrees.js"
import { capture } from "./windows/Capture.js"
import { FrameFinder } from "./windows/FrameFinder.js"
import { Windows } from "./windows/Windows.js"

export const make = (session: Session, apps: Apps) => {
  const windows = new Windows(session, apps)
  const frameFinder = new FrameFinder(session, apps, windows)
  const peerBehind = (pid: number) => frameFinder.peerBehind(pid)
  return {
    windows,
    frameFinder,
    tree: WindowTrees.reader(session, frameFinder),
    capture: (window: WindowFacts, deadline: Deadline) => capture(session, window, deadline),
    idleMs: (window: WindowFacts) => {
      const activeAt = frameFinder.recall(window)?.peer.activity.lastAt
      return activeAt === undefined ? 0 : performance.now() - activeAt
    },
    changes: (topic: Topic) => Changes.stream(session, Watchers.of(topic, session, peerBehind)),
  }
}

export type Parts = ReturnType<typeof make>

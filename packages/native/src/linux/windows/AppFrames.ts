/** Lists windows by asking their own apps, which is the only way where neither X nor a compositor lists them. */
import type { AppFacts, Gap, Reading, WindowFacts } from "deskwait/port"
import { CallBatch } from "../atspi/CallBatch.js"
import * as Frames from "../atspi/Frames.js"
import type { Peer } from "../atspi/Peer.js"
import type { Deadline } from "../io/Deadline.js"
import { toolkitOf } from "../toolkits/index.js"
import { howToTurnOn } from "../toolkits/TurnOn.js"

export interface AppFrame {
  readonly peer: Peer
  readonly frame: Frames.Frame
}

const oneOfManyMs = 500

/** An app's frames that are windows to the user, with a gap if there may be more. */
export const read = (peer: Peer, deadline: Deadline): Promise<Reading<ReadonlyArray<Frames.Frame>>> =>
  CallBatch.run(peer, deadline, async (calls) => {
    // Telling frames from helpers takes the app's toolkit. The app answers in order, so that is known by the time this
    // list arrives.
    const { frames, isWhole } = await Frames.list(calls)
    const unlisted: Gap = { reason: "partial_inventory", detail: `${peer.label} did not list all its windows` }
    const value = frames.filter((frame) => toolkitOf(peer).helper?.(frame) === undefined)
    return { value, gaps: isWhole ? [] : [calls.gap ?? unlisted] }
  })

/**
 * Each app's frames, the newest first. When several apps are asked, each gets little time, so that one which hangs does
 * not hold up the rest.
 */
export const ofAll = async (
  peers: ReadonlyArray<Peer>,
  deadline: Deadline,
): Promise<Reading<ReadonlyArray<AppFrame>>> => {
  const patience = new Set(peers.map(({ pid }) => pid)).size > 1 ? deadline.atMost(oneOfManyMs) : deadline
  const readings = await Promise.all(peers.map(async (peer) => ({ peer, ...(await read(peer, patience)) })))
  return {
    value: readings.flatMap(({ peer, value }) => value.map((frame) => ({ peer, frame })).reverse()),
    gaps: readings.flatMap(({ gaps }) => gaps),
  }
}

export const noTree = ({ ids, name, pid }: AppFacts): Gap => ({
  reason: "no_accessibility",
  detail: `${name} (pid ${pid}) is not on the accessibility bus; ${howToTurnOn(ids, pid)}`,
})

export const dialogOf = (frame: Frames.Frame) =>
  Frames.isDialog(frame) ? { isModal: frame.states.has("modal") } : undefined

export const toWindow = ({ frame, peer }: AppFrame): WindowFacts => ({
  id: Frames.windowId(frame.at),
  pid: peer.pid,
  title: frame.name,
  bounds: null,
  isOnScreen: !frame.states.has("iconified"),
  isMinimized: frame.states.has("iconified"),
  isKey: frame.states.has("active"),
  dialog: dialogOf(frame),
})

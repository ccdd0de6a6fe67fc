/**
 * A popup may hide only the page's main part and leave its header, and to one read that looks like a small page. Two
 * reads can tell the difference: a section left the tree as the popup came, and nothing has moved into its room.
 */
import type { Bounds } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Peer } from "../../atspi/Peer.js"
import type { Reference } from "../../atspi/Protocol.js"
import * as Boxes from "./Boxes.js"
import * as Lookups from "./Lookups.js"

interface Section {
  readonly path: string
  readonly box: Bounds
  readonly holdsOthers: boolean
  /** When a read first found that the section had left the tree. */
  readonly missedAt?: number
}

/** A page as it last was while nothing was hidden. */
interface Plan {
  readonly sections: ReadonlyArray<Section>
  readonly popups: ReadonlyArray<string>
}

const plans = new WeakMap<Peer, Map<string, Plan>>()
const mostRemembered = 64
/** An element with more children than this holds content, and its children are not taken for sections. */
const mostSections = 16
/** A page's sections are its children, or those of the element that a framework draws into. */
const levels = 2

const sectionsIn = async (calls: CallBatch, parent: Reference, level = 1): Promise<ReadonlyArray<Section>> => {
  if ((await Lookups.count(calls, parent)) > mostSections) return []
  const found = (await Lookups.children(calls, parent)).map(async (at) => {
    const [box, native, count] = await Promise.all([
      Lookups.box(calls, at),
      Lookups.native(calls, at),
      Lookups.count(calls, at),
    ])
    const isContainer = count > 0 && /^(landmark|section|panel|form|article)$/.test(native)
    const inner = isContainer && level < levels ? await sectionsIn(calls, at, level + 1) : []
    // A wrapper around a single thing, such as a spinner, is as likely to have been removed as hidden, so its going is
    // ignored.
    const holdsOthers = isContainer && (native === "landmark" || count > 1)
    return box ? [{ path: at.path, box, holdsOthers }, ...inner] : inner
  })
  return (await Promise.all(found)).flat()
}

/** Whether a section of this page has been hidden for one of the popups that are now open. */
export const isAnyHidden = async (calls: CallBatch, page: Reference, popups: ReadonlyArray<Reference>) => {
  const known = plans.get(calls.peer) ?? new Map<string, Plan>()
  const before = known.get(page.path)
  const sections = await sectionsIn(calls, page)
  const newPopups = popups.filter(({ path }) => before !== undefined && !before.popups.includes(path))
  const lines = await Promise.all(newPopups.map((popup) => Lookups.ancestorsInPage(calls, popup)))
  const ofPopups = new Set([...newPopups, ...lines.flat()].map(({ path }) => path))
  const hasMovedInto = (room: Bounds) => (now: Section) => {
    const was = before?.sections.find(({ path }) => path === now.path)
    return !ofPopups.has(now.path) && now.box.y !== was?.box.y && Boxes.common(now.box, room) !== undefined
  }
  const isHidden = ({ box, holdsOthers, path }: Section) =>
    holdsOthers && !sections.some((now) => now.path === path) && !sections.some(hasMovedInto(box))
  const missing = before?.sections.filter(isHidden) ?? []
  if (newPopups.length > 0 && sections.length > 0 && missing.length > 0) return true

  // This read looked for popups before it listed the sections, so it misses one that opened in between. A missing
  // section therefore stays in the plan until a read that began after it was missed has found no new popup either.
  const inDoubt = missing
    .map((section) => ({ missedAt: performance.now(), ...section }))
    .filter(({ missedAt }) => missedAt > calls.beganAt)
  const plan = { sections: [...sections, ...inDoubt], popups: popups.map(({ path }) => path) }
  if (known.size === mostRemembered) known.clear()
  if (calls.gap === undefined) plans.set(calls.peer, known.set(page.path, plan))
  return false
}

/** What lies over a native Wayland window. */
import type { Bounds, WindowFacts } from "deskwait/port"
import * as GnomeShell from "../compositors/GnomeShell.js"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import { isShell } from "../toolkits/Shell.js"
import * as WindowId from "../windows/WindowId.js"
import { isHiddenBy } from "../x11/Cover.js"

const area = ({ height, width }: Bounds) => width * height

interface Surroundings {
  readonly screen: Bounds | undefined
  /** The boxes of the windows in front of this one. */
  readonly covers: ReadonlyArray<Bounds>
  /** Where the compositor has the window now, which may be newer than its facts. */
  readonly own?: Bounds | undefined
  /** If its place is not known, the boxes of all windows on the screen, from the back. */
  readonly candidates?: ReadonlyArray<Bounds>
}

export const surroundings = async (
  session: Session,
  { bounds, id }: WindowFacts,
  deadline: Deadline,
): Promise<Surroundings> => {
  const { value: layout } = (await (await session.wayland())?.layout(deadline)) ?? {}
  if (layout) {
    const place = layout.toplevels.findIndex(({ key }) => WindowId.derive(key) === id)
    const inFront = layout.toplevels.filter(({ isOnScreen }, index) => isOnScreen && index < place)
    const covers = inFront.map((toplevel) => toplevel.bounds)
    return { screen: layout.screen, covers, own: layout.toplevels[place]?.bounds }
  }
  const shell = (await session.bus.use(deadline, (bus) => bus.list(deadline))).value?.find(isShell)
  const stage = shell && (await GnomeShell.read(shell, deadline))
  if (stage === undefined) return { screen: undefined, covers: [] }
  // The shell lists its surfaces from the back, and the window's own is the smallest that holds it.
  const boxes = stage.surfaces.flatMap(({ box, isHidden }) => (isHidden ? [] : box))
  if (bounds === null) return { screen: stage.screen, covers: [], candidates: boxes }
  const [own] = boxes.filter((box) => isHiddenBy(bounds, stage.screen, [box])).sort((a, b) => area(a) - area(b))
  const isStage = area(bounds) === area(stage.screen)
  return { screen: stage.screen, covers: own && !isStage ? boxes.slice(boxes.indexOf(own) + 1) : [], own }
}

export const isCovered = ({ bounds, isKey }: WindowFacts, screen: Bounds, covers: ReadonlyArray<Bounds>) =>
  bounds !== null && !isKey && isHiddenBy(bounds, screen, covers)

/**
 * Whether other windows may cover all of this one. If GNOME does not tell where it is, it could be any of the windows
 * on the screen, so the answer is yes if any of them is covered.
 */
export const mayBeCovered = async (session: Session, window: WindowFacts, deadline: Deadline) => {
  if (window.isKey) return false
  const { candidates = [], covers, screen } = await surroundings(session, window, deadline)
  if (screen === undefined) return false
  const isAnyHidden = candidates.some((box, index) => isHiddenBy(box, screen, candidates.slice(index + 1)))
  return isAnyHidden || isCovered(window, screen, covers)
}

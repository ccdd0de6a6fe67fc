/** Pictures of native Wayland windows. They are cut from the screen, so they show whatever covers a part of the window. */
import { promisify } from "node:util"
import type { Bounds, WindowFacts } from "deskwait/port"
import * as GnomeShell from "../compositors/GnomeShell.js"
import type { Deadline } from "../io/Deadline.js"
import * as Faults from "../io/Faults.js"
import * as Log from "../io/Log.js"
import * as Screenshot from "../portal/Screenshot.js"
import type { Session } from "../Session.js"
import { isShell } from "../toolkits/Shell.js"
import { none, type Picture } from "../windows/Picture.js"
import * as PngCrop from "../windows/PngCrop.js"
import * as WindowId from "../windows/WindowId.js"
import { isHiddenBy } from "../x11/Cover.js"

const grimWithinMs = 5_000
/** How long the portal may take over a picture that nobody waits for any more, so that its file can still be removed. */
const tidyUpWithinMs = 20_000

/** The part of `box` that is on the screen, or undefined if none is. */
const within = (screen: Bounds, box: Bounds) => {
  const [x, y] = [Math.max(screen.x, box.x), Math.max(screen.y, box.y)]
  const width = Math.min(screen.x + screen.width, box.x + box.width) - x
  const height = Math.min(screen.y + screen.height, box.y + box.height) - y
  return width > 0 && height > 0 ? { x, y, width, height } : undefined
}

/** Undefined if grim is not installed, or the compositor does not offer what it needs, as GNOME and KWin don't. */
const grim = async (session: Session, box: Bounds | undefined, deadline: Deadline) => {
  const { execFile } = await import("node:child_process")
  const region = box ? ["-g", `${box.x},${box.y} ${box.width}x${box.height}`] : []
  const limits = {
    maxBuffer: 2 ** 28,
    timeout: Math.ceil(deadline.atMost(grimWithinMs).leftMs) + 1,
    signal: deadline.signal,
  }
  const run = promisify(execFile)("grim", ["-l", "2", ...region, "-"], {
    ...limits,
    env: session.env,
    encoding: "buffer",
  })
  return (await run.catch(Log.ignoring("running grim")))?.stdout
}

export const hasGrim = async (session: Session, deadline: Deadline) =>
  (await grim(session, { x: 0, y: 0, width: 1, height: 1 }, deadline)) !== undefined

export const withoutConsent = (consent: "denied" | "not asked") => {
  const holder = Screenshot.consentHolder()
  if (consent === "denied")
    return "screenshots were denied; allow them again in the desktop's privacy settings, or with `flatpak permission-remove screenshot screenshot`"
  return `this desktop gives screenshots only with consent; run \`deskwait doctor --grant\` once${holder && `, from within ${holder}`}, or on wlroots install grim`
}

const fromPortal = async (session: Session) => {
  const done = new AbortController()
  const timer = setTimeout(() => done.abort(), tidyUpWithinMs).unref()
  try {
    const connection = await session.connectSessionBus(done.signal)
    const consent = await Screenshot.consent(connection)
    if (consent !== "given") return withoutConsent(consent)
    return (await Screenshot.take(connection)) ?? "the desktop's portal failed to take it"
  } finally {
    clearTimeout(timer)
    done.abort()
  }
}

const area = ({ height, width }: Bounds) => width * height

/** The screen's box, and those of the windows in front of this one. */
const surroundings = async (session: Session, { bounds, id }: WindowFacts, deadline: Deadline) => {
  const { value: layout } = (await (await session.wayland())?.layout(deadline)) ?? {}
  if (layout) {
    const place = layout.toplevels.findIndex(({ key }) => WindowId.derive(key) === id)
    const inFront = layout.toplevels.filter(({ isOnScreen }, index) => isOnScreen && index < place)
    return { screen: layout.screen, covers: inFront.map((toplevel) => toplevel.bounds) }
  }
  const shell = (await session.bus.use(deadline, (bus) => bus.list(deadline))).value?.find(isShell)
  const stage = shell && (await GnomeShell.read(shell, deadline))
  if (stage === undefined || bounds === null) return { screen: stage?.screen, covers: [] }
  // The shell lists its surfaces from the back, and the window's own is the smallest that holds it.
  const boxes = stage.surfaces.flatMap(({ box, isHidden }) => (isHidden ? [] : box))
  const [own] = boxes.filter((box) => isHiddenBy(bounds, stage.screen, [box])).sort((a, b) => area(a) - area(b))
  const isStage = area(bounds) === area(stage.screen)
  return { screen: stage.screen, covers: own && !isStage ? boxes.slice(boxes.indexOf(own) + 1) : [] }
}

const uncut = (png: Buffer, why = "the window's bounds are not known"): Picture => ({
  value: png,
  gaps: [{ reason: "incomplete_read", detail: `it is of the whole screen, because ${why}` }],
})

/** A scaled screen has more pixels than its layout has. */
const cut = async (png: Buffer, screen: Bounds, box: Bounds): Promise<Picture> => {
  const picture = PngCrop.header(png)
  if (picture === undefined) return uncut(png, "the portal gave a kind of file that can't be cut")
  const scaled = (length: number) => Math.round((length * picture.width) / screen.width)
  const [x, y] = [scaled(box.x - screen.x), scaled(box.y - screen.y)]
  const part = within({ ...picture, x: 0, y: 0 }, { x, y, width: scaled(box.width), height: scaled(box.height) })
  return part ? { value: await PngCrop.crop(png, picture, part), gaps: [] } : uncut(png, "the window lies outside it")
}

const photograph = async (session: Session, window: WindowFacts, deadline: Deadline): Promise<Picture> => {
  const { covers, screen } = await surroundings(session, window, deadline)
  const box = (screen && window.bounds && within(screen, window.bounds)) ?? undefined
  if (!window.isOnScreen || (screen && window.bounds && !box))
    return none("obscured", "the window is not on the screen")
  if (screen && box && !window.isKey && isHiddenBy(box, screen, covers))
    return none("obscured", "other windows cover the window")
  const quick = await grim(session, box, deadline)
  if (quick) return box ? { value: quick, gaps: [] } : uncut(quick)

  const whole = await deadline.race(fromPortal(session), deadline.leftMs)
  if (whole === undefined) return none("truncated_deadline", "the desktop's portal did not take it in time")
  if (typeof whole === "string") return none("obscured", whole)
  return screen && box ? cut(whole, screen, box) : uncut(whole)
}

/** It never raises a prompt. Where the window's box is not known, the picture is of the whole screen, and a gap says so. */
export const capture = (session: Session, window: WindowFacts, deadline: Deadline) =>
  photograph(session, window, deadline).catch((error) =>
    none("obscured", `Wayland gave none: ${Faults.messageOf(error)}`),
  )

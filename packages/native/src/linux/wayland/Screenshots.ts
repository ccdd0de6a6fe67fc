/** Pictures of native Wayland windows. They are cut from the screen, so they show whatever covers a part of the window. */
import { promisify } from "node:util"
import { type Bounds, Box, type WindowFacts } from "deskwait/port"
import * as PngDecoder from "../../pictures/PngDecoder.js"
import * as PngEncoder from "../../pictures/PngEncoder.js"
import * as Unseen from "../../pictures/Unseen.js"
import type { Deadline } from "../io/Deadline.js"
import * as Faults from "../io/Faults.js"
import * as Log from "../io/Log.js"
import * as Portal from "../portal/Screenshot.js"
import type { Session } from "../Session.js"
import type { Screenshot } from "../windows/Capture.js"
import { isCovered, surroundings } from "./Cover.js"

const grimWithinMs = 5_000
/** How long the portal may take over a picture that nobody waits for any more, so that its file can still be removed. */
const tidyUpWithinMs = 20_000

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
  const holder = Portal.consentHolder()
  if (consent === "denied")
    return "screenshots were denied; allow them again in the desktop's privacy settings, or with `flatpak permission-remove screenshot screenshot`"
  return `this desktop gives screenshots only with consent; run \`deskwait doctor --grant\` once${holder && `, from within ${holder}`}, or on wlroots install grim`
}

const fromPortal = async (session: Session) => {
  const done = new AbortController()
  const timer = setTimeout(() => done.abort(), tidyUpWithinMs).unref()
  try {
    const connection = await session.connectSessionBus(done.signal)
    const consent = await Portal.consent(connection)
    if (consent !== "given") return withoutConsent(consent)
    return (await Portal.take(connection)) ?? "the desktop's portal failed to take it"
  } finally {
    clearTimeout(timer)
    done.abort()
  }
}

/** A PNG of `box` from grim, or else of the whole screen from the portal. */
const shoot = async (session: Session, box: Bounds | undefined, deadline: Deadline) => {
  const quick = await grim(session, box, deadline)
  if (quick) return { value: { png: quick, isFromPortal: false }, gaps: [] }
  const whole = await deadline.race(fromPortal(session), deadline.leftMs)
  if (whole === undefined) return Unseen.none("truncated_deadline", "the desktop did not take a screenshot in time")
  if (typeof whole === "string") return Unseen.none("obscured", whole)
  return { value: { png: whole, isFromPortal: true }, gaps: [] }
}

/**
 * Cuts `box` out of a PNG that shows the area `shown`. Both are in the layout's pixels, and on a scaled screen the PNG
 * has more than that.
 */
const cut = async (png: Buffer, shown: Bounds, box: Bounds) => {
  const header = PngDecoder.header(png)
  const scaled = header && Box.scaled(Box.relativeTo(shown, box), header.width / shown.width)
  const part = header && scaled && Box.overlap(Box.ofSize(header), scaled)
  return header && part && PngDecoder.decode(png, header, part)
}

const uncuttable = "the window could not be cut out of the desktop's screenshot"

/** The pixels of a box that lies on the screen. */
export const pixels = async (session: Session, screen: Bounds, box: Bounds, deadline: Deadline) => {
  const { gaps, value } = await shoot(session, box, deadline)
  if (value === undefined) return { value, gaps }
  const { isFromPortal, png } = value
  const picture = await cut(png, isFromPortal ? screen : box, box)
  return picture ? { value: { picture, isFromPortal }, gaps } : Unseen.none("incomplete_read", uncuttable)
}

const uncut = (png: Buffer, why: string): Screenshot => ({
  value: png,
  gaps: [{ reason: "incomplete_read", detail: `it is of the whole screen, because ${why}` }],
})

const photograph = async (session: Session, window: WindowFacts, deadline: Deadline): Promise<Screenshot> => {
  const { bounds } = window
  const { covers, screen } = await surroundings(session, window, deadline)
  const box = (screen && bounds && Box.overlap(screen, bounds)) ?? undefined
  if (!window.isOnScreen || (screen && bounds && !box)) return Unseen.offScreen
  if (screen && isCovered(window, screen, covers)) return Unseen.covered

  const { gaps, value } = await shoot(session, box, deadline)
  if (value === undefined) return { value, gaps }
  if (!screen || !bounds || !box) return uncut(value.png, "the window's bounds are not known")
  const hidden = Unseen.gapsOf(Unseen.hiddenParts(bounds, screen, covers))
  if (!value.isFromPortal) return { value: value.png, gaps: hidden }
  const picture = await cut(value.png, screen, box)
  return picture ? { value: await PngEncoder.encode(picture), gaps: hidden } : uncut(value.png, uncuttable)
}

export const asGap = (error: unknown) => Unseen.none("obscured", `Wayland gave no picture: ${Faults.messageOf(error)}`)

/**
 * Takes a PNG of a window, and never raises a prompt. Where the window's box is not known, the picture is of the whole
 * screen, and a gap says so.
 */
export const capture = (session: Session, window: WindowFacts, deadline: Deadline) =>
  photograph(session, window, deadline).catch(asGap)

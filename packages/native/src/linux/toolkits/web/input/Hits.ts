/** Aims the pointer in a page. Any element may be drawn over or outside any other, so the engine's hit test decides. */
import { type Bounds, Box } from "deskwait/port"
import { Component, isReal, type Reference } from "../../../atspi/Protocol.js"
import * as Aim from "../../../input/Aim.js"
import { type Attempt, failure, refusal } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as Nearby from "../../../input/Nearby.js"
import type { Point } from "../../../input/Point.js"
import type { InputRules } from "../../../input/Rules.js"
import * as Boxes from "../../../node/Boxes.js"
import { isSame, type Node } from "../../../node/Node.js"
import * as Lookups from "../Lookups.js"
import * as Motion from "./Motion.js"

const deepest = 64
const truthWithinMs = 25
const linePixels = 20
/** The scales that desktops offer. */
const densities = [1, 1.25, 1.5, 1.75, 2, 2.25, 2.5, 3, 4]

const hasArea = (box: Bounds | undefined) => box !== undefined && Boxes.area(box) > 0

/** The page in the browser's tab, which holds any frames. */
export const pageOf = (node: Node) => Nearby.lineOf(node).findLast(({ isPage }) => isPage)

/** The part of a node that lies within its documents and its window. Something else may yet cover it. */
export const partInView = async (node: Node, attempt: Attempt) => {
  const around = Nearby.lineOf(node).filter((each) => each === node || each.isPage || !each.isInPage)
  const [own, ...frames] = await Promise.all(around.map((each) => attempt.rules.boxOf(each, attempt)))
  return Box.clipped(own, frames.filter(hasArea))
}

/** Some engines answer with the child at a point, and some with the innermost element. */
const innermostAt = async (from: Reference, { x, y }: Point, { calls }: Attempt) => {
  let found = from
  for (let depth = 0; depth < deepest; depth++) {
    const child = await calls.ask(found, Component.childAt(x, y))
    if (!isReal(child) || isSame(child, found)) break
    found = child
  }
  return found
}

/**
 * How many of the pixels that a hit test takes make one of those that the page's `box` is in. Neither the browser nor a
 * compositor says, so this is the largest factor that leaves a point near the page's far corner within the page.
 */
const densityOf = async (page: Node, { height, width, x, y }: Bounds, { calls }: Attempt) => {
  const [farX, farY] = [x + 0.95 * width, y + 0.95 * height]
  const hits = await Promise.all(
    densities.map((each) => calls.ask(page.at, Component.childAt(Math.round(farX * each), Math.round(farY * each)))),
  )
  return densities[hits.findLastIndex(isReal)] ?? 1
}

/** What would take a click at this point of the screen, and then its ancestors up to the page. */
export const lineAt = async (page: Node, point: Point, attempt: Attempt) => {
  const { calls, rules } = attempt
  const [onScreen, inWindow] = await Promise.all([rules.boxOf(page, attempt), calls.ask(page.at, Component.inWindow)])
  if (onScreen === undefined || inWindow === undefined) return []
  const scale = await Boxes.scaleOf(page, attempt)
  const density = page.toolkit.hitTestsIgnoreScale ? await densityOf(page, inWindow, attempt) : 1
  const x = Math.round((inWindow.x + (point.x - onScreen.x) / scale) * density)
  const y = Math.round((inWindow.y + (point.y - onScreen.y) / scale) * density)
  // Chromium answers the first hit test with a guess from the boxes, and meanwhile asks the page. Only a repeated test
  // gives the page's answer.
  await calls.ask(page.at, Component.childAt(x, y))
  await calls.deadline.pause(truthWithinMs)
  const line = [await innermostAt(page.at, { x, y }, attempt)]
  for await (const above of Lookups.ancestors(calls, line[0] ?? page.at)) {
    if (isSame(page.at, line.at(-1))) break
    line.push(above)
  }
  return line
}

/**
 * The first point at which a click would reach a node. A point is passed over if it lies on a descendant whose native
 * role matches `intercepts`.
 */
export const pointOn = async (node: Node, attempt: Attempt, intercepts?: RegExp) => {
  const [page, area] = [pageOf(node), await partInView(node, attempt)]
  if (page === undefined || area === undefined) return undefined
  // A tree item's box includes all the items below it, so only its first line, which is its label, is aimed at.
  const height = node.role === "tree_item" ? Math.min(area.height, linePixels * attempt.scale) : area.height
  for (const point of Aim.pointsIn({ ...area, height })) {
    const line = await lineAt(page, point, attempt)
    // A hit test may end at the element that holds a run of text.
    if (node.role === "static_text" && node.parent && isSame(node.parent.at, line[0])) return point
    const depth = line.findIndex((each) => isSame(each, node.at))
    if (depth < 0) continue
    const natives = await Promise.all(line.slice(0, depth).map((each) => Lookups.native(attempt.calls, each)))
    if (!natives.some((native) => intercepts?.test(native))) return point
  }
  return undefined
}

const nestedRows = "tree item|list item|menu item"
const controls = "button|link|check box|entry|text$|combo box|slider"

/** A click on a row is not meant for a row below it, nor for a control in it unless that is all there is. */
export const aim: InputRules["aim"] = async (node, attempt) => {
  if (!node.isInPage && !node.isPage) return Aim.aim(node, attempt)
  if (Aim.isControl(node)) return pointOn(node, attempt)
  return pointOn(node, attempt, new RegExp(`${nestedRows}|${controls}`))
}

/** Firefox's hit test finds a row that has just left its list's view, so the boxes round a node are asked too. */
const isWhollyInView = async (node: Node, attempt: Attempt) => {
  const [own, ...around] = await Promise.all(Nearby.lineOf(node).map((each) => attempt.rules.boxOf(each, attempt)))
  const part = Box.clipped(own, around.filter(hasArea))
  return own && part && Boxes.area(part) === Boxes.area(own) && (await pointOn(node, attempt)) !== undefined
}

export const reveal: InputRules["reveal"] = async (node, attempt) => {
  const { calls, rules } = attempt
  if (await isWhollyInView(node, attempt)) return {}
  const isSent = await Deliver.offer(attempt, node.at, Component.scrollTo)
  await Motion.atRest(() => rules.boxOf(node, attempt), attempt)
  if (await pointOn(node, attempt)) return {}
  if (isSent === undefined) throw refusal(attempt, "the element is out of view, and the browser can't scroll to it")
  if (await partInView(node, attempt)) return { unconfirmed: "it was scrolled to, but something covers it" }
  throw failure(calls.gap?.detail ?? "the page was told to scroll to the element, but it did not come into view")
}

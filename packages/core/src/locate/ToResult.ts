/** The backends' facts in the shapes that users see. */

import * as Elements from "../match/Elements.js"
import { remembering } from "../match/Remembering.js"
import type { AppFacts, Element, WindowFacts } from "../port/index.js"
import type * as Results from "../request/Results.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Aim from "../wait/Aim.js"
import type { Look } from "../wait/Probe.js"
import * as Handles from "./Handles.js"

/** Results cut long texts short. What a caller's own code will test or compare must be whole. */
export type Extent = "cut" | "whole"

export const extentFor = (look: Look): Extent => (Aim.needs(look).isExhaustive ? "whole" : "cut")

const within = (extent: Extent, text: string) => (extent === "whole" ? text : Quote.excerpt(text))

export const label = (title: string | undefined, extent: Extent = "cut") =>
  title === undefined ? null : within(extent, Compare.tidy(title))

export const value = (element: Element, extent: Extent = "cut") => {
  const readable = Elements.readableValue(element)
  return readable === undefined ? null : within(extent, readable)
}

/** A wait's text, cut around `at`. */
export const text = (whole: string, at = 0) => ({
  text: Quote.excerpt(whole, at),
  ...(whole.length > Quote.excerptLength && { is_cut: true }),
})

export const target = ({ id, pid }: WindowFacts): Results.WindowTarget => ({ pid, window: id })

export const app = ({ ids, isActive, name, pid }: AppFacts): Results.App => ({
  name: Compare.tidy(name),
  pid,
  bundle_id: ids[0] ?? null,
  is_active: isActive === true,
  target: { pid },
})

export const window = remembering(
  (facts: WindowFacts): Results.Window => ({
    pid: facts.pid,
    window_id: facts.id,
    window_title: label(facts.title),
    bounds: facts.bounds,
    is_on_screen: facts.isOnScreen,
    is_minimized: facts.isMinimized,
    is_key: facts.isKey,
    target: target(facts),
  }),
)

/**
 * An element's bounds on the screen. They are null if the window's are unknown, as they are then only relative to it.
 */
export const bounds = (window: WindowFacts, element: Element | undefined) => (window.bounds && element?.bounds) ?? null

export const element = (window: WindowFacts, facts: Element, extent: Extent = "cut") => ({
  role: facts.role,
  native_role: facts.nativeRole,
  title: label(facts.title, extent) || null,
  value: value(facts, extent),
  identifier: facts.identifier || null,
  bounds: bounds(window, facts),
  is_enabled: Elements.is(facts, "enabled"),
  is_focused: Elements.is(facts, "focused"),
  is_checked: Elements.is(facts, "checked"),
  is_selected: Elements.is(facts, "selected"),
  is_expanded: Elements.is(facts, "expanded"),
})

export const found = (
  where: { readonly window: WindowFacts; readonly element: Element },
  extent: Extent = "cut",
): Results.FoundElement => {
  const { ref, role, title } = where.element
  const result = { ...element(where.window, where.element, extent), target: target(where.window) }
  return Handles.attach(result, { ref, role, title })
}

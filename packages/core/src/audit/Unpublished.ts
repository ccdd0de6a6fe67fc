/** The gaps for what an app shows and does not publish, which no later read will cure. */
import type { Bounds, ElementGap } from "../port/Element.js"
import * as Role from "../port/Role.js"

/** A toolkit publishes its dialogs, so none is lost in a canvas or among the rows that a list has not drawn. */
export const contentRoles: ReadonlyArray<Role.Role> = Role.all.filter((role) => role !== "window" && role !== "dialog")

export const unpublished = (
  reason: "no_accessibility" | "virtualized",
  detail: string,
  only = contentRoles,
): ElementGap => ({ reason, detail, hides: "children", only, isLasting: true })

const longestName = 60

/**
 * Names an element for a gap's detail, so that a person can find it: `the list "Files" (640×480 at 10,40)`. `names` are
 * its own and then its nearest ancestors', since a widget that draws itself seldom has one.
 */
export const nameArea = (role: Role.Role, names: ReadonlyArray<string>, box: Bounds | undefined) => {
  const nearest = names.findIndex((name) => name !== "")
  const name = JSON.stringify(names[nearest]?.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ").slice(0, longestName))
  const kind = role === "group" || role === "unknown" ? "area" : role
  const corner = box && box.x >= 0 && box.y >= 0 ? ` at ${box.x},${box.y}` : ""
  return [`the ${kind}`, name && `${nearest > 0 ? "in " : ""}${name}`, box && `(${box.width}×${box.height}${corner})`]
    .filter(Boolean)
    .join(" ")
}

export const painted = (area: string) =>
  unpublished("no_accessibility", `${area} is shown, but the app publishes nothing of what it draws there`)

export const undrawnRows = (area: string) =>
  unpublished("virtualized", `${area} exposes only what is in view or near it; scroll to the rest`)

export const noContent: ElementGap = {
  ...unpublished("no_accessibility", "the window publishes no content, so it is empty or its app draws it all"),
  only: undefined,
}

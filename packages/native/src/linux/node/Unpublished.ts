import { type ElementGap, Role } from "deskwait/port"

/** A toolkit publishes its dialogs, so none is lost in a canvas or among the rows that a list has not drawn. */
export const contentRoles: ReadonlyArray<Role.Role> = Role.all.filter((role) => role !== "window" && role !== "dialog")

/** A gap for something that an app shows in an element and does not publish, which no later read will cure. */
export const gap = (reason: "no_accessibility" | "virtualized", detail: string, only = contentRoles): ElementGap => ({
  reason,
  detail,
  hides: "children",
  only,
  isLasting: true,
})

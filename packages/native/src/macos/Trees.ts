/** A window's tree, and the gaps that show only in its shape. */
import type { DesktopError, Element, ElementGap, Gap, Role, Tree, TreeQuery, WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Attributes from "./Attributes.js"
import * as Elements from "./Elements.js"
import * as Gaps from "./Gaps.js"
import type { Helper } from "./Helper.js"
import * as Protocol from "./Protocol.js"

interface Branch {
  readonly node: Protocol.Node
  readonly children: Array<Branch>
}

const nest = ([first, ...rest]: Protocol.Tree["nodes"]) => {
  const root: Branch = { node: first, children: [] }
  const path = [root]
  for (const node of rest) {
    const branch = { node, children: [] }
    path[node.depth - 1]?.children.push(branch)
    path[node.depth] = branch
  }
  return root
}

const below = ({ children }: Branch): ReadonlyArray<Branch> => children.flatMap((child) => [child, ...below(child)])

const isWebArea = ({ node }: Branch) => node.role === "AXWebArea"

/** Accessibility has no names for these, so on a Mac they can't be told from a group or an image. */
const nameless: ReadonlyArray<Role.Role> = ["paragraph", "canvas", "row_header"]

const inChildren = (reason: Gap["reason"], detail: string): ElementGap => ({ reason, detail, hides: "children" })

const isDialog = ({ node }: Branch) => Elements.roleOf(node, undefined) === "dialog"

const holdsOnlyDialogs = (branch: Branch): boolean =>
  isDialog(branch) || (branch.children.length > 0 && branch.children.every(holdsOnlyDialogs))

/** A browser may not say that a dialog is modal, but it then leaves nothing else on the page. */
const showsModal = (page: Branch) => holdsOnlyDialogs(page) || below(page).some(({ node }) => node.values.AXModal === 1)

const gapsBelow = (branch: Branch): ReadonlyArray<ElementGap> => {
  const rowCount = branch.node.values.AXARIARowCount
  if (typeof rowCount === "number" && rowCount !== 0) {
    const rows = below(branch).filter(({ node }) => node.role === "AXRow").length
    // A page gives -1 for "more than these".
    if (rowCount < 0 || rowCount > rows) return [inChildren("virtualized", `a table exposes only ${rows} of its rows`)]
  }
  if (isWebArea(branch) && showsModal(branch)) {
    return [inChildren("obscured", "a modal dialog hides the page behind it")]
  }
  return []
}

/** A window that once had more was emptied, and then still has its title bar. */
const isBare = ({ children, node: window }: Branch) => {
  const isFrame = ({ node }: Branch) =>
    Elements.isTitleBarButton(node) || node.ref === window.values.AXTitleUIElement || node.role === "AXMenuBar"
  const wasEmptied = window.wasFuller === true && children.length > 0
  return children.every(isFrame) && !wasEmptied && window.cut === undefined
}

const gapsOfWindow = (root: Branch, window: WindowFacts, query: TreeQuery, hasLazyWeb: boolean) => {
  if (query.root !== undefined || query.rootOnly) return []
  const pages = hasLazyWeb && window.dialog === undefined ? below(root).filter(isWebArea) : undefined
  if (pages !== undefined && !pages.some((page) => page.children.length > 0)) {
    const advice = query.enableWeb ? "it takes about 2 s" : "pass web_accessibility: true (CLI: --web-accessibility)"
    return [inChildren("no_accessibility", `the window's web content is not built yet; ${advice}`)]
  }
  return isBare(root) ? [inChildren("no_accessibility", "the window publishes nothing but its title bar")] : []
}

const gapsOfRoles = ({ roles = [] }: TreeQuery): ReadonlyArray<ElementGap> =>
  roles
    .filter((role) => nameless.includes(role))
    .map((role) => ({ ...inChildren("no_accessibility", `macOS has no role ${role}; try another`), only: [role] }))

export const assemble = (window: WindowFacts, query: TreeQuery, { hasLazyWeb, nodes }: Protocol.Tree): Tree => {
  const top = nest(nodes)
  const defaults = new Set(nodes.map(({ values }) => values.AXDefaultButton))
  const convert = (branch: Branch, parent?: Protocol.Node): Element => {
    const { node } = branch
    const ofWindow = window.dialog === undefined ? "window" : "dialog"
    return Elements.make(node, {
      role: node.role === "AXWindow" && parent === undefined ? ofWindow : Elements.roleOf(node, parent),
      fields: query.fields,
      isDefault: defaults.has(node.ref),
      children: branch.children.map((child) => convert(child, node)),
      gaps: [
        ...(query.rootOnly ? [] : gapsBelow(branch)),
        ...(branch === top ? [...gapsOfWindow(top, window, query, hasLazyWeb), ...gapsOfRoles(query)] : []),
      ],
    })
  }
  // Browsers stop updating a page that nobody can see.
  const isStale = !window.isOnScreen && nodes.some(({ isInWeb }) => isInWeb)
  const stale: Gap = {
    reason: "obscured",
    detail: "the window is not on screen, so its web content may be out of date",
  }
  return { root: convert(top), gaps: isStale ? [stale] : [], isStale }
}

const unreached = ({ id, isOnScreen }: WindowFacts): Gap =>
  isOnScreen
    ? { reason: "no_accessibility", detail: `Accessibility can't reach window ${id}` }
    : { reason: "obscured", detail: `window ${id} is on another Space, and can be read once it has been in view` }

export const read = (helper: Helper, window: WindowFacts, query: TreeQuery): Effect.Effect<Tree, DesktopError> =>
  helper.read(Protocol.tree({ pid: window.pid, query: Attributes.query(window, query) }), query.withinMs).pipe(
    Effect.map((tree) => assemble(window, query, tree)),
    Effect.catchTag("Fault", (fault) => {
      const what = query.root === undefined ? `window ${window.id}` : "the element"
      const isUnreached = fault.reason === "unreachable" && query.root === undefined
      const gap = isUnreached ? unreached(window) : Gaps.ofFault(fault, `the app (pid ${window.pid})`, what)
      return Effect.succeed({ root: undefined, gaps: [gap] })
    }),
  )

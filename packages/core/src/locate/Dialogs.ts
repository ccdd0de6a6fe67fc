import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import * as Elements from "../match/Elements.js"
import * as Gaps from "../match/Gaps.js"
import * as Matcher from "../match/Matcher.js"
import * as Transcript from "../match/Transcript.js"
import type { Element, ElementRef, Gap, Role, Tree, WindowFacts } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import type { Dialog } from "../request/Results.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import type { ContainersFound, Resolver } from "./Resolver.js"
import * as Search from "./Search.js"
import * as ToResult from "./ToResult.js"

/** A dialog window, or with `root` a dialog drawn inside a window. */
export interface DialogContainer extends Search.Container {
  readonly key: ElementRef | number
}

const describeMs = 1_000
const treeWaitMs = 300
const treeRetryMs = 10

/**
 * Whether the dialog is one of `windows`, or is owned by one directly or through other dialogs. A dialog with no known
 * owner counts as belonging to each ordinary window of its process.
 */
const belongsTo = (windows: ReadonlyArray<WindowFacts>, all: ReadonlyArray<WindowFacts>, dialog: WindowFacts) => {
  const line = new Set<WindowFacts>()
  for (let each: WindowFacts | undefined = dialog; each !== undefined && !line.has(each); ) {
    const owner: number | undefined = each.dialog?.owner
    line.add(each)
    each = all.find(({ id }) => id === owner)
  }
  const isOwnerless =
    dialog.dialog?.owner === undefined && windows.some((each) => each.pid === dialog.pid && !each.dialog)
  return isOwnerless || windows.some((window) => line.has(window))
}

/** The dialogs that have windows of their own. The list of windows already shows them. */
export const native = ({ windows: { all, value: meant } }: ContainersFound): ReadonlyArray<DialogContainer> =>
  all.filter((window) => window.dialog && belongsTo(meant, all, window)).map((window) => ({ window, key: window.id }))

/** Which of the dialogs that are drawn inside a window are meant. */
export type SheetTitle = Pick<Target, "title" | "title_contains">

/**
 * Finds dialog windows, and also the dialogs that are drawn inside a window, which takes a search of each window. With
 * `sheet`, it finds only the second kind.
 */
export const finder = ({ reader }: Resolver, sheet?: SheetTitle) => {
  const search = Search.make(reader, Matcher.compile({ role: "dialog", any: true, ...sheet }))
  return (look: Look, containers: ContainersFound) => {
    const hosts = containers.value.filter(({ window }) => window.dialog === undefined)
    return Effect.map(search(look, hosts), ({ gaps, value, ...found }) => {
      const inside = value.map(({ element: { ref }, window }): DialogContainer => ({ window, root: ref, key: ref }))
      return {
        ...found,
        gaps: [...containers.gaps, ...gaps],
        value: sheet ? inside : [...native(containers), ...inside],
      }
    })
  }
}

const fieldRoles: ReadonlyArray<Role.Role> = ["text_field", "text_area", "password_field"]
const prose: ReadonlyArray<Role.Role> = ["static_text", "paragraph", "heading"]
const mostListed = 50

/** The text inside elements with these roles is a label, a value or a row, and is no part of the dialog's message. */
const controls = /button|_field$|_box$|^(text_area|table|list|list_item|tree|tree_item)$/

const staticTexts = (element: Element): ReadonlyArray<string> => {
  if (prose.includes(element.role)) return [Transcript.of(element).text]
  const inside = controls.test(element.role) ? [] : element.children.flatMap(staticTexts)
  // A tab holds its own label in some toolkits, and its whole page in others.
  return element.role === "tab" && inside[0] === element.title ? inside.slice(1) : inside
}

/** The button that opens a drop-down is a part of it, and GTK may name it after nothing that is shown. */
const buttonsIn = (element: Element): ReadonlyArray<Element> =>
  element.role === "combo_box"
    ? []
    : [...(element.role === "button" ? [element] : []), ...element.children.flatMap(buttonsIn)]

export const shape = (
  { root: ref, window }: DialogContainer,
  root: Element | undefined,
  extent: ToResult.Extent = "cut",
): Dialog => {
  const most = extent === "whole" ? undefined : mostListed
  const label = (text: string | undefined) => ToResult.label(text, extent)
  const elements = Elements.flatten(root)
  const isNative = ref === undefined
  return {
    window_id: window.id,
    target: ToResult.target(window),
    title: label(isNative ? window.title : root?.title),
    role: isNative ? "dialog" : "sheet",
    is_modal: (isNative && window.dialog?.isModal === true) || (root !== undefined && Elements.is(root, "modal")),
    is_file_dialog: root !== undefined && Elements.is(root, "file_dialog"),
    bounds: isNative ? window.bounds : ToResult.bounds(window, root),
    buttons: (root === undefined ? [] : buttonsIn(root))
      .filter(({ title }) => label(title))
      .slice(0, most)
      .map((button) => ({
        title: label(button.title) ?? "",
        is_enabled: Elements.is(button, "enabled"),
        is_default: Elements.is(button, "default"),
      })),
    text_fields: elements
      .filter(({ role }) => fieldRoles.includes(role))
      .slice(0, most)
      .map((field) => ({
        title: label(field.title) ?? "",
        value: ToResult.value(field, extent),
      })),
    static_texts: (root === undefined ? [] : staticTexts(root)).flatMap((text) => label(text) || []).slice(0, most),
  }
}

/** Whether a dialog publishes nothing but empty containers, and a gap says that there is more to it. */
const isUnbuilt = ({ root }: Tree) => {
  const inside = Elements.flatten(root).slice(1)
  const hasMore = Boolean(root?.gaps?.length) || Elements.gapsOf(inside).some(Gaps.isLasting)
  return root === undefined || (hasMore && inside.every(Elements.isMereFrame))
}

/**
 * Reads what each dialog holds. A new one may be there a moment before its content, so that is waited out: libadwaita,
 * for one, publishes a dialog some milliseconds before anything in it.
 */
export const describe = (
  { reader }: Resolver,
  look: Look,
  dialogs: ReadonlyArray<DialogContainer>,
  extent: ToResult.Extent = "cut",
) =>
  Search.inEach(dialogs, (dialog) =>
    Effect.gen(function* () {
      const brief = extent === "whole" ? look : yield* Reader.briefly(look, describeMs)
      const { key: _, ...container } = dialog
      const read = (each: Look) => Search.read(reader, each, container, { fields: ["title", "value", "bounds"] })
      let tree = yield* read(brief)
      const giveUpAt = Math.min(look.deadline, (yield* Moment.millis) + treeWaitMs)
      while (isUnbuilt(tree) && look.stage === "waiting" && (yield* Moment.millis) < giveUpAt) {
        yield* Effect.sleep(treeRetryMs)
        tree = yield* read(yield* Moment.afresh(brief))
      }
      const { gaps, root } = Elements.trusted(tree)
      const described = shape(dialog, root, extent)
      // If the buttons were found, a lasting gap such as an unpublished preview is not worth reporting.
      const matters = (gap: Gap) => extent === "whole" || !Gaps.isLasting(gap) || described.buttons.length === 0
      return { value: [described], gaps: [...gaps, ...Elements.gapsOf(Elements.flatten(root)).filter(matters)] }
    }),
  ).pipe(Effect.map(Search.merge))

import {
  Record as Dictionary,
  Boolean as Flag,
  Array as List,
  Literal,
  NullOr,
  Number as Num,
  optional,
  Struct,
  String as Text,
  Unknown,
} from "effect/Schema"
import { gapReasons } from "../port/index.js"

const Gap = Struct({ reason: Literal(...gapReasons), detail: Text })
const Box = Struct({ x: Num, y: Num, width: Num, height: Num })
const Bounds = NullOr(Box)
const WindowTarget = Struct({ pid: Num, window: Num })
/** The arguments that name one window. */
export type WindowTarget = typeof WindowTarget.Type

const App = Struct({
  name: Text,
  pid: Num,
  bundle_id: NullOr(Text),
  is_active: Flag,
  target: Struct({ pid: Num }),
})
/** A running app. It is a target too. */
export type App = typeof App.Type

const Window = Struct({
  pid: Num,
  window_id: Num,
  window_title: NullOr(Text),
  bounds: Bounds,
  is_on_screen: Flag,
  is_minimized: Flag,
  is_key: Flag,
  target: WindowTarget,
})
/** A window of an app. It is a target too. */
export type Window = typeof Window.Type

const Dialog = Struct({
  window_id: Num,
  target: WindowTarget,
  title: NullOr(Text),
  /** "dialog" has a window of its own; "sheet" is drawn inside the window, as sheets and web dialogs are. */
  role: Literal("dialog", "sheet"),
  is_modal: Flag,
  is_file_dialog: Flag,
  bounds: Bounds,
  buttons: List(Struct({ title: Text, is_enabled: Flag, is_default: Flag })),
  text_fields: List(Struct({ title: Text, value: NullOr(Text) })),
  static_texts: List(Text),
})
/** A dialog, with what it says and offers. It is a target too. */
export type Dialog = typeof Dialog.Type

const elementFields = {
  role: Text,
  native_role: Text,
  title: NullOr(Text),
  value: NullOr(Text),
  identifier: NullOr(Text),
  bounds: Bounds,
  is_enabled: Flag,
  is_focused: Flag,
  is_checked: Flag,
  is_selected: Flag,
  is_expanded: Flag,
}

/** With a pattern: each of its groups, by its number from 1 and by its name. One that took no part is null. */
const groups = optional(Dictionary({ key: Text, value: NullOr(Text) }))

const FoundElement = Struct({
  ...elementFields,
  target: WindowTarget,
  /** What `value_matches` or `title_matches` matched. */
  text: optional(Text),
  groups,
  /** Set if `text` is only an excerpt of what matched. */
  is_cut: optional(Flag),
})
/** An element as it was found. It is a target too, for conditions, reads and actions. */
export type FoundElement = typeof FoundElement.Type

const ListedElement = Struct({ id: Num, depth: Num, ...elementFields })
/** An element of a snapshot, with the `id` to act on. */
export type ListedElement = typeof ListedElement.Type

const NearMiss = Struct({ role: optional(Text), title: Text, why: Text })
/** Something that came close to what was sought, and why it was not it. */
export type NearMiss = typeof NearMiss.Type

const observedFields = {
  apps: optional(List(App)),
  windows: optional(List(Window)),
  dialogs: optional(List(Dialog)),
  matches: optional(List(FoundElement)),
  match_count: optional(Num),
  text: optional(Text),
  /** The text is an excerpt. */
  is_cut: optional(Flag),
  element_count: optional(Num),
}

const Observation = Struct({
  ...observedFields,
  near_misses: optional(List(NearMiss)),
  /** For `any` and `all`: an observation for each part, by name. */
  branches: optional(Dictionary({ key: Text, value: Unknown })),
})
/** What a wait's last look saw. Which fields it has depends on the condition. */
export type Observation = typeof Observation.Type

const Match = Struct({
  ...observedFields,
  groups,
  before: optional(Text),
  reason: optional(Text),
  seen: optional(Flag),
  /** For `pixels_change`: the box on the screen round what differs. */
  area: optional(Box),
})
/** What a wait found. Which fields it has depends on the condition. */
export type Match = typeof Match.Type

const Settle = Struct({ settled: Flag, waited_ms: Num })
/** Whether a window became quiet, and how long it was given. */
export type Settle = typeof Settle.Type

const waitFields = {
  elapsed_ms: Num,
  polls: Num,
  match: optional(Match),
  last_observation: optional(Observation),
  /** After a timeout: what the looks saw, with consecutive equal ones folded into a line. */
  history: optional(List(Text)),
  inspection: optional(Struct({ snapshot_id: NullOr(Text), elements: List(ListedElement) })),
  settle: optional(Settle),
  gaps: List(Gap),
  note: optional(Text),
}

export const WaitResult = Struct({ until: Text, status: Literal("matched", "timed_out"), ...waitFields })
/** How a wait ended. A timeout with no `gaps` means that the condition did not hold. */
export type WaitResult = typeof WaitResult.Type

const readFields = { gaps: List(Gap), note: optional(Text) }

export const AppsResult = Struct({ apps: List(App), ...readFields })
/** The apps on the desktop, and what could not be seen. */
export type AppsResult = typeof AppsResult.Type

export const WindowsResult = Struct({ windows: List(Window), ...readFields })
/** Windows, front first, and what could not be seen. */
export type WindowsResult = typeof WindowsResult.Type

export const DialogsResult = Struct({ dialogs: List(Dialog), ...readFields })
/** The open dialogs, and what could not be seen. */
export type DialogsResult = typeof DialogsResult.Type

export const TextResult = Struct({ text: Text, target: NullOr(WindowTarget), ...readFields })
/** A text, the window that it is from, and what could not be seen. */
export type TextResult = typeof TextResult.Type

const snapshotFields = { snapshot_id: NullOr(Text), target: NullOr(WindowTarget), ...readFields }

export const InspectResult = Struct({ elements: List(ListedElement), ...snapshotFields })
/** A snapshot: elements with ids to act on, and what could not be seen. */
export type InspectResult = typeof InspectResult.Type

export const StateResult = Struct({
  state: Text,
  /** When `state` is only what has changed: the ids that its lines are about. */
  added: optional(List(Num)),
  removed: optional(List(Num)),
  changed: optional(List(Num)),
  settle: optional(Settle),
  ...snapshotFields,
})
/** A snapshot as indented text, and what could not be seen. */
export type StateResult = typeof StateResult.Type

/** The target of an action's result. If what `open` started has shown no window, only its name may be known. */
const ActTarget = Struct({ pid: optional(Num), window: optional(Num), app: optional(Text) })

const actFields = {
  element: optional(FoundElement),
  after: optional(FoundElement),
  window: optional(Window),
  app: optional(App),
  target: ActTarget,
  /** False if it was sent, but could not be seen to take effect. `note` then says why. */
  confirmed: Flag,
  note: optional(Text),
  changes: optional(StateResult),
  expect: optional(WaitResult),
}

export const ActResult = Struct(actFields)
/** What an action was on, what came of it, and how its `expect` ended. It is a target too. */
export type ActResult = typeof ActResult.Type

const { app: _app, window: _window, ...onElement } = actFields

export const ActionResult = Struct({ ...onElement, element: FoundElement })
/** The result of a click or of typing, which always has an element. */
export type ActionResult = typeof ActionResult.Type

const Status = Literal("matched", "timed_out", "failed")

const stepFields = {
  /** Counted from 1. */
  step: Num,
  name: optional(Text),
  status: Status,
  until: optional(Text),
  do: optional(Text),
  /** The branch of `any` that won. */
  branch: optional(Text),
  /** The result of each part of `all`, by name. */
  branches: optional(Dictionary({ key: Text, value: Unknown })),
  ...waitFields,
  ...actFields,
  target: optional(ActTarget),
  confirmed: optional(Flag),
  error: optional(Struct({ code: Text, message: Text })),
  /** Set if the step is optional and timed out with no gaps, so that the run went on. */
  optional: optional(Flag),
}

/** The numbers of the steps that an `if` left out. */
const skipped = optional(List(Num))

const StepResult = Struct({
  ...stepFields,
  /** How many rounds a repeat began. Its `steps` and `skipped` are those of the last. */
  rounds: optional(Num),
  steps: optional(List(Struct(stepFields))),
  skipped,
})
/** How one step of a workflow ended. */
export type StepResult = typeof StepResult.Type

export const WorkflowResult = Struct({ status: Status, elapsed_ms: Num, steps: List(StepResult), skipped })
/** How a workflow ended, with each step that ran. */
export type WorkflowResult = typeof WorkflowResult.Type

/** A result and the PNG that goes with it, if any. */
export interface Answer<A> {
  readonly result: A
  readonly image?: Uint8Array | undefined
}

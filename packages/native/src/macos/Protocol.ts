/**
 * The messages to and from the helper, one JSON object a line. `swift/Sources/DeskwaitHelper/Protocol.swift` is the
 * other side.
 */
import { type Bounds, readLimits, type Topic } from "deskwait/port"
import * as Data from "effect/Data"
import * as Schema from "effect/Schema"

export const version = 2

/** The raw AXErrors that mean more than "it failed". */
export const AXError = {
  success: 0,
  failure: -25200,
  invalidUIElement: -25202,
  cannotComplete: -25204,
  attributeUnsupported: -25205,
  actionUnsupported: -25206,
} as const

const Reason = Schema.Literal(
  "covered",
  "dead",
  "deadline",
  "denied",
  "detached",
  "disabled",
  "failed",
  "locked",
  "malformed",
  "sessionless",
  "unfocused",
  "unreachable",
  "unresponsive",
  "unsupported",
)

/**
 * Why a request has no answer. A reason that the helper gave means that it sent no input. The three that this client
 * adds leave that open: the helper ended (`lost`), did not reply in time (`late`), or sent a reply that could not be
 * decoded (`garbled`).
 */
export class Fault extends Data.TaggedError("Fault")<{
  readonly reason: typeof Reason.Type | "lost" | "late" | "garbled"
  /** The raw AXError or errno. */
  readonly code?: number | undefined
}> {}

const maybe = Schema.optional
const Pair = Schema.Tuple(Schema.Finite, Schema.Finite)
const Names = Schema.Array(Schema.String)
const Frame = Schema.Tuple(Schema.Finite, Schema.Finite, Schema.Finite, Schema.Finite)

export const boundsOf = ([x, y, width, height]: typeof Frame.Type): Bounds => ({ x, y, width, height })

/** An element's attributes, by name. An attribute whose value is another element is given as that element's ref. */
const Values = Schema.Record({
  key: Schema.String,
  value: Schema.Union(Schema.String, Schema.Finite, Pair, Schema.Struct({ refs: Names })),
})
export type Values = typeof Values.Type
type Datum = Values[string] | undefined

export const isPair = (datum: Datum): datum is typeof Pair.Type => Array.isArray(datum)
export const refsIn = (datum: Datum) => (typeof datum === "object" && "refs" in datum ? datum.refs : undefined)
export const boxIn = ({ AXPosition: at, AXSize: size }: Values) =>
  isPair(at) && isPair(size) ? boundsOf([...at, ...size]) : undefined

export const Message = Schema.parseJson(
  Schema.Union(
    Schema.Struct({ id: Schema.Int, ok: Schema.Object }),
    Schema.Struct({ id: Schema.Int, fault: Schema.Struct({ reason: Reason, code: maybe(Schema.Int) }) }),
    Schema.Struct({ hint: Schema.Struct({ kind: Schema.String, pid: maybe(Schema.Int) }) }),
    Schema.Struct({ version: Schema.Int }),
  ),
)

const Session = Schema.Literal("open", "locked", "missing")

const Status = Schema.Struct({
  isTrusted: Schema.Boolean,
  canCapture: Schema.Boolean,
  hasPrivateCalls: Schema.Boolean,
  session: Session,
})
export type Status = typeof Status.Type

const Processes = Schema.Array(
  Schema.Struct({
    pid: Schema.Int,
    startedAt: Schema.String,
    name: Schema.String,
    ids: Names,
    isActive: Schema.Boolean,
  }),
)

/**
 * An entry in the window server's list. It may be a window on any Space, but also a sheet, a toolbar strip, or a window
 * that was closed.
 */
const Surface = Schema.Struct({
  id: Schema.Int,
  pid: Schema.Int,
  layer: Schema.Int,
  isOnScreen: Schema.Boolean,
  isTransparent: Schema.Boolean,
  frame: Frame,
  title: maybe(Schema.String),
  /** Whether the surface's Space is the one in view. It is given only for a surface that is off screen. */
  space: maybe(Schema.Literal("current", "other", "unassigned")),
  spaceIds: maybe(Schema.Array(Schema.Number)),
})
export type Surface = typeof Surface.Type

const Surfaces = Schema.Struct({ surfaces: Schema.Array(Surface), session: Session, hasStageManager: Schema.Boolean })
export type Surfaces = typeof Surfaces.Type

/** Raw AXErrors by attribute. */
const Errors = maybe(Schema.Record({ key: Schema.String, value: Schema.Int }))

const Window = Schema.Struct({
  id: Schema.Int,
  role: Schema.String,
  subrole: maybe(Schema.String),
  title: maybe(Schema.String),
  identifier: maybe(Schema.String),
  isListed: Schema.Boolean,
  isMinimized: Schema.Boolean,
  isModal: Schema.Boolean,
  isFocused: Schema.Boolean,
  hasButtons: Schema.Boolean,
  hasCancelButton: Schema.Boolean,
  isFullScreen: Schema.Boolean,
  size: maybe(Pair),
  backgroundTabs: Names,
  errors: Errors,
})
export type Window = typeof Window.Type

const Listing = Schema.Struct({
  windows: Schema.Array(Window),
  attachments: Schema.Array(
    Schema.Struct({ id: maybe(Schema.Int), owner: Schema.Int, position: maybe(Pair), size: maybe(Pair) }),
  ),
  unidentified: Schema.NonNegativeInt,
  isHidden: Schema.Boolean,
  died: Schema.Array(Schema.Int),
  errors: Errors,
})
export type Listing = typeof Listing.Type

const Node = Schema.Struct({
  ref: Schema.String,
  depth: Schema.Int.pipe(Schema.between(0, readLimits.depth)),
  role: Schema.String,
  subrole: maybe(Schema.String),
  isInWeb: Schema.Boolean,
  isInClosedMenu: Schema.Boolean,
  values: Values,
  errors: Errors,
  lost: maybe(Names),
  clipped: maybe(Names),
  cut: maybe(Schema.Literal("children", "count", "cycle", "deadline", "depth", "failed", "torn", "unresponsive")),
  wasFuller: maybe(Schema.Boolean),
})
export type Node = typeof Node.Type

/**
 * Whether the nodes are one tree in depth-first order: a single root, and no node more than one level below the one
 * before it.
 */
const isOneTree = (nodes: ReadonlyArray<Node>) =>
  nodes.every(({ depth }, index) => {
    const before = nodes[index - 1]
    return before === undefined ? depth === 0 : depth > 0 && depth <= before.depth + 1
  })

const Tree = Schema.Struct({
  nodes: Schema.NonEmptyArray(Node).pipe(Schema.filter(isOneTree)),
  hasLazyWeb: Schema.Boolean,
  popups: Schema.Array(Surface),
})
export type Tree = typeof Tree.Type

export interface TreeQuery {
  readonly window: number
  readonly root: string | undefined
  /** The roles and subroles to read `attributes` of; undefined for all. */
  readonly sought: ReadonlyArray<string> | undefined
  readonly attributes: ReadonlyArray<string>
  /** More attributes, for every element that is not in a web page. */
  readonly outsidePages: ReadonlyArray<string>
  /** More attributes, by role or subrole, sought or not. */
  readonly extras: Readonly<Record<string, ReadonlyArray<string>>>
  readonly skipBelow: ReadonlyArray<string>
  readonly rootOnly: boolean
  readonly closedMenus: boolean
  readonly menuBar: boolean
  /** The ids of the app's windows, which must not be taken for popups. */
  readonly listed: ReadonlyArray<number>
  readonly enableWeb: boolean
  readonly limits: Readonly<Record<keyof typeof readLimits, number>>
}

/**
 * The reply to input that was sent. `code` is the raw AXError, and is missing if the app did not return from the call.
 */
const Receipt = Schema.Struct({ code: maybe(Schema.Int) })
export type Receipt = typeof Receipt.Type

export type Value =
  | { readonly text: string }
  | { readonly flag: boolean }
  | { readonly number: number }
  | { readonly refs: ReadonlyArray<string> }

export interface Stroke {
  readonly code: number
  readonly isDown: boolean
  readonly flags: number
  readonly text?: string | undefined
}

export interface Gesture {
  readonly x: number
  readonly y: number
  readonly button: "left" | "right" | "middle"
  /** With zero clicks, the pointer only moves. */
  readonly clicks: number
  /** How far the wheel turns, in points. Positive is up and left. */
  readonly wheelX: number
  readonly wheelY: number
}

const Text = maybe(Schema.String)
const Layout = Schema.Array(Schema.Struct({ code: Schema.Int, plain: Text, shifted: Text, withCommand: Text }))
export type Layout = typeof Layout.Type

export interface Request<A> {
  readonly body: { readonly op: string; readonly pid?: number }
  readonly reply: Schema.Schema<A>
}

const op =
  <Args extends object = object>(name: string) =>
  <A>(reply: Schema.Schema<A>) =>
  (args: Args): Request<A> => ({ body: { op: name, ...args }, reply })

type Pid = { readonly pid: number }
type Ids = ReadonlyArray<number>
/** What a request is about: the element with this ref, or without a ref this window, or without either the app. */
type On = Pid & { readonly window?: number; readonly ref?: string | undefined }

export const status = op("status")(Status)({})
/** Raises the system's prompts for the permissions that are missing. */
export const prompt = op("prompt")(Status)({})
export const pulse = op("pulse")(Schema.Struct({ longestCallMs: Schema.Finite }))({})
export const apps = op("apps")(Processes)({})
export const withPid = op<Pid>("process")(Processes)
export const withName = op<{ name: string }>("processes")(Processes)
export const surfaces = op<{ pids: Ids }>("surfaces")(Surfaces)
export const cover = op<{ window: number }>("cover")(
  Schema.Struct({ above: Schema.Array(Frame), displays: Schema.Array(Frame) }),
)
export const windows = op<Pid & { surfaces: Ids; expected: Ids; seeksTabs?: boolean }>("windows")(Listing)
export const tree = op<Pid & { query: TreeQuery }>("tree")(Tree)
export const describe = op<On & { names: ReadonlyArray<string> }>("describe")(
  Schema.Struct({ isInWeb: Schema.Boolean, isReadOnly: Schema.Boolean, values: Values }),
)
export const front = op<On>("front")(Schema.Struct({ isInFront: Schema.Boolean }))
export const perform = op<On & { name: string }>("perform")(Receipt)
export const write = op<On & { name: string; value: Value }>("write")(Receipt)
export const keys = op<On & { strokes: ReadonlyArray<Stroke> }>("keys")(Receipt)
export const pointer = op<On & { gesture: Gesture }>("pointer")(Receipt)
export const quit = op<Pid>("quit")(Receipt)
export const layout = op("layout")(Layout)({})
export const turn = op<{ isWanted: boolean }>("turn")(Schema.Struct({ isHeld: Schema.Boolean }))
export const findApp = op<{ name: string | undefined; file: string | undefined }>("findApp")(
  Schema.Struct({ path: Text }),
)
export const launch = op<{ path: string; file: string | undefined }>("launch")(
  Schema.Struct({ pid: Schema.Int, bundleId: Text }),
)
export const retain = op<Pid & { refs: ReadonlyArray<string> }>("retain")(Schema.Object)
export const release = op<Pid & { refs: ReadonlyArray<string> }>("release")(Schema.Object)
export const watch = op<{ topic: Topic }>("watch")(Schema.Object)
export const unwatch = op<{ topic: Topic }>("unwatch")(Schema.Object)
/** Ends the request with the id `target` early. The cancellation itself gets no reply. */
export const cancel = op<{ target: number }>("cancel")(Schema.Never)

/** The requests that change something on the desktop. */
export const inputs: ReadonlyArray<string> = ["perform", "write", "keys", "pointer", "quit", "launch"]

/**
 * Swift refuses JSON that holds half of a surrogate pair. A round trip through UTF-8 replaces such a half with U+FFFD.
 */
const wellFormed = (_key: string, value: unknown) => (typeof value === "string" ? Buffer.from(value).toString() : value)

export const encode = (id: number, body: object, withinMs: number) =>
  Buffer.from(`${JSON.stringify({ id, withinMs, ...body }, wellFormed)}\n`)

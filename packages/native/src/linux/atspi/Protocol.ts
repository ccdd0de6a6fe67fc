/** The AT-SPI2 calls that deskwait makes. */
import type { Bounds } from "deskwait/port"
import { type Decoder, method } from "../dbus/Message.js"
import * as Types from "../dbus/Types.js"
import { States } from "./States.js"

export const rootPath = "/org/a11y/atspi/accessible/root"
export const nullPath = "/org/a11y/atspi/null"
export const registry = "org.a11y.atspi.Registry"

/** An object, which may belong to another connection than the one that names it. */
export interface Reference {
  readonly owner: string
  readonly path: string
}

/** Whether a reference names an object. An app gives a null path, or an empty owner, where there is none. */
export const isReal = (at: Reference | undefined): at is Reference => Boolean(at?.owner) && at?.path !== nullPath

export const reference: Decoder<Reference> = {
  signature: "(so)",
  read: (body) => ({ owner: body.align(8).busName(), path: body.path() }),
}
const references = Types.array(reference)

const words = Types.array(Types.uint)
const states: Decoder<States> = {
  signature: "au",
  read: (body) => {
    const [low = 0, high = 0] = words.read(body)
    return new States(low, high)
  },
}

const rectangle: Decoder<Bounds> = {
  signature: "(iiii)",
  read: (body) => ({ x: body.align(8).int(), y: body.int(), width: body.int(), height: body.int() }),
}

const fourInts: Decoder<Bounds> = { ...rectangle, signature: "iiii" }

export const Relation = { labelledBy: 2, controls: 3, flowsTo: 10, flowsFrom: 11 } as const
const relations = Types.array({
  signature: "(ua(so))",
  read: (body) => ({ type: body.uint(), targets: references.read(body) }),
})

const named = (name: string) => `org.a11y.atspi.${name}`
const accessible = named("Accessible")

export const Accessible = {
  role: method(accessible, "GetRole", Types.uint),
  roleName: method(accessible, "GetRoleName", Types.string),
  states: method(accessible, "GetState", states),
  name: Types.property(accessible, "Name", Types.string),
  description: Types.property(accessible, "Description", Types.string),
  id: Types.property(accessible, "AccessibleId", Types.string),
  parent: Types.property(accessible, "Parent", reference),
  index: method(accessible, "GetIndexInParent", Types.int),
  childCount: Types.property(accessible, "ChildCount", Types.int),
  children: method(accessible, "GetChildren", references),
  childAt: (index: number) => method(accessible, "GetChildAtIndex", reference, Types.ints("i", index)),
  attributes: method(accessible, "GetAttributes", Types.dictionary),
  relations: method(accessible, "GetRelationSet", relations),
  interfaces: method(accessible, "GetInterfaces", {
    signature: "as",
    read: (body) => body.array(4, () => body.string().replace(named(""), "")),
  }),
}

export const Application = {
  toolkit: Types.property(named("Application"), "ToolkitName", Types.string),
  version: Types.property(named("Application"), "ToolkitVersion", Types.string),
  oldVersion: Types.property(named("Application"), "Version", Types.string),
  address: method(named("Application"), "GetApplicationBusAddress", Types.string),
}

/** AT-SPI's scroll type ANYWHERE, which scrolls no further than it takes to bring the object into view. */
const anywhereInView = 6

export const Component = {
  onScreen: method(named("Component"), "GetExtents", rectangle, Types.ints("u", 0)),
  inWindow: method(named("Component"), "GetExtents", rectangle, Types.ints("u", 1)),
  contains: (x: number, y: number) => method(named("Component"), "Contains", Types.boolean, Types.ints("iiu", x, y, 1)),
  childAt: (x: number, y: number) =>
    method(named("Component"), "GetAccessibleAtPoint", reference, Types.ints("iiu", x, y, 1)),
  childOnScreen: (x: number, y: number) =>
    method(named("Component"), "GetAccessibleAtPoint", reference, Types.ints("iiu", x, y, 0)),
  layer: method(named("Component"), "GetLayer", Types.uint),
  grabFocus: method(named("Component"), "GrabFocus", Types.boolean),
  scrollTo: method(named("Component"), "ScrollTo", Types.boolean, Types.ints("u", anywhereInView)),
}

export const Text = {
  length: Types.property(named("Text"), "CharacterCount", Types.int),
  all: method(named("Text"), "GetText", Types.string, Types.ints("ii", 0, -1)),
  upTo: (end: number) => method(named("Text"), "GetText", Types.string, Types.ints("ii", 0, end)),
  firstCodePoint: method(named("Text"), "GetCharacterAtOffset", Types.int, Types.ints("i", 0)),
  firstCharacter: method(
    named("Text"),
    "GetStringAtOffset",
    { signature: "sii", read: (body) => body.string() },
    Types.ints("iu", 0, 0),
  ),
  firstCharacterBox: method(named("Text"), "GetCharacterExtents", fourInts, Types.ints("iu", 0, 1)),
  selected: method(
    named("Text"),
    "GetSelection",
    { signature: "ii", read: (body) => Math.abs(body.int() - body.int()) },
    Types.ints("i", 0),
  ),
  replace: (text: string) => method(named("EditableText"), "SetTextContents", Types.boolean, Types.strings(text)),
}

export const Value = {
  current: Types.property(named("Value"), "CurrentValue", Types.double),
  minimum: Types.property(named("Value"), "MinimumValue", Types.double),
  maximum: Types.property(named("Value"), "MaximumValue", Types.double),
  set: (value: number) =>
    method("org.freedesktop.DBus.Properties", "Set", Types.nothing, {
      signature: "ssv",
      write: (body) => body.string(named("Value")).string("CurrentValue").signature("d").double(value),
    }),
}

export const Action = {
  count: Types.property(named("Action"), "NActions", Types.int),
  name: (index: number) => method(named("Action"), "GetName", Types.string, Types.ints("i", index)),
  perform: (index: number) => method(named("Action"), "DoAction", Types.boolean, Types.ints("i", index)),
}

export const Selection = {
  count: Types.property(named("Selection"), "NSelectedChildren", Types.int),
  clear: method(named("Selection"), "ClearSelection", Types.boolean),
  first: method(named("Selection"), "GetSelectedChild", reference, Types.ints("i", 0)),
  select: (index: number) => method(named("Selection"), "SelectChild", Types.boolean, Types.ints("i", index)),
}

export const Table = {
  columnCount: Types.property(named("Table"), "NColumns", Types.int),
  cell: (row: number, column: number) =>
    method(named("Table"), "GetAccessibleAt", reference, Types.ints("ii", row, column)),
}

const Match = { all: 1, any: 2 }
const canonicalOrder = 1

export const Collection = {
  /** Descendants with any of these roles, in document order. */
  withRoles: (roles: ReadonlyArray<number>, atMost: number) => {
    const bits = [0, 1, 2, 3, 4].map((word) =>
      roles.reduce((set, role) => (role >> 5 === word ? set | (1 << (role & 31)) : set), 0),
    )
    return method(named("Collection"), "GetMatches", references, {
      signature: "(aiia{ss}iaiiasib)uib",
      write: (body) => {
        const set = (values: Array<number>, alignment = 4) => body.array(alignment, values, (value) => body.int(value))
        set([0, 0]).int(Match.all) // states
        set([], 8).int(Match.all) // attributes
        set(bits).int(Match.any)
        set([]).int(Match.all) // interfaces
        body.int(0).int(canonicalOrder).int(atMost).int(1)
      },
    })
  },
}

export const Registry = {
  path: "/org/a11y/atspi/registry",
  /** This is the oldest form of the call, which every version of the registry accepts. */
  register: (event: string) => method(registry, "RegisterEvent", Types.nothing, Types.strings(event)),
}

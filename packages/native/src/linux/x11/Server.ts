import { Connection, type Screen } from "./Connection.js"
import * as Display from "./Display.js"
import * as Requests from "./Requests.js"

/** EWMH's basic window types. A helper is part of the desktop, or of another window. */
const kinds = {
  NORMAL: "window",
  UTILITY: "window",
  TOOLBAR: "window",
  MENU: "window",
  SPLASH: "splash",
  NOTIFICATION: "window",
  DIALOG: "dialog",
  DESKTOP: "helper",
  DOCK: "helper",
  DROPDOWN_MENU: "helper",
  POPUP_MENU: "helper",
  TOOLTIP: "helper",
  COMBO: "helper",
  DND: "helper",
} as const

export type Kind = (typeof kinds)[keyof typeof kinds]

/** The properties whose change can alter what is read. */
export const properties = [
  "AT_SPI_BUS",
  "WM_CLASS",
  "WM_NAME",
  "WM_STATE",
  "WM_TRANSIENT_FOR",
  "_GTK_APPLICATION_ID",
  "_GTK_FRAME_EXTENTS",
  "_KDE_NET_WM_DESKTOP_FILE",
  "_NET_ACTIVE_WINDOW",
  "_NET_CLIENT_LIST",
  "_NET_CLIENT_LIST_STACKING",
  "_NET_CURRENT_DESKTOP",
  "_NET_FRAME_EXTENTS",
  "_NET_SUPPORTING_WM_CHECK",
  "_NET_WM_DESKTOP",
  "_NET_WM_NAME",
  "_NET_WM_PID",
  "_NET_WM_STATE",
  "_NET_WM_WINDOW_TYPE",
] as const

const names = [...properties, "_NET_WM_STATE_HIDDEN", "_NET_WM_STATE_MODAL"] as const

type Property = (typeof properties)[number]

export interface Server extends Screen {
  readonly connection: Connection
  readonly atoms: Readonly<Record<(typeof names)[number], number>>
  /** By the atom of a window type. */
  readonly kinds: ReadonlyMap<number, Kind>
  /** The opcode of the X-Resource extension, or 0. */
  readonly resources: number
  readonly compositorSelection: number
  readonly isXwayland: boolean
  /** Null when the property is not set, and undefined when the window has gone. */
  readonly numbers: (window: number, name: Property) => Promise<Array<number> | null | undefined>
  readonly text: (window: number, name: Property) => Promise<string | null | undefined>
}

export const connect = async (name: string, authority: string | undefined, signal: AbortSignal): Promise<Server> => {
  const display = Display.parse(name)
  const { connection, screen } = await Connection.open(display, Display.cookie(authority, display), signal)
  const intern = (all: ReadonlyArray<string>) => Promise.all(all.map((each) => connection.ask(Requests.atom(each))))
  const [resources = 0, xwayland = 0, [compositorSelection = 0], ids, types] = await Promise.all([
    connection.ask(Requests.extension("X-Resource")),
    connection.ask(Requests.extension("XWAYLAND")),
    intern([`_NET_WM_CM_S${display.screen}`]),
    intern(names),
    intern(Object.keys(kinds).map((type) => `_NET_WM_WINDOW_TYPE_${type}`)),
  ])
  const atoms = Object.fromEntries(names.map((name, index) => [name, ids[index] ?? 0])) as Server["atoms"]
  return {
    ...screen,
    connection,
    atoms,
    kinds: new Map(Object.values(kinds).map((kind, index) => [types[index] ?? 0, kind])),
    resources,
    compositorSelection,
    isXwayland: xwayland !== 0,
    numbers: (window, name) => connection.ask(Requests.numbers(window, atoms[name])),
    text: (window, name) => connection.ask(Requests.text(window, atoms[name])),
  }
}

import { Connection, type Screen } from "./Connection.js"
import * as Display from "./Display.js"
import * as Requests from "./Requests.js"

/** The window types that are parts of the desktop or of another window. */
export const helperTypes = [
  "_NET_WM_WINDOW_TYPE_DESKTOP",
  "_NET_WM_WINDOW_TYPE_DOCK",
  "_NET_WM_WINDOW_TYPE_DROPDOWN_MENU",
  "_NET_WM_WINDOW_TYPE_POPUP_MENU",
  "_NET_WM_WINDOW_TYPE_TOOLTIP",
  "_NET_WM_WINDOW_TYPE_COMBO",
  "_NET_WM_WINDOW_TYPE_DND",
] as const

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

const names = [
  ...properties,
  ...helperTypes,
  "_NET_WM_STATE_HIDDEN",
  "_NET_WM_STATE_MODAL",
  "_NET_WM_WINDOW_TYPE_DIALOG",
] as const

type Property = (typeof properties)[number]

export interface Server extends Screen {
  readonly connection: Connection
  readonly atoms: Readonly<Record<(typeof names)[number], number>>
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
  const requests = [
    Requests.extension("X-Resource"),
    Requests.extension("XWAYLAND"),
    ...[`_NET_WM_CM_S${display.screen}`, ...names].map(Requests.atom),
  ]
  const [resources = 0, xwayland = 0, compositorSelection = 0, ...ids] = await Promise.all(
    requests.map((each) => connection.ask(each)),
  )
  const atoms = Object.fromEntries(names.map((name, index) => [name, ids[index] ?? 0])) as Server["atoms"]
  return {
    ...screen,
    connection,
    atoms,
    resources,
    compositorSelection,
    isXwayland: xwayland !== 0,
    numbers: (window, name) => connection.ask(Requests.numbers(window, atoms[name])),
    text: (window, name) => connection.ask(Requests.text(window, atoms[name])),
  }
}

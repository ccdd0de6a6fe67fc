/**
 * Which desktop to use. With neither option it is the one that this process runs on. A Mac has only that one, so there
 * both are refused.
 *
 * @example
 * ```ts
 * import type * as Native from "deskwait/native"
 *
 * const xvfb: Native.Options = { display: ":99" }
 * ```
 */
export interface Options {
  /**
   * An X display, such as `":99"`. Without `env`, its apps are read only through the accessibility bus that the
   * display itself names.
   */
  readonly display?: string | undefined
  /**
   * The variables that lead to the desktop, in place of `process.env`: `DISPLAY`, `XAUTHORITY`, `WAYLAND_DISPLAY`,
   * `XDG_RUNTIME_DIR`, `DBUS_SESSION_BUS_ADDRESS` and `AT_SPI_BUS_ADDRESS`.
   */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined
}

/** @internal */
export const variablesOf = ({ display, env }: Options) => {
  if (display === undefined) return env ?? process.env
  if (env !== undefined || display === process.env.DISPLAY) return { ...(env ?? process.env), DISPLAY: display }
  // Any other variable of this process could lead to its own desktop, whose apps would then be read and clicked.
  const { HOME, XAUTHORITY = HOME && `${HOME}/.Xauthority` } = process.env
  return { DISPLAY: display, XAUTHORITY }
}

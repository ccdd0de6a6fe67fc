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
   * An X display, such as `":99"`. The accessibility bus is the one that the display itself names, or else the one on
   * the session bus of `env`.
   */
  readonly display?: string | undefined
  /**
   * The variables that lead to the desktop, in place of `process.env`: `DISPLAY`, `XAUTHORITY`, `WAYLAND_DISPLAY`,
   * `XDG_RUNTIME_DIR`, `DBUS_SESSION_BUS_ADDRESS` and `AT_SPI_BUS_ADDRESS`.
   */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined
}

/** These describe the desktop that this process runs on, and would mix its apps with those of another display. */
const ownDesktop = { WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: undefined, AT_SPI_BUS_ADDRESS: undefined }

/** @internal */
export const variablesOf = ({ display, env }: Options) => {
  const given = env ?? process.env
  if (display === undefined || display === given.DISPLAY) return given
  return { ...given, ...(env === undefined && ownDesktop), DISPLAY: display }
}

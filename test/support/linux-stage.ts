import { layer } from "../../packages/native/src/linux/index.js"
import { startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import { type LaunchOptions, type LinuxApp, launchApp, type PrivateDesktop, type Toolkit } from "./linux-apps.js"
import type { Stage, WindowSpec } from "./Stage.js"

export { type LinuxApp, launchApp, type PrivateDesktop, type Toolkit, toolkits } from "./linux-apps.js"

export interface LinuxStage extends Stage {
  readonly desktop: PrivateDesktop
  launch(window: WindowSpec, options?: LaunchOptions): Promise<LinuxApp>
}

/** A private desktop, the real Linux layer pointed at it, and scripted apps in one toolkit. */
export const linuxStage = async (
  toolkit: Toolkit,
  desktopOptions?: Parameters<typeof startPrivateDesktop>[0],
  defaults: LaunchOptions = {},
): Promise<LinuxStage> => {
  const desktop = await startPrivateDesktop(desktopOptions)
  return {
    desktop,
    layer: layer({ env: desktop.env }),
    launch: (window, options) => launchApp(desktop, toolkit, window, { ...defaults, ...options }),
    stop: () => desktop.stop(),
  }
}

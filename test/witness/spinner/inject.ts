import { execFileSync } from "node:child_process"
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import type { PrivateDesktop } from "../../support/linux-apps.js"
import type { Toolkit } from "../apps.js"
import { folder } from "../folders.js"
import type { Screen } from "../Screen.js"

/** Something that can be put on an app's screen and taken off again. */
export interface Spinner {
  /** What is written beside it. */
  readonly text: string
  /** How a request describes the spinning part, if there is one. */
  readonly element?: { readonly role: string; readonly title?: string; readonly any?: boolean }
  show(): Promise<unknown>
  remove(): Promise<unknown>
}

const text = "Reticulating"
const source = (name: string) => fileURLToPath(new URL(name, import.meta.url))
const ordersOf = (desktop: PrivateDesktop) => join(desktop.env.TMPDIR, "orders")

const once = <A>(make: () => A) => {
  let made: A | undefined
  return () => (made ??= make())
}

const library = once(() => {
  const path = join(folder(), "preload.so")
  execFileSync("gcc", ["-std=gnu11", "-shared", "-fPIC", "-o", path, source("preload.c")])
  return path
})

const hostPython = once(() =>
  execFileSync("/usr/bin/python3", ["-c", "import sysconfig; print(sysconfig.get_config_var('INSTSONAME'), end='')"]),
)

/** The variables under which an app takes orders through preload.c. Its files go where Debian 13 sees them too. */
export const preloadVariables = (desktop: PrivateDesktop, isOnHost: boolean) => {
  const orders = ordersOf(desktop)
  mkdirSync(orders)
  copyFileSync(library(), join(orders, "preload.so"))
  copyFileSync(source("spinner.py"), join(orders, "spinner.py"))
  return {
    LD_PRELOAD: join(orders, "preload.so"),
    WITNESS_ORDERS: orders,
    WITNESS_PYTHON: isOnHost ? String(hostPython()) : "libpython3.13.so.1.0",
  }
}

/** The reader never finds the file half written. */
const deliver = (path: string, content: string) => {
  writeFileSync(`${path}.new`, content)
  renameSync(`${path}.new`, path)
}

const busyBar = { role: "progress_bar", title: "Busy" }

/** GTK 4.18 publishes no name for a spinner, and Qt Widgets has only a progress bar. */
const elements: Partial<Record<Toolkit, Spinner["element"]>> = {
  "GTK 4": { role: "spinner", any: true },
  "Qt 5": busyBar,
  "Qt 6": busyBar,
}

/** The toolkit's own spinner, made inside the running app by spinner.py. */
export const inWidgets = (screen: Screen, pid: number, toolkit: Toolkit): Spinner => {
  const orders = ordersOf(screen.desktop)
  const order = async (call: string) => {
    const path = join(orders, String(pid))
    const receipt = `${path}.done`
    const imports = `import sys; sys.path.append(${JSON.stringify(orders)}); import spinner`
    deliver(path, `${imports}; spinner.${call}; open(${JSON.stringify(receipt)}, "w").close()`)
    for (const giveUpAt = Date.now() + 60_000; existsSync(path); await sleep(10)) {
      if (Date.now() > giveUpAt) throw new Error(`The app did not take the order ${call}`)
    }
    if (!existsSync(receipt)) throw new Error(`The order ${call} failed. The app printed: ${screen.printed}`)
    rmSync(receipt)
  }
  return {
    text,
    element: elements[toolkit] ?? { role: "spinner", title: "Busy" },
    show: () => order(`show("${toolkit}", "${text}")`),
    remove: () => order("remove()"),
  }
}

/** A `<progress>` with no value, made by the script in the test's page. */
export const inPage = (desktop: PrivateDesktop): Spinner => {
  const order = async (call: string) => deliver(join(desktop.home, "orders.js"), call)
  return {
    text,
    element: busyBar,
    show: () => order(`showSpinner("${text}")`),
    remove: () => order("removeSpinner()"),
  }
}

// What tests add to the private desktop that deskwait ships: an environment of their own, and Debian 13's programs.
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { PrivateDesktop, startLimitMs } from "../../../packages/cli/src/desktop/PrivateDesktop.ts"
import { ofPrivateDesktop } from "../../../packages/cli/src/desktop/Variables.ts"
import { inDebian13 } from "../debian13.mjs"

/** Nothing but PATH comes from the caller, so no app here can find the user's own desktop or files. */
const variablesOf = (own) => ({
  ...ofPrivateDesktop,
  PATH: process.env.PATH,
  LANG: "C.UTF-8",
  HOME: own.makeFolder("home"),
  TMPDIR: own.makeFolder("tmp"),
  // Nothing listens here unless the desktop starts a system bus of its own, so the machine's logind is never asked.
  DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(own.folder, "system-bus")}`,
  SAL_USE_VCLPLUGIN: "gtk3",
  // WebKit's own sandbox can't be set up inside the folder that holds Debian 13. It is given only local pages.
  WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: "1",
  WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  PYTHONDONTWRITEBYTECODE: "1",
})

/** Asks again and again until `find` gives something, for a server that announces nothing when it is ready. */
export const eventually = async (what, find) => {
  for (const giveUpAt = performance.now() + startLimitMs; performance.now() < giveUpAt; await sleep(20)) {
    const found = await find()
    if (found) return found
  }
  throw new Error(`${what} did not come in time`)
}

export const commandOf = (program, args, debian13) => (debian13 ? inDebian13(program, args).flat() : [program, ...args])

/** A desktop with no server yet, as tests use it. */
export const createDesktop = () => {
  const own = new PrivateDesktop({ graceMs: 0 })
  const env = /** @type {Record<string, string>} */ (Object.assign(own.env, variablesOf(own)))
  return {
    own,
    env,
    home: env.HOME,
    /** @type {Record<"xServer" | "compositor" | "windowManager" | "sessionBus" | "busLauncher" | "accessibilityBus" | "registry", number>} */
    pids: own.pids,
    accessibilityBusAddress: "",
    /** @type {(chord: string) => void} Presses keys, such as "Super_L+h". Only GNOME has it. */
    press: () => {
      throw new Error("This desktop has no keyboard to press")
    },
    /** Starts a program in the desktop's home. With `debian13: true` it is Debian 13's program, and not the host's. */
    spawn: (program, args = [], { debian13 = false, ...options } = {}) =>
      own.spawn(commandOf(program, args, debian13), { cwd: env.HOME, ...options }),
    run: (program, args = [], { debian13 = false, ...options } = {}) =>
      own.run(commandOf(program, args, debian13), { cwd: env.HOME, ...options }),
    stop: () => own.stop(),
  }
}

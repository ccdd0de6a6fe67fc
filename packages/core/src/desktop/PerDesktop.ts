import type { DesktopService } from "../port/index.js"

/** State that every user of one Desktop shares, so that no layer but the Desktop has to be provided. */
export const perDesktop = <A>(make: (desktop: DesktopService) => A) => {
  const made = new WeakMap<DesktopService, A>()
  return (desktop: DesktopService): A => {
    const state = made.get(desktop) ?? make(desktop)
    made.set(desktop, state)
    return state
  }
}

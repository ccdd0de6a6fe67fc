/** What every private desktop sets. */
export const ofPrivateDesktop = {
  ACCESSIBILITY_ENABLED: "1",
  GNOME_ACCESSIBILITY: "1",
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
  // The user's own settings are neither read nor written.
  GSETTINGS_BACKEND: "memory",
  // There is no GPU, portal or file service here, and apps that look for one start slowly.
  GSK_RENDERER: "cairo",
  QT_QUICK_BACKEND: "software",
  GTK_USE_PORTAL: "0",
  GIO_USE_VFS: "local",
}

/** These would lead a program to the user's own desktop, or turn its accessibility off. */
const ofUsersDesktop = [
  /^(DISPLAY|XAUTHORITY|WAYLAND_.*|SWAYSOCK|I3SOCK|HYPRLAND_.*)$/,
  /^(DBUS_SESSION_.*|DBUS_STARTER_.*|AT_SPI_.*|XDG_RUNTIME_DIR)$/,
  /^(SESSION_MANAGER|DESKTOP_SESSION|XDG_CURRENT_DESKTOP|XDG_SESSION_.*|KDE_.*SESSION.*|GNOME_TERMINAL_.*)$/,
  /^(GDK_BACKEND|QT_QPA_PLATFORM|SDL_VIDEODRIVER|MOZ_ENABLE_WAYLAND)$/,
  /^(GTK_IM_MODULE|QT_IM_MODULES?|XMODIFIERS)$/,
  /^(NO_AT_BRIDGE|GTK_A11Y)$/,
]

/** These would lead a program back to the user's own files, although it was given another home folder. */
const ofUsersHome = /^XDG_(CONFIG|DATA|STATE|CACHE)_HOME$/

/** The caller's variables, as a command on a private desktop gets them. With `home`, that is its home folder. */
export const inherited = (env: NodeJS.ProcessEnv, home: string | undefined): NodeJS.ProcessEnv => {
  const dropped = home === undefined ? ofUsersDesktop : [...ofUsersDesktop, ofUsersHome]
  const kept = Object.entries(env).filter(([name]) => !dropped.some((pattern) => pattern.test(name)))
  return { ...Object.fromEntries(kept), ...(home && { HOME: home }) }
}

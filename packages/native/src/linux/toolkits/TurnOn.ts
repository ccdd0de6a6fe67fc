/** How to get an app onto the accessibility bus, going by its names. */
export const howToTurnOn = (names: ReadonlyArray<string>) => {
  const isAny = (pattern: RegExp) => names.some((name) => pattern.test(name))
  if (isAny(/chrom|electron|brave|msedge|vivaldi|opera|^code$/i)) {
    return "start it with ACCESSIBILITY_ENABLED=1 and --force-renderer-accessibility"
  }
  if (isAny(/firefox|thunderbird|librewolf/i)) return "start it with GNOME_ACCESSIBILITY=1"
  if (isAny(/^(u?xterm|u?rxvt)$/i)) return "it has none to turn on, so only its windows can be waited on"
  return (
    "if it has finished starting, start it again with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1 (Qt), " +
    "ACCESSIBILITY_ENABLED=1 (Electron), or without NO_AT_BRIDGE and GTK_A11Y (GTK)"
  )
}

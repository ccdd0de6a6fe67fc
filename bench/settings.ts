import type { Toolkit } from "../test/support/linux-apps.js"

/** A toolkit on a desktop. */
export interface Setting {
  readonly name: string
  readonly toolkit: Toolkit
  readonly isWayland?: boolean
}

export const settings = {
  gtk3: { name: "GTK 3", toolkit: "gtk3" },
  chromium: { name: "Chromium", toolkit: "chromium" },
  oldGtk4: { name: "GTK 4.8", toolkit: "gtk4" },
  gtk4: { name: "GTK 4.18", toolkit: "adwaita" },
  wayland: { name: "GTK 4.18 on Wayland", toolkit: "adwaita", isWayland: true },
  qt5: { name: "Qt 5", toolkit: "qt" },
  qt6: { name: "Qt 6", toolkit: "qt6" },
} satisfies Record<string, Setting>

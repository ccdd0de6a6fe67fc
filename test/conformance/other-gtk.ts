import { linuxStage } from "../support/linux-stage.js"

/** `npm run test:gtk` sets these, to put another version of GTK 4 in the place of Debian's. */
export const { OTHER_GTK_VERSION: version, OTHER_GTK_PYTHON: python } = process.env

export const withVersion = (name: string) => (version ? `${name} (GTK ${version})` : name)

/** The app refuses to start on any version but the one that it is told. */
export const gtk4Stage = (toolkit: "gtk4" | "adwaita") => () =>
  linuxStage(toolkit, undefined, { python, env: { EXPECTED_GTK: version } })

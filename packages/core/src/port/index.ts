/** What a backend implements and reports. Backends give facts and gaps; they never match or decide absence. */
export * from "./Actions.js"
export * from "./Build.js"
export * from "./Chord.js"
export * from "./Desktop.js"
export * from "./DesktopError.js"
export * from "./Element.js"
export * from "./Gap.js"
export * as Role from "./Role.js"

export type { ElementSpec, WindowSpec } from "./Model.js"
export { type TestApp, TestDesktop } from "./TestDesktop.js"

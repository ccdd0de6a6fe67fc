export type { ElementSpec, Received, WindowSpec } from "./Model.js"
export { type Script, type TestApp, TestDesktop } from "./TestDesktop.js"

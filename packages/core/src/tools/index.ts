/** What the adapters call. It is not a package export. */

export { Click, Type } from "../request/ActionRequest.js"
export { largestRequestBytes } from "../request/Decode.js"
export type * from "../request/Results.js"
export { cases } from "../request/WaitRequest.js"
export { quote } from "../text/Quote.js"
export { Progress, type ProgressEvent } from "../wait/Progress.js"
export { logLinesTo } from "./LogLines.js"
export { outputs } from "./Outputs.js"
export { ReadOnlyTools } from "./ReadOnlyTools.js"
export * from "./Tools.js"

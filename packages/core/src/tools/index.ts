/** What the adapters call. It is not a package export. */
export { quote } from "../match/Text.js"
export { largestRequestBytes } from "../request/Decode.js"
export type * from "../request/Results.js"
export { cases } from "../request/WaitRequest.js"
export { Progress, type ProgressEvent } from "../wait/Progress.js"
export { outputs } from "./Outputs.js"
export * from "./Tools.js"
export { Watching } from "./Watching.js"

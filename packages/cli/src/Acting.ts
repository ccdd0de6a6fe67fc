/** The code that only the action commands and `run` need. The lean bundle leaves this module out. */
export { Tools } from "deskwait/tools"
export { run } from "./Run.js"

/** What only the actions and `run` need. The lean bundle leaves it out. */
export { Tools } from "deskwait/tools"
export { run } from "./Run.js"

/** What only the actions and `run` need. The lean bundle leaves it out. */
export { runWorkflowFile, Tools } from "deskwait/tools"

export { Actions, Desktop, DesktopError } from "./port/index.js"

export { layer, type Options, serve } from "./Server.js"

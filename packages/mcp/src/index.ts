export { layer, type Needs, type Options, serve } from "./Server.js"

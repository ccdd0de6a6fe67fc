/**
 * The rules by which a tree must account for what its window shows. They rest on roles and boxes alone, so every
 * backend applies the same ones to its own nodes.
 */
export * from "./BlankAreas.js"
export * from "./Boxes.js"
export * from "./Popups.js"
export * from "./Scrolling.js"
export * from "./Unpublished.js"

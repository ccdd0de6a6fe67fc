/** The code that only `pixels`, `pixels_change` and `ocr` need. until/Pixels.ts loads it when one of them is used. */
export * as Change from "./Change.js"
export * as DrawnText from "./DrawnText.js"
export * as Stillness from "./Stillness.js"

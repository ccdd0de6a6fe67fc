import { expect, it } from "vitest"
import { resemblance } from "../src/text/Spelling.js"

it.each([
  ["No Archived", "contains it"],
  ["No archived", "contains it in another case"],
  ["No Archived Lists here at all", "a part of it"],
])("says how %j differs from a longer or shorter text", (sought, why) => {
  expect(resemblance(sought, "No Archived Lists").why).toBe(why)
})

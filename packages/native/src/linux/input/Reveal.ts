import * as Aim from "./Aim.js"
import { refusal } from "./Attempt.js"
import type { InputRules } from "./Rules.js"

export const reveal: InputRules["reveal"] = async (node, attempt) => {
  if ((await Aim.visiblePart(node, attempt)) !== undefined) return {}
  throw refusal(attempt, "the element is out of view")
}

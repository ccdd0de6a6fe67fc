import * as Deliver from "../../input/Deliver.js"
import * as Press from "../../input/Press.js"
import type { InputRules } from "../../input/Rules.js"
import { isQuick } from "./QuickControls.js"

export const rules: Partial<InputRules> = {
  // Pressing a check box of Qt Quick does nothing. A widget is the reverse: toggling a tool button skips its action.
  press: async (node, attempt) =>
    ((await isQuick(node, attempt.calls)) && (await Deliver.action(node, attempt, ["toggle"]))) ||
    Press.press(node, attempt),
}

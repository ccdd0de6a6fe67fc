/** Chooses from a drop-down. */
import type { Outcome } from "deskwait/port"
import type { Node } from "../node/Node.js"
import * as Arrows from "./Arrows.js"
import { type Attempt, failure, refusal } from "./Attempt.js"
import * as Deliver from "./Deliver.js"
import * as Keyboard from "./Keyboard.js"
import * as Nearby from "./Nearby.js"
import type { InputRules } from "./Rules.js"

const mostNamed = 12

const isOption = ({ role }: Node) => /^(menu_item|list_item|tree_item|cell)$/.test(role)

/** The drop-down that a node is an option of. */
export const around = (node: Node) => (isOption(node) ? node.above(({ role }) => role === "combo_box") : undefined)

export const listOf: InputRules["listOf"] = async (dropDown, attempt) =>
  (await Nearby.allChildren(dropDown, attempt)).find(({ role }) => role === "menu" || role === "list")

const openListOf = async (dropDown: Node, attempt: Attempt) => {
  const list = await attempt.rules.listOf(dropDown, attempt)
  return list?.presence === "shown" ? list : undefined
}

/** Opens a drop-down unless it is open, and gives its list. */
export const open = async (dropDown: Node, attempt: Attempt) => {
  let list = await openListOf(dropDown, attempt)
  if (list !== undefined) return list
  await Keyboard.prepare(attempt)
  await attempt.rules.press(dropDown, attempt)
  await attempt.calls.until(async () => {
    list = await openListOf(dropDown, attempt)
    return list !== undefined && list.count > 0
  }, 2 * Deliver.effectWithinMs)
  if (list === undefined) throw failure("the drop-down was pressed, but showed no list, so nothing was chosen")
  return list
}

/** Escape would close a dialog too, so it is sent only while the list is open. */
export const close = async (dropDown: Node, attempt: Attempt) => {
  const isOpen = async () => (await openListOf(dropDown, attempt)) !== undefined
  if (await isOpen()) await attempt.devices.press("escape", isOpen)
  await attempt.calls.until(async () => !(await isOpen()), Deliver.effectWithinMs)
  return {}
}

/** Runs `work` with the list open, and does not leave it open after a failure. */
export const whileOpen = async (dropDown: Node, attempt: Attempt, work: (list: Node) => Promise<Outcome>) => {
  const list = await open(dropDown, attempt)
  try {
    return await work(list)
  } catch (error) {
    await close(dropDown, attempt)
    throw error
  }
}

/** A page may put its options in groups, each under a heading that is no option. */
export const optionsOf = async (list: Node, attempt: Attempt): Promise<Array<Node>> => {
  const items = await Arrows.itemsOf(list, attempt)
  if (!list.isInPage) return items
  const found = items.map((item) => (isOption(item) ? [item] : item.count > 0 ? optionsOf(item, attempt) : []))
  return (await Promise.all(found)).flat()
}

const labelled = async (list: Node, attempt: Attempt) =>
  Promise.all(
    (await optionsOf(list, attempt)).map(async (node) => ({ node, label: await Nearby.labelOf(node, attempt) })),
  )

const normalized = (text: string) => text.normalize().trim()

/** The text may be a password that was typed into the wrong element, so no message repeats it. */
const pick = (options: Awaited<ReturnType<typeof labelled>>, text: string) => {
  const [found, ...others] = options.filter(({ label }) => normalized(label) === normalized(text))
  if (others.length > 0) throw failure(`${others.length + 1} options have that label, so nothing was chosen`)
  if (found && !found.node.isEnabled) throw failure("that option is disabled, so nothing was chosen")
  return found?.node
}

const noSuchOption = (labels: ReadonlyArray<string>) => {
  const named = labels.slice(0, mostNamed).map((label) => JSON.stringify(label.slice(0, 60)))
  const more = labels.length > mostNamed ? ` and ${labels.length - mostNamed} more` : ""
  return `the drop-down has no such option (it has ${named.join(", ") || "none"}${more})`
}

/**
 * Finds an option in an open list. The list may publish only the options near its view, so it is paged through with the
 * arrow keys, down and then up.
 */
const search = async (dropDown: Node, list: Node, attempt: Attempt, text: string) => {
  const isOpen = async () => (await openListOf(dropDown, attempt)) !== undefined
  const seen = new Set<string>()
  let options = await labelled(list, attempt)
  const hasMoved = async () => {
    const before = options.map(({ label }) => label).join()
    options = await labelled(list, attempt)
    return options.map(({ label }) => label).join() !== before
  }
  for (const way of [1, -1]) {
    do {
      const found = pick(options, text)
      if (found !== undefined) return found
      for (const { label } of options) seen.add(label)
      if (options.length > 0) await Arrows.press(attempt, way * options.length, isOpen)
    } while (await attempt.calls.until(hasMoved, Deliver.effectWithinMs / 3))
  }
  throw failure(`${noSuchOption([...seen])}, so nothing was chosen`)
}

/** Chooses the option that has this label. */
export const choose = async (dropDown: Node, attempt: Attempt, text: string) => {
  const { rules } = attempt
  const list = await rules.listOf(dropDown, attempt)
  // A toolkit that publishes a closed list publishes all of it.
  if (list?.presence !== "closed") {
    return whileOpen(dropDown, attempt, async (open) =>
      rules.press(await search(dropDown, open, attempt, text), attempt),
    )
  }
  const options = await labelled(list, attempt)
  const option = pick(options, text)
  if (option === undefined) throw refusal(attempt, noSuchOption(options.map(({ label }) => label)))
  return rules.press(option, attempt)
}

/** An option does not show as selected once its list has closed, so the drop-down's value is what is checked. */
export const select = async (option: Node, attempt: Attempt): Promise<Outcome> => {
  const dropDown = around(option)
  const label = await Nearby.labelOf(option, attempt)
  const outcome = await attempt.rules.press(option, attempt)
  const isChosen = async () => dropDown !== undefined && (await Nearby.read("value", dropDown, attempt)) === label
  if (await attempt.calls.until(isChosen, Deliver.effectWithinMs)) return { isVerified: true }
  return { unconfirmed: outcome.unconfirmed ?? "the drop-down does not show it as its value" }
}

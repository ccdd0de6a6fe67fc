/**
 * A browser publishes only the modal dialog that is on top, and under a new ref each time that it comes to the top. So
 * one read can't tell a dialog that closed from one that was covered. The order in which reads met them can: when a
 * dialog that lay beneath is on top again, those above it have closed.
 */

import * as Elements from "../match/Elements.js"
import { remembering } from "../match/Remembering.js"
import type { Element, ElementRef, WindowFacts } from "../port/index.js"
import { perDesktop } from "./PerDesktop.js"

interface Layer {
  readonly title: string
  readonly refs: Set<ElementRef>
}

interface Stack {
  /** The dialogs that are taken to be open, from the bottom one to the top one. */
  readonly open: Array<Layer>
  readonly closed: Set<ElementRef>
}

const mostWindows = 64
const mostRefs = 256

/** The one dialog that a window shows, if the rest of its page is hidden behind it. */
export const soleModalIn = remembering((root: Element) => {
  const pages = [root, ...Elements.documents(root)]
  if (!Elements.gapsOf(pages).some(({ isLasting, reason }) => reason === "obscured" && !isLasting)) return undefined
  const [dialog, ...others] = Elements.flatten(root).filter((each) => each !== root && each.role === "dialog")
  return others.length === 0 ? dialog : undefined
})

/**
 * The modal dialogs that have been met in each window. All waits, reads and actions on one desktop share this record.
 */
export const of = perDesktop(() => {
  const stacks = new Map<number, Stack>()

  const knows = ({ id }: WindowFacts, ref: ElementRef) => {
    const stack = stacks.get(id)
    return stack !== undefined && (stack.closed.has(ref) || stack.open.some(({ refs }) => refs.has(ref)))
  }

  const met = (window: WindowFacts, ref: ElementRef, title: string) => {
    if (knows(window, ref)) return
    const earlier = stacks.get(window.id)
    const stack =
      earlier && earlier.open.length + earlier.closed.size < mostRefs
        ? earlier
        : { open: [], closed: new Set<ElementRef>() }
    if (stacks.size >= mostWindows) stacks.clear()
    stacks.set(window.id, stack)
    const depth = title === "" ? -1 : stack.open.findLastIndex((layer) => layer.title === title)
    // A dialog with the same title as the top one may be a second dialog over it, so it counts as a new layer.
    if (depth < 0 || depth === stack.open.length - 1) return void stack.open.push({ title, refs: new Set([ref]) })
    for (const above of stack.open.splice(depth + 1)) for (const each of above.refs) stack.closed.add(each)
    stack.open[depth]?.refs.add(ref)
  }

  /** Whether this dialog is known to have closed, or to be the one on top. */
  const isUncovered = (ref: ElementRef) =>
    [...stacks.values()].some(({ closed, open }) => closed.has(ref) || open.at(-1)?.refs.has(ref))

  return { knows, met, isUncovered, metNone: ({ id }: WindowFacts) => stacks.delete(id) }
})

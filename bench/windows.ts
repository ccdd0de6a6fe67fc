import type { Widget, WindowSpec } from "../test/support/Stage.js"

const order = (number: number): Widget => ({
  id: `order${number}`,
  kind: "group",
  label: `Order ${number}`,
  children: [
    { id: `customer${number}`, kind: "label", label: `Customer ${number}` },
    { id: `amount${number}`, kind: "field", label: `Amount ${number}`, value: "12" },
    { id: `paid${number}`, kind: "checkbox", label: `Paid ${number}` },
    { id: `open${number}`, kind: "button", label: `Open ${number}` },
  ],
})

const orders = (count: number): WindowSpec => ({
  id: "main",
  title: "Orders",
  widgets: Array.from({ length: count }, (_, index) => order(index + 1)),
})

/** About 40 elements, besides those that the toolkit or the browser adds. */
export const smallWindow = orders(7)

/** A page with which Chromium publishes about this many elements, and no more: six an order, and some 240 of its own. */
export const pageOf = (elements: number) => orders(Math.floor((elements - 260) / 6))

export const lastButtonOf = ({ widgets }: WindowSpec) => {
  const all = widgets.flatMap((widget) => [widget, ...(widget.children ?? [])])
  return all.findLast(({ kind }) => kind === "button")?.label as string
}

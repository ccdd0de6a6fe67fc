import { inert } from "../Terminal.js"

/** Markup that `html` made. Anything else is escaped when it is put into a page. */
class Markup {
  constructor(readonly source: string) {}
}

export type Html = Markup

export type Content = Html | string | number | false | null | undefined | ReadonlyArray<Content>

const sourceOf = (content: Content): string => {
  if (content instanceof Markup) return content.source
  if (Array.isArray(content)) return content.map(sourceOf).join("")
  if (content === false || content === null || content === undefined) return ""
  return inert(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** A template whose values are escaped. The template's own indentation is dropped. */
export const html = (parts: TemplateStringsArray, ...values: ReadonlyArray<Content>): Html =>
  new Markup(parts.map((part, index) => part.replace(/\n\s*/g, "\n") + sourceOf(values[index])).join(""))

import { readdirSync, readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"

export const pathOf = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url))

export const read = (page) => readFileSync(pathOf(page), "utf8")

export const pages = [
  "README.md",
  ...readdirSync(pathOf("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
]

export const blocksOf = (page, language) =>
  [...read(page).matchAll(/^```(\w+)\n(.*?)^```$/gms)].filter((block) => block[1] === language).map((block) => block[2])

import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { gapReasons, Role } from "deskwait/port"
import { cases, Tools } from "deskwait/tools"
import * as JSONSchema from "effect/JSONSchema"
import { expect, it } from "vitest"
import { pages, pathOf, read } from "./pages.js"

const code = (names) => names.map((name) => `\`${name}\``).join(", ")
const table = (head, rows) => [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |\n`).join("")

/** `vitest --update` writes the table between its markers. */
const expectGenerated = (page, name, content) => {
  const between = new RegExp(`(<!-- generated: ${name} -->\n).*?(<!-- end -->)`, "s")
  expect(read(page)).toMatch(between)
  return expect(read(page).replace(between, (_, start, end) => start + content + end)).toMatchFileSnapshot(pathOf(page))
}

it("the table of arguments is that of the request's Schema", async () => {
  const all = Object.keys(cases)
  const usersOf = (name) => {
    const others = all.filter((until) => !(name in cases[until]))
    if (others.length > all.length / 2) return code(all.filter((until) => !others.includes(until)))
    return others.length === 0 ? "All" : `All but ${code(others)}`
  }
  const { until: _, ...properties } = JSONSchema.make(Tools.desktop_wait.input).properties
  const rows = Object.entries(properties).map(([name, { description }]) => [code([name]), description, usersOf(name)])
  await expectGenerated("docs/conditions.md", "arguments", table(["Argument", "Meaning", "Conditions"], rows))
})

it("the table of roles is the mapping that the backends use", async () => {
  const rows = Role.all.map((role) => [
    code([role]),
    ...Object.values(Role.nativeNames(role)).map((names) => names.join(", ")),
  ])
  await expectGenerated("docs/roles.md", "roles", table(["Role", "macOS", "AT-SPI", "ARIA"], rows))
})

it.each([
  ["condition", "docs/conditions.md", Object.keys(cases)],
  ["gap", "docs/certainty.md", gapReasons],
])("every %s has its row", (_, page, names) => {
  const described = [...read(page).matchAll(/^\|([^|]*)\|/gm)].map(([, cell]) => cell).join()
  expect(names.filter((name) => !described.includes(code([name])))).toEqual([])
})

it.each(pages)("the links in %s lead somewhere", (page) => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    )
  const isBroken = (link) => {
    const [path, anchor] = link.split("#")
    const file = path === "" ? page : join(dirname(page), path)
    return !existsSync(pathOf(file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor))
  }
  const links = [...read(page).matchAll(/\]\((?!https:)([^)\s]+)\)/g)].map(([, link]) => link)
  expect(links.filter(isBroken)).toEqual([])
})

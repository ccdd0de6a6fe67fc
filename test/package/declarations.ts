/** Reads the built declarations, which are all that a user's editor and compiler know of a package. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { type Node, SyntaxKind } from "typescript/ast"
import { API, type Symbol as Declared, ModuleKind, SymbolFlags } from "typescript/sync"
import { root } from "../../scripts/lib/commands.mjs"

export interface Export {
  /** Such as "deskwait: Until.settled". */
  readonly name: string
  readonly isValue: boolean
  readonly comment: string
  readonly declarations: ReadonlyArray<string>
  /** The types of ours that its declaration names, and that a user can't import. */
  readonly hiddenTypes: ReadonlyArray<string>
}

const namesIn = (node: Node): Array<Node> => {
  const names = node.kind === SyntaxKind.Identifier ? [node] : []
  node.forEachChild((child) => void names.push(...namesIn(child)))
  return names
}

const sourceOf = (node: Node) => node.getSourceFile().text.slice(node.pos, node.end)

/** Without comments or paths, so that only a change to a type shows. */
const textOf = (node: Node) =>
  sourceOf(node)
    .replace(/\s*\/\*.*?\*\//gs, "")
    .replace(/import\("\.[^"]*"\)\./g, "")
    .replace(/^\s*(export )?(declare )?/, node.kind === SyntaxKind.VariableDeclaration ? "const " : "")

/** The last comment before it. A constant's stands before the statement that holds it. */
const commentOf = (node: Node) => {
  const statement = node.kind === SyntaxKind.VariableDeclaration ? node.parent.parent : node
  const [leading = ""] = /^(?:\s*(?:\/\*.*?\*\/|\/\/[^\n]*))*/s.exec(sourceOf(statement)) ?? []
  const comment = [...leading.matchAll(/\/\*\*(.*?)\*\//gs)].at(-1)?.[1] ?? ""
  return comment.replace(/^ *\* ?/gm, "").trim()
}

const typeFlags = SymbolFlags.Interface | SymbolFlags.TypeAlias | SymbolFlags.Class

/** The tool table's types spell out every request and result, which test/surface/tools.json records already. */
const toolTable = /\/tools\/(Tools|Outputs)\.d\.ts$/

const entriesOf = (folder: string) => {
  const manifest = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"))
  return Object.keys(manifest.exports).flatMap((path) => {
    const { types } = manifest.exports[path].import ?? manifest.exports[path]
    return types === undefined ? [] : [{ name: join(manifest.name, path), file: join(root, folder, types) }]
  })
}

/** Every export of the package in this folder, and the other declarations of its own that those lead to. */
export const readPackage = (folder: "." | "packages/effect4") => {
  const entries = entriesOf(folder)
  const api = new API({ cwd: root })
  try {
    const program = api.createProgram(
      entries.map(({ file }) => file),
      { module: ModuleKind.NodeNext, types: [] },
    )
    const { checker } = program.getProject()
    const resolve = (symbol: Declared) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
    const nodesOf = (symbol: Declared, within = folder) =>
      symbol.declarations
        .filter(({ path }) => path.startsWith(join(root, within, "dist")) && !toolTable.test(path))
        .flatMap((handle) => handle.resolve() ?? [])
    const mentionedBy = (symbol: Declared) =>
      checker.getSymbolAtLocation(nodesOf(symbol).flatMap(namesIn)).flatMap((other) => (other ? [resolve(other)] : []))

    const membersOf = (module: Declared, prefix: string): ReadonlyArray<readonly [string, Declared]> =>
      checker
        .getExportsOfModule(module)
        .toSorted((a, b) => (a.name < b.name ? -1 : 1))
        .flatMap((member) => {
          const [name, symbol] = [`${prefix}${member.name}`, resolve(member)]
          return symbol.flags & SymbolFlags.ValueModule ? membersOf(symbol, `${name}.`) : [[name, symbol] as const]
        })
    const members = entries.flatMap(({ file, name }) =>
      membersOf(checker.getSymbolAtLocation(program.getSourceFile(file) as Node) as Declared, `${name}: `),
    )

    const exported = new Set(members.map(([, symbol]) => symbol))
    const reached = new Set(exported)
    for (const symbol of reached) {
      for (const other of mentionedBy(symbol))
        if (other.flags & (typeFlags | SymbolFlags.BlockScopedVariable)) reached.add(other)
    }
    const isHidden = (symbol: Declared) =>
      symbol.flags & typeFlags && !exported.has(symbol) && nodesOf(symbol).length > 0

    const described = new Set<Declared>()
    const exports = members.map(([name, symbol]): Export => {
      const nodes = described.has(symbol) ? [] : nodesOf(symbol)
      described.add(symbol)
      const all = nodesOf(symbol).length > 0 ? nodesOf(symbol) : nodesOf(symbol, ".")
      // A Schema and the type of the same name are one symbol, of which `export type` gives only the type.
      const isValue = Boolean(symbol.flags & SymbolFlags.Value) && !(symbol.flags & SymbolFlags.TypeAlias)
      return {
        name,
        isValue,
        comment: all.map(commentOf).join("\n").trim(),
        declarations: nodes.map(textOf),
        hiddenTypes: [
          ...new Set(
            mentionedBy(symbol)
              .filter(isHidden)
              .map((other) => other.name),
          ),
        ],
      }
    })
    const supporting = [...reached].flatMap((symbol) => (exported.has(symbol) ? [] : nodesOf(symbol).map(textOf)))
    return { exports, supporting: [...new Set(supporting.sort())] }
  } finally {
    api.close()
  }
}

/** A package's record. What several entries export is spelt out under the first. */
export const recordOf = ({ exports, supporting }: ReturnType<typeof readPackage>) => {
  const entries = exports.map(({ declarations, name }) => [`// ${name}`, ...declarations].join("\n"))
  return `${[...entries, "// Not exported, but part of the types above", ...supporting].join("\n\n")}\n`
}

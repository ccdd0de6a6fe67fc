import { join } from "node:path"
import { type Node, SyntaxKind } from "typescript/ast"
import { API, type Symbol as Declared, ModuleKind, SymbolFlags } from "typescript/sync"
import manifest from "../../package.json" with { type: "json" }
import { root } from "../../scripts/lib/commands.mjs"

const namesIn = (node: Node): Array<Node> => {
  const names = node.kind === SyntaxKind.Identifier ? [node] : []
  node.forEachChild((child) => void names.push(...namesIn(child)))
  return names
}

/** Without comments or paths, so that only a change to a type shows. */
const textOf = (node: Node) =>
  node
    .getSourceFile()
    .text.slice(node.pos, node.end)
    .replace(/\s*\/\*.*?\*\//gs, "")
    .replace(/import\("\.[^"]*"\)\./g, "")
    .replace(/^\s*(export )?(declare )?/, node.kind === SyntaxKind.VariableDeclaration ? "const " : "")

/** Every export of the built package, and then every declaration of ours that those mention. */
export const describeExports = () => {
  const entries = Object.entries(manifest.exports).flatMap(([path, target]) =>
    typeof target === "string"
      ? []
      : [{ name: join(manifest.name, path), file: join(root, ("import" in target ? target.import : target).types) }],
  )
  const api = new API({ cwd: root })
  try {
    const program = api.createProgram(
      entries.map(({ file }) => file),
      { module: ModuleKind.NodeNext, types: [] },
    )
    const { checker } = program.getProject()
    const resolve = (symbol: Declared) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
    const nodesOf = (symbol: Declared) =>
      symbol.declarations
        .filter(({ path }) => path.includes("/dist/types/"))
        .flatMap((handle) => handle.resolve() ?? [])

    const exported = new Set<Declared>()
    const describe = (module: Declared, prefix: string): ReadonlyArray<string> =>
      checker
        .getExportsOfModule(module)
        .toSorted((a, b) => (a.name < b.name ? -1 : 1))
        .flatMap((member) => {
          const symbol = resolve(member)
          if (symbol.flags & SymbolFlags.ValueModule) return describe(symbol, `${prefix}${member.name}.`)
          exported.add(symbol)
          return [[`// ${prefix}${member.name}`, ...nodesOf(symbol).map(textOf)].join("\n")]
        })
    const exports = entries.flatMap(({ file, name }) =>
      describe(checker.getSymbolAtLocation(program.getSourceFile(file) as Node) as Declared, `${name}: `),
    )

    const named = SymbolFlags.Interface | SymbolFlags.TypeAlias | SymbolFlags.Class | SymbolFlags.BlockScopedVariable
    const reached = new Set(exported)
    for (const symbol of reached) {
      const mentioned = checker.getSymbolAtLocation(nodesOf(symbol).flatMap(namesIn))
      for (const other of mentioned) if (other && resolve(other).flags & named) reached.add(resolve(other))
    }
    const supporting = [...reached].flatMap((symbol) => (exported.has(symbol) ? [] : nodesOf(symbol).map(textOf)))
    return `${[...exports, "// Not exported, but part of the types above", ...new Set(supporting.sort())].join("\n\n")}\n`
  } finally {
    api.close()
  }
}

import { readFile } from "node:fs/promises"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { root } from "./commands.mjs"

/** Modules find their neighbours by their own URL, which bundling would change. */
const keepModuleUrls = {
  name: "keep-module-urls",
  setup: (build) =>
    build.onLoad({ filter: /\.(ts|mjs)$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/import\.meta\.url/g, JSON.stringify(pathToFileURL(path).href)),
      loader: "ts",
    })),
}

/** Makes a TypeScript entry point of this checkout runnable by Node, and gives the path of the result. */
export const bundle = async (entry) => {
  // Imported late, because the caller may only just have installed it.
  const { build } = await import("esbuild")
  const outfile = join(root, "node_modules/.cache/deskwait", entry.replace(/\.ts$/, ".mjs"))
  await build({
    entryPoints: [join(root, entry)],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    plugins: [keepModuleUrls],
  })
  return outfile
}

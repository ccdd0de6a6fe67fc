import { execFileSync } from "node:child_process"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { build } from "esbuild"
import { root } from "./commands.mjs"

/**
 * Matches code that starts a desktop: a private Linux desktop, the test of the `desktop` command, or the Swift helper
 * on its simulated Mac.
 */
const startsDesktop = /\bstartPrivateDesktop\b|test\/e2e\/desktop\.test|scripts\/swift\.mjs/

/**
 * Leaves the product's source out of the bundles. No test starts a desktop through it, and bundling it for each file
 * would take seconds.
 */
const withoutProduct = {
  name: "without-product",
  setup: ({ onResolve }) => onResolve({ filter: /\/src\// }, () => ({ external: true })),
}

/**
 * The test files that start no desktop. Each file is bundled, which drops unused code, and the bundle is searched for a
 * way to start one.
 */
export const fastTests = async () => {
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.test.ts"]
  const files = execFileSync("git", listing, { cwd: root, encoding: "utf8" })
    .split("\0")
    .filter((file) => file !== "" && existsSync(join(root, file)))
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: files,
    outdir: ".",
    outbase: ".",
    write: false,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    external: ["deskwait", "deskwait/*"],
    plugins: [withoutProduct],
    logLevel: "error",
  })
  const slow = outputFiles
    .filter(({ text }) => startsDesktop.test(text))
    .map(({ path }) => path.replace(/\.js$/, ".ts"))
  return files.filter((file) => !slow.includes(join(root, file)))
}

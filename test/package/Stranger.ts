/** A scratch folder outside the checkout, in which commands run as a stranger's would. */
import { execFile } from "node:child_process"
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { promisify } from "node:util"
import { root } from "../../scripts/lib/commands.mjs"

export const scratch = mkdtempSync(join(tmpdir(), "deskwait-package-"))
export const checkout = join(scratch, "checkout")
export const globalPrefix = join(scratch, "global")

// Under `npm test` and in git hooks, these would point the commands back at the real checkout.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(GIT_|npm_package_|npm_config_local_prefix$)/.test(name),
)

const env = {
  ...Object.fromEntries(inherited),
  npm_config_prefix: globalPrefix,
  npm_config_prefer_offline: "true",
  npm_config_include: "dev",
  npm_config_audit: "false",
  npm_config_fund: "false",
}

export const run = (cwd: string, program: string, ...args: ReadonlyArray<string>) =>
  promisify(execFile)(program, args, { cwd, env, maxBuffer: 1e8 }).catch((error) =>
    Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
  )

/** A copy of this checkout as it is now, committed, with nothing installed or built. */
export const clone = async () => {
  const { stdout } = await run(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
  for (const file of stdout.split("\0").filter((name) => name !== "" && existsSync(join(root, name)))) {
    cpSync(join(root, file), join(checkout, file))
  }
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
  await run(checkout, "git", "init", "--quiet")
  await run(checkout, "git", "add", ".")
  await run(checkout, "git", ...author, "commit", "--quiet", "--no-verify", "--message", "Copy")
}

/** A new project, with the checkout's tarballs beside its package.json. */
export const createProject = (folder: string) => {
  mkdirSync(folder)
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "stranger", type: "module" }))
  for (const file of readdirSync(checkout).filter((name) => name.endsWith(".tgz"))) {
    cpSync(join(checkout, file), join(folder, file))
  }
}

/** Compiles one of the programs in apps/ under each of these names. Libraries are checked too, as ours is one. */
export const compile = (project: string, app: string, ...names: ReadonlyArray<string>) => {
  for (const name of names) cpSync(new URL(`apps/${app}`, import.meta.url), join(project, "src", name))
  const types = { types: ["node"], typeRoots: [join(root, "node_modules/@types")] }
  const compilerOptions = { strict: true, target: "ES2022", module: "Node16", rootDir: "src", outDir: "out", ...types }
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["src"] }))
  return run(project, process.execPath, join(root, "node_modules/typescript/bin/tsc"))
}

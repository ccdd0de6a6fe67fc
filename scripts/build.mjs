// Builds dist/: the libraries, their declarations and the bin. Name some of `parts`, below, to build only those.
import { execFile } from "node:child_process"
import { createHash } from "node:crypto"
import * as fs from "node:fs"
import { dirname, join, relative } from "node:path"
import { promisify } from "node:util"
import { build } from "esbuild"
import { root } from "./lib/commands.mjs"

const read = (path) => fs.readFileSync(path, "utf8")

const manifest = JSON.parse(read(join(root, "package.json")))

const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))

/** Gathers the licences of the packages that went into a bundle. */
const writeLicences = (outdir, inputs) => {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []))
  const licences = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(read(join(root, folder, "package.json")))
    const files = fs.readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file))
    return [`${name} ${version} (${license})`, ...files.map((file) => read(join(root, folder, file)))].join("\n\n")
  })
  fs.writeFileSync(join(outdir, "LICENSES.txt"), licences.join("\n\n----\n\n"))
}

/**
 * Left to itself, esbuild replaces each literal that has a `\p{…}` with a call of `new RegExp`, which is slow in a
 * loop.
 */
const supported = { "regexp-unicode-property-escapes": true }

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20.19",
  supported,
  logLevel: "warning",
}

/**
 * Builds the libraries. Splitting gives the entry points one shared copy of core. Packages that are not dependencies,
 * such as Effect's platform code, are bundled in.
 */
const lib = async (outdir) => {
  const { metafile } = await build({
    ...common,
    entryPoints: {
      index: "packages/core/src/index.ts",
      testing: "packages/core/src/testing/index.ts",
      port: "packages/core/src/port/unstable.ts",
      mcp: "packages/mcp/src/index.ts",
      native: "packages/native/src/index.ts",
    },
    outdir,
    format: "esm",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    external: Object.keys(manifest.dependencies),
    metafile: true,
  })
  writeLicences(outdir, Object.keys(metafile.inputs))
}

/**
 * Effect keeps the running fiber and its shared values on `globalThis`. There they would mix with those of the
 * program's own Effect, and Jest, which takes apart whatever a test has put there, would crash on a fiber that was
 * still ending.
 */
const effectKeepsToItself = {
  name: "effect-keeps-to-itself",
  setup: ({ onLoad }) =>
    onLoad({ filter: /node_modules.effect.*\.js$/ }, ({ path }) => ({
      contents: read(path).replaceAll("globalThis[", "effectGlobals["),
    })),
}

const promiseBanner = `"use strict";
const bundleUrl = require("node:url").pathToFileURL(__filename).href;
const effectGlobals = {};`

/**
 * One CommonJS file with Effect inside: Jest can load it, it starts sooner than Effect's many modules do, and no
 * version of Effect in the program can clash with it. The ES module only passes it on, so that there is one copy of
 * each class.
 */
const promise = async (outdir) => {
  const options = {
    ...common,
    entryPoints: ["packages/promise/src/index.ts"],
    mainFields: ["module", "main"],
    metafile: true,
  }
  const [{ metafile }, asModule] = await Promise.all([
    build({
      ...options,
      outfile: join(outdir, "index.cjs"),
      format: "cjs",
      supported: { ...supported, "dynamic-import": false },
      define: { "import.meta.url": "bundleUrl" },
      banner: { js: promiseBanner },
      plugins: [effectKeepsToItself],
      legalComments: "none",
    }),
    build({ ...options, format: "esm", packages: "external", write: false }),
  ])
  const [{ exports }] = Object.values(asModule.metafile.outputs)
  fs.writeFileSync(
    join(outdir, "index.js"),
    `import all from "./index.cjs"\nexport const { ${exports.join(", ")} } = all\n`,
  )
  writeLicences(outdir, Object.keys(Object.values(metafile.outputs)[0].inputs))
}

/**
 * Writes the declarations. tsc keeps the names by which the workspaces import each other, and those mean nothing
 * outside the checkout, so they are replaced with relative paths.
 */
const types = async (outDir) => {
  const tsc = (...args) =>
    promisify(execFile)(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json", ...args], {
      cwd: root,
    })
  const [config] = await Promise.all([tsc("--showConfig"), tsc("--outDir", outDir)])
  const { paths } = JSON.parse(config.stdout).compilerOptions
  for (const file of filesIn(outDir)) {
    const relatively = (whole, before, name) => {
      // A comment is matched only so that the imports of its examples stay as a user would write them.
      if (name === undefined) return whole
      const target = relative(dirname(file), relative("packages", paths[name][0]))
      return `${before}"${target.replace(/^(?!\.)/, "./").replace(/\.ts$/, ".js")}"`
    }
    const text = read(join(outDir, file)).replace(/\/\*\*.*?\*\/|(from |import\()"(deskwait[^"]*)"/gs, relatively)
    for (const copy of [join(outDir, file), join(outDir, "commonjs", file)]) {
      fs.mkdirSync(dirname(copy), { recursive: true })
      fs.writeFileSync(copy, text)
    }
  }
  // TypeScript lets CommonJS import only those declarations that are marked as CommonJS themselves.
  fs.writeFileSync(join(outDir, "commonjs", "package.json"), '{ "type": "commonjs" }\n')
}

/**
 * Bundles the CLI as one function, which packages/cli/bin/deskwait.cjs calls. Gives the files that went into the
 * bundle.
 */
const bundle = async (file, external) => {
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: ["packages/cli/src/main.ts"],
    external,
    format: "cjs",
    mainFields: ["module", "main"],
    minify: true,
    legalComments: "none",
    supported: { ...supported, "dynamic-import": false },
    define: { "import.meta.url": "bundleModule.url" },
    banner: { js: '(function (require, bundleModule) { "use strict";' },
    footer: { js: "})" },
    write: false,
    metafile: true,
  })
  // ASCII source loads fastest. esbuild escapes other characters everywhere but in regular expressions, so the rest are
  // escaped here.
  const code = outputFiles[0].text.replace(/[^\0-\x7f]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`)
  fs.writeFileSync(file, `// ${createHash("sha256").update(code).digest("hex")}\n${code}`)
  return Object.keys(Object.values(metafile.outputs)[0].inputs)
}

/** Code costs start-up time even if it never runs, so plain waits and reads on Linux get a bundle without these. */
const notInLean = [
  "re2js",
  "./Watching.js",
  "deskwait/mcp",
  "../workflow/File.js",
  "./Acting.js",
  "./input/*",
  "./Gtk3Input.js",
  "./trace/Trace.js",
  "./desktop/Command.js",
  "./doctor/Doctor.js",
  "./Diagnose.js",
  "../wayland/Screenshots.js",
  "./macos/index.js",
  "./NodeHost.js",
]

const keeper = "packages/cli/src/desktop/keeper.ts"

const bin = async (folder) => {
  const [inputs] = await Promise.all([
    bundle(join(folder, "whole.cjs"), []),
    bundle(join(folder, "lean.cjs"), notInLean),
    build({ ...common, entryPoints: [keeper], outfile: join(folder, "keeper.mjs"), format: "esm" }),
  ])
  writeLicences(folder, inputs)
}

/** Each file is replaced in one step, after those that it imports, so a program that starts meanwhile still runs. */
const publish = (draft, folder) => {
  const files = filesIn(draft).sort((a, b) => b.split("/").length - a.split("/").length)
  for (const file of files) {
    fs.mkdirSync(dirname(join(folder, file)), { recursive: true })
    fs.renameSync(join(draft, file), join(folder, file))
  }
  for (const file of filesIn(folder)) if (!files.includes(file)) fs.rmSync(join(folder, file), { force: true })
}

const parts = { lib, promise, types, bin }

const buildPart = async (name) => {
  fs.mkdirSync(join(root, ".build"), { recursive: true })
  const draft = fs.mkdtempSync(join(root, ".build", `${name}-`))
  try {
    await parts[name](draft)
    publish(draft, join(root, "dist", name))
  } catch (error) {
    // esbuild has already printed its errors.
    console.error(`Could not build dist/${name}. ${error.errors ? "" : error.stdout || error.stack}`)
    process.exitCode = 1
  } finally {
    fs.rmSync(draft, { recursive: true })
  }
}

await Promise.all((process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)).map(buildPart))

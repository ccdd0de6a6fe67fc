import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"
import { fastTests } from "./scripts/lib/fast-tests.mjs"

const source = (path: string) => fileURLToPath(new URL(`./packages/${path}`, import.meta.url))

const alias = [
  { find: /^deskwait$/, replacement: source("core/src/index.ts") },
  { find: /^deskwait\/(port|testing|tools)$/, replacement: source("core/src/$1/index.ts") },
  { find: /^deskwait\/(mcp|native|promise)$/, replacement: source("$1/src/index.ts") },
  { find: /^deskwait\/unstable\/port$/, replacement: source("core/src/port/unstable.ts") },
  { find: /^deskwait\/system$/, replacement: source("native/src/System.ts") },
]

const project = (name: string, include: string | ReadonlyArray<string>, test = {}) => ({
  resolve: { alias },
  test: { name, include: [include].flat(), setupFiles: ["test/support/isolate.ts"], ...test },
})

const realTime = { testTimeout: 90_000, hookTimeout: 180_000 }

const projects = [
  project("core", "packages/core/test/**/*.test.ts", { testTimeout: 30_000 }),
  project("native", "packages/native/test/**/*.test.ts", realTime),
  project("mcp", "packages/mcp/test/**/*.test.ts", realTime),
  project("promise", "packages/promise/test/**/*.test.ts", realTime),
  project("effect4", "packages/effect4/test/**/*.test.ts", realTime),
  project("cli", "packages/cli/test/**/*.test.ts", realTime),
  project("product", "test/**/*.test.ts", realTime),
]

/** These tests would spend much of their time on loading Effect again for each file, so they share their modules. */
const fast = async () => ({
  isolate: false,
  projects: [project("fast", await fastTests(), { ...realTime, env: { FAST_TESTS: "1" } })],
})

/** Effect makes many objects that die young, so a larger young generation saves about a fifth of the tests' time. */
const poolOptions = {
  forks: {
    execArgv: [
      "--min-semi-space-size=64",
      "--max-semi-space-size=128",
      "--no-flush-bytecode",
      "--max-inlined-bytecode-size-cumulative=200",
    ],
  },
}

export default defineConfig(async ({ mode }) => ({
  test: { poolOptions, ...(mode === "fast" ? await fast() : { projects }) },
}))

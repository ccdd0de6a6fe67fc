// `npm run bench -- [--quick] [--only ROW] [--repeat N] [--write]`: see docs/performance.md.
import { bundle } from "./lib/bundle.mjs"
import { ensureBuilt, ensureNpmPackages, ensureSystemPackages, systemPackages } from "./lib/setup.mjs"

ensureNpmPackages()
ensureSystemPackages(systemPackages.desktop, systemPackages.editor, systemPackages.scriptedApps)
ensureBuilt()
await import(await bundle("bench/main.ts"))

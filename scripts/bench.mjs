// `npm run bench -- [--quick] [--only ROW] [--repeat N] [--write]`: see docs/performance.md.
import { bundle } from "./lib/bundle.mjs"
import { ensureDebian13 } from "./lib/debian13.mjs"
import { debian13Packages } from "./lib/debian13-packages.mjs"
import { ensureBuilt, ensureNpmPackages, ensureSystemPackages, systemPackages } from "./lib/setup.mjs"

ensureNpmPackages()
ensureSystemPackages(systemPackages.desktop, systemPackages.editor, systemPackages.scriptedApps)
ensureDebian13(debian13Packages.toolkits, debian13Packages.desktops)
ensureBuilt()
await import(await bundle("bench/main.ts"))

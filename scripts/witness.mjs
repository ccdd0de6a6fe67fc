// `npm run witness -- [--write | --shell | --no-spinner] [FILTER...]`: lets stock apps' screens judge the waits.
import { bundle } from "./lib/bundle.mjs"
import { ensureDebian13 } from "./lib/debian13.mjs"
import { debian13Packages } from "./lib/debian13-packages.mjs"
import { ensureBuilt, ensureNpmPackages, ensureSystemPackages, systemPackages } from "./lib/setup.mjs"

ensureNpmPackages()
ensureSystemPackages(...Object.values(systemPackages))
ensureDebian13(debian13Packages.toolkits, debian13Packages.stockApps)
ensureBuilt()
await import(await bundle("test/witness/main.ts"))

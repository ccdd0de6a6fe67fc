// `npm run churn:actions -- [--actions N] [--seed N] [--verbose] [TOOLKIT...]`: the long run of the seeded action test.
import { bundle } from "./lib/bundle.mjs"
import { ensureDebian13 } from "./lib/debian13.mjs"
import { debian13Packages } from "./lib/debian13-packages.mjs"
import { ensureNpmPackages, ensureSystemPackages, systemPackages } from "./lib/setup.mjs"

ensureNpmPackages()
ensureSystemPackages(systemPackages.desktop, systemPackages.scriptedApps)
ensureDebian13(debian13Packages.toolkits)
await import(await bundle("test/actions/main.ts"))

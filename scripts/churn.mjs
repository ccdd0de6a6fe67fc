// `npm run churn -- [--verdicts N] [--seed N] [TOOLKIT...]`: the long run of the churn test.
import { bundle } from "./lib/bundle.mjs"
import { ensureBuilt, ensureNpmPackages, ensureSystemPackages, systemPackages } from "./lib/setup.mjs"

ensureNpmPackages()
ensureSystemPackages(systemPackages.desktop, systemPackages.editor, systemPackages.scriptedApps)
ensureBuilt()
await import(await bundle("test/churn/main.ts"))

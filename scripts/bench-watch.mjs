// `npm run bench:watch`: what a watch costs, when idle and behind a slow reader.
import { bundle } from "./lib/bundle.mjs"
import { ensureBuilt, ensureNpmPackages, ensureSystemPackages, systemPackages } from "./lib/setup.mjs"

ensureNpmPackages()
ensureSystemPackages(systemPackages.desktop, systemPackages.scriptedApps)
ensureBuilt()
await import(await bundle("bench/watch.ts"))

// `npm run test:gtk`: runs the conformance suite on versions of GTK 4 that Debian does not ship. Arguments go to Vitest.
import { existsSync, rmSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { isOnPath, setUp, succeeds } from "./lib/commands.mjs"
import { ensureBuilt, ensureNpmPackages, ensureSystemPackages, systemPackages } from "./lib/setup.mjs"

/** The suites that each version runs. conda-forge has no libadwaita for GTK 4.14. */
const versions = [
  { gtk: "4.14", packages: [], suites: ["gtk4"] },
  { gtk: "4.22", packages: ["libadwaita"], suites: ["gtk4", "adwaita"] },
]

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "deskwait")

/** Gives the Python whose PyGObject loads this version. */
const ensureGtk = ({ gtk, packages }) => {
  const prefix = join(cache, `gtk-${gtk}`)
  const mark = join(prefix, ".installed")
  if (!existsSync(mark)) {
    if (!isOnPath("micromamba")) {
      console.error(
        `GTK ${gtk} comes from conda-forge by micromamba, which is not on PATH. Install it, and run this again:`,
      )
      console.error("  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html")
      process.exit(1)
    }
    console.error(`Installing GTK ${gtk} into ${prefix}`)
    rmSync(prefix, { recursive: true, force: true })
    const wanted = ["python=3.12", "pygobject", `gtk4=${gtk}`, ...packages]
    setUp(["micromamba", "create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...wanted])
    writeFileSync(mark, "")
  }
  return join(prefix, "bin/python3")
}

const passes = (version) => {
  const env = { ...process.env, OTHER_GTK_VERSION: version.gtk, OTHER_GTK_PYTHON: ensureGtk(version) }
  const files = version.suites.map((suite) => `test/conformance/${suite}.test.ts`)
  console.log(`\n== GTK ${version.gtk}`)
  return succeeds([process.execPath, "node_modules/vitest/vitest.mjs", "run", ...files, ...process.argv.slice(2)], {
    env,
  })
}

ensureNpmPackages()
ensureSystemPackages(systemPackages.desktop, systemPackages.editor)
ensureBuilt()
const failed = versions.filter((version) => !passes(version))
console.log(failed.length === 0 ? "\nPassed" : `\nFailed on GTK ${failed.map(({ gtk }) => gtk).join(" and ")}`)
process.exitCode = failed.length === 0 ? 0 : 1

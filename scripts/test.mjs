// `npm test`: sets up what is missing, then lints, type-checks, builds and tests. Arguments go to Vitest.
// With `--fast` first, it leaves out the Swift and the tests that start a desktop, and so needs no system package.
import { execFile } from "node:child_process"
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { availableParallelism, tmpdir } from "node:os"
import { join, relative } from "node:path"
import { root, succeeds } from "./lib/commands.mjs"
import { ensureDebian13 } from "./lib/debian13.mjs"
import { debian13Packages } from "./lib/debian13-packages.mjs"
import { ensureNpmPackages, ensureSystemPackages, systemPackages } from "./lib/setup.mjs"

const isLinux = process.platform === "linux"

const isFast = process.argv[2] === "--fast"

/** No test depends on these checks, so they run in the background while the other steps use one core or sleep. */
const checksAlongside = {
  lint: ["npm", "run", "--silent", "lint"],
  types: ["npm", "run", "--silent", "check"],
}

const checksBefore = {
  build: [process.execPath, "scripts/build.mjs"],
  effect4: ["npm", "run", "--silent", "build", "--workspace", "deskwait-effect4"],
  ...(!isFast && { swift: [process.execPath, "scripts/swift.mjs", "check"] }),
}

const passes = (name, command) => {
  console.log(`\n== ${name}`)
  return succeeds(command)
}

/** Starts a check, and gives a function that awaits it, prints its output and says whether it passed. */
const start = (name, [program, ...args]) => {
  const ended = new Promise((resolve) => {
    execFile(program, args, { cwd: root }, (error, stdout, stderr) => resolve({ error, output: stdout + stderr }))
  })
  return async () => {
    const { error, output } = await ended
    process.stdout.write(`\n== ${name}\n${output || (error?.message ?? "")}`)
    return error === null
  }
}

/** A CI service may show only the end of the output, so the summary there repeats the start of each message. */
const withCause = (what, message = "") => `${what}\n  ${message.split("\n")[0].slice(0, 600)}`

const failuresIn = (file) => {
  const name = relative(root, file.name)
  const failed = file.assertionResults.filter(({ status }) => status === "failed")
  if (failed.length === 0) return file.status === "failed" ? [withCause(name, file.message)] : []
  return failed.map(({ failureMessages, fullName }) => withCause(`${name}: ${fullName}`, failureMessages[0]))
}

const runVitest = (args) => {
  const folder = mkdtempSync(join(tmpdir(), "deskwait-report-"))
  const reportFile = join(folder, "report.json")
  // A worker usually keeps a desktop and its apps busy too, so the full run uses half of the cores. The fast tests
  // often sleep, in TestClock, so they get more workers than cores.
  const cores = availableParallelism()
  const workers = isFast ? cores + 1 : Math.min(cores, Math.max(2, Math.floor(cores / 2)))
  const succeeded = passes("tests", [
    process.execPath,
    "node_modules/vitest/vitest.mjs",
    "run",
    ...(args.some((arg) => /^--max-?workers/i.test(arg)) ? [] : [`--maxWorkers=${workers}`]),
    // The fast mode reuses workers. A pool that may shrink can then end an idle worker just as it hands it a file, so
    // the pool's size is fixed.
    ...(isFast ? ["--mode=fast", `--minWorkers=${workers}`] : []),
    ...(isLinux || isFast ? [] : ["--project=core"]),
    "--reporter=default",
    "--reporter=json",
    `--outputFile.json=${reportFile}`,
    ...args,
  ])
  const report = existsSync(reportFile) ? JSON.parse(readFileSync(reportFile, "utf8")) : undefined
  rmSync(folder, { recursive: true })
  const failures = report?.testResults.flatMap(failuresIn) ?? []
  // An unhandled error, or no test at all, fails the run without failing a test.
  if (!succeeded && failures.length === 0) failures.push("vitest")
  return { passed: report?.numPassedTests ?? 0, failures }
}

ensureNpmPackages()
if (isLinux && !isFast) {
  ensureSystemPackages(...Object.values(systemPackages))
  ensureDebian13(debian13Packages.toolkits, debian13Packages.stockApps, debian13Packages.desktops)
}
if (!isLinux && !isFast) console.log("The tests on real apps need Linux, so only the core's tests run here.")

const started = Object.entries(checksAlongside).map(([name, command]) => [name, start(name, command)])
const failedChecks = Object.keys(checksBefore).filter((name) => !passes(name, checksBefore[name]))
const tests = runVitest(process.argv.slice(isFast ? 3 : 2))
for (const [name, hasPassed] of started) if (!(await hasPassed())) failedChecks.push(name)
const failures = [...failedChecks, ...tests.failures]

console.log()
for (const failure of failures) console.log(`FAILED ${failure}`)
console.log(`${tests.passed} passed, ${failures.length} failed`)
process.exitCode = failures.length === 0 ? 0 : 1

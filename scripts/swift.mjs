// Builds, lints and tests the macOS helper. Off a Mac it is built against the stand-in frameworks.
//
//   node scripts/swift.mjs check | format | install
//   node scripts/swift.mjs build      prints, as JSON, the command that starts the helper
//
// It uses `swift` from PATH, else Debian 13's toolchain, which it installs when it is missing.
import { spawnSync } from "node:child_process"
import { createHash } from "node:crypto"
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { isOnPath } from "./lib/commands.mjs"
import { debian13, ensureDebian13 } from "./lib/debian13.mjs"
import { debian13Packages } from "./lib/debian13-packages.mjs"
import { ensureSystemPackages } from "./lib/setup.mjs"

const sources = fileURLToPath(new URL("../packages/native/swift", import.meta.url))
const isRoot = process.getuid?.() === 0

const fail = (message) => {
  console.error(`swift: ${message}`)
  process.exit(1)
}

/** Runs a command, and exits if it fails. Its output goes to stderr, because `build` prints its result on stdout. */
const run = ([program, ...args]) => {
  const { status, error } = spawnSync(program, args, { cwd: sources, stdio: ["ignore", 2, 2] })
  if (status !== 0) fail(`${[program, ...args].join(" ")} failed${error ? `: ${error.message}` : ""}`)
}

const output = ([program, ...args]) => spawnSync(program, args, { encoding: "utf8" }).stdout?.trim() ?? ""

const install = () => {
  if (process.platform !== "linux") fail("no `swift` on PATH. On a Mac, run `xcode-select --install`")
  ensureSystemPackages({ bubblewrap: "bwrap" })
  ensureDebian13(debian13Packages.swift)
}

const onPath = isOnPath("swift")

/**
 * Wraps a command of the toolchain. Debian 13's toolchain runs under bubblewrap in its own root folder, which any user
 * may do.
 */
const tool = (...command) => {
  if (onPath) return command
  const mounts = ["--ro-bind", debian13, "/", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/root"]
  const env = ["--clearenv", "--setenv", "PATH", "/usr/bin", "--setenv", "HOME", "/tmp"]
  // SwiftPM links tests wrongly for a user whom the root's /etc/passwd does not know.
  const user = isRoot ? [] : ["--unshare-user", "--uid", "0", "--gid", "0"]
  const folder = ["--bind", sources, "/mnt", "--chdir", "/mnt"]
  return ["bwrap", "--die-with-parent", ...user, ...mounts, ...folder, ...env, ...command]
}

const swiftFiles = (folder) =>
  readdirSync(join(sources, folder), { recursive: true })
    .filter((name) => name.endsWith(".swift"))
    .map((name) => join(folder, name))

const helperFiles = swiftFiles("Sources")
const binary = join(sources, ".build/debug/DeskwaitHelper")

/** Builds the helper unless it is up to date. Tests call this at the same time, so the build runs under a lock. */
const build = () => {
  const stamp = join(sources, ".build/stamp")
  const hash = createHash("sha256").update(String(onPath))
  for (const file of ["Package.swift", ...helperFiles, ...swiftFiles("StandIns")]) {
    hash.update(file).update(readFileSync(join(sources, file)))
  }
  const digest = hash.digest("hex")
  if (existsSync(binary) && existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return
  mkdirSync(dirname(stamp), { recursive: true })
  const turn = isOnPath("flock") ? ["flock", dirname(stamp)] : []
  run([...turn, ...tool("swift", "build", "--product", "DeskwaitHelper")])
  writeFileSync(stamp, digest)
}

/** The command that starts the helper. A binary from Debian 13's toolchain needs that system's loader and libraries. */
const launcher = () => {
  if (onPath) return [binary]
  const triple = readdirSync(join(debian13, "usr/lib")).find((name) => name.endsWith("-linux-gnu"))
  const libraries = join(debian13, "usr/lib", triple)
  const loader = readdirSync(libraries).find((name) => name.startsWith("ld-linux"))
  const path = [libraries, join(debian13, "usr/libexec/swift/lib/swift/linux")].join(":")
  return [join(libraries, loader), "--library-path", path, binary]
}

/**
 * Swift that the helper must not use, because the stand-ins would accept it where a Mac might not, or it would hide
 * code from the checks.
 */
const forbidden = /#if\b|@objc\b|#selector|@_silgen_name|\bkAX[A-Z]\w*|\bas\? (?:CF|AX)[A-Z]\w*|\bis (?:CF|AX)[A-Z]\w*/

/**
 * Type-checks the helper against real CF types. It then compiles each sample of an error that only a Mac would report,
 * to prove that this check catches it.
 */
const checkMacRules = () => {
  for (const file of helperFiles) {
    const [form] = forbidden.exec(readFileSync(join(sources, file), "utf8")) ?? []
    if (form) fail(`${file} uses \`${form}\`, which can't be checked off a Mac`)
  }
  if (process.platform === "darwin") return
  const out = ".build/cf"
  mkdirSync(join(sources, out), { recursive: true })
  const swiftc = ["swiftc", "-swift-version", "5", "-I", out, "-I", "StandIns/CFTypes", "-module-cache-path", out]
  for (const name of ["CoreGraphics", "ApplicationServices", "AppKit"]) {
    const emit = ["-emit-module", "-module-name", name, "-o", `${out}/${name}.swiftmodule`]
    const declarationsOnly = ["-wmo", "-Xfrontend", "-experimental-skip-all-function-bodies", "-D", "CF_TYPES"]
    run(tool(...swiftc, ...emit, ...declarationsOnly, ...swiftFiles(`StandIns/${name}`)))
  }
  // The compiler reports a C callback that captures context only when it lowers the code to SIL, so type-checking alone
  // is not enough.
  const lower = [...swiftc, "-O", "-wmo", "-emit-sil", "-o", "/dev/null", "-module-name", "DeskwaitHelper"]
  run(tool(...lower, "-warnings-as-errors", ...helperFiles))
  for (const file of swiftFiles("Tests/MacErrors")) {
    const [, expected] = /^\/\/ error: (.*)/.exec(readFileSync(join(sources, file), "utf8"))
    const [program, ...args] = tool(...lower, "-warnings-as-errors", file)
    const { stderr } = spawnSync(program, args, { cwd: sources, encoding: "utf8" })
    const isRefused = stderr.split("\n").some((line) => line.startsWith(file) && line.includes(expected))
    if (!isRefused) fail(`${file} should have been refused with "${expected}":\n${stderr}`)
  }
}

const ownCode = ["--recursive", "Package.swift", "Sources", "StandIns", "Tests"]

const commands = {
  install: () => console.error(`Swift is ready: ${onPath ? "on PATH" : debian13}`),
  format: () => run(tool("swift", "format", "--in-place", ...ownCode)),
  build: () => {
    build()
    console.log(JSON.stringify(launcher()))
  },
  check: () => {
    build()
    run(tool("swift", "format", "lint", "--strict", ...ownCode))
    checkMacRules()
    if (process.platform === "darwin" && output(["xcrun", "--find", "xctest"]) === "") {
      console.error("The Swift unit tests were not run: on a Mac, XCTest comes only with Xcode.")
    } else run(tool("swift", "test"))
  },
}

const command = Object.hasOwn(commands, process.argv[2]) ? commands[process.argv[2]] : undefined
if (!command) fail(`usage: node scripts/swift.mjs ${Object.keys(commands).join(" | ")}`)
if (!onPath) install()
command()

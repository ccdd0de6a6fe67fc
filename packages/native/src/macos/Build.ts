/** Finds the helper, compiling it on first use. */
import { createHash } from "node:crypto"
import { homedir } from "node:os"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { FileSystem } from "@effect/platform/FileSystem"
import { DesktopError } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Program from "./Program.js"

export interface Options {
  /** A prebuilt helper, for a Mac without a compiler. By default, `DESKWAIT_MACOS_HELPER`. */
  readonly helperPath?: string | undefined
  /** Where the compiled helper is kept. By default, `~/Library/Caches/deskwait`. */
  readonly cacheDirectory?: string | undefined
}

const name = "DeskwaitHelper"
const sourceFolder = join("packages", "native", "swift", "Sources", name)
const flags = ["-O", "-wmo", "-swift-version", "5", "-module-name", name]

const unavailable = (message: string) => new DesktopError({ reason: "desktop_unavailable", message })

export const prebuilt = (options: Options) => options.helperPath ?? (process.env.DESKWAIT_MACOS_HELPER || undefined)

/**
 * Searches upwards for the Swift sources, because this module lies at a different depth in each bundle and in the
 * source tree.
 */
const findSources = Effect.gen(function* () {
  const fs = yield* FileSystem
  for (let at = fileURLToPath(import.meta.url); at !== dirname(at); at = dirname(at)) {
    const folder = join(dirname(at), sourceFolder)
    if (!(yield* fs.exists(folder))) continue
    const files = (yield* fs.readDirectory(folder)).filter((file) => file.endsWith(".swift"))
    return files.sort().map((file) => join(folder, file))
  }
  return yield* unavailable(
    `The macOS helper's sources (${sourceFolder}) are missing. Reinstall deskwait, or set DESKWAIT_MACOS_HELPER to a prebuilt helper.`,
  )
})

const noTools = () =>
  unavailable(
    "The macOS helper is compiled on first use, and the Command Line Tools are missing. Run `xcode-select --install`, or set DESKWAIT_MACOS_HELPER to a prebuilt helper.",
  )

/** The compiler's version. `xcode-select` is asked first, because without the tools `xcrun` opens an installer. */
export const compiler = Effect.gen(function* () {
  const tools = yield* Program.run("/usr/bin/xcode-select", "--print-path")
  if (tools.exitCode !== 0) return yield* noTools()
  const { exitCode, stderr, stdout } = yield* Program.run("/usr/bin/xcrun", "swiftc", "--version")
  if (exitCode === 0) return stdout.split("\n")[0] ?? ""
  return yield* unavailable(`The Swift compiler does not run. Try \`xcode-select --install\`. It said: ${stderr}`)
}).pipe(Effect.catchTags({ SystemError: noTools, BadArgument: noTools }))

/** What the compiler says when the Command Line Tools are themselves broken, as after an update that went wrong. */
const brokenTools = /redefinition of module 'SwiftBridging'|this SDK is not supported by the compiler/

/** Each process compiles in a folder of its own and renames the result, so none can start a half-written file. */
const compile = (sources: ReadonlyArray<string>, binary: string) =>
  Effect.gen(function* () {
    const fs = yield* FileSystem
    const version = yield* compiler
    yield* fs.makeDirectory(dirname(binary), { recursive: true, mode: 0o700 })
    const draft = join(yield* fs.makeTempDirectoryScoped({ directory: dirname(binary) }), name)
    const { exitCode, stderr } = yield* Program.run("/usr/bin/xcrun", "swiftc", ...flags, "-o", draft, ...sources)
    const [symptom] = (exitCode !== 0 && brokenTools.exec(stderr)) || []
    if (symptom !== undefined) {
      return yield* unavailable(
        `The Command Line Tools are broken (${symptom}). Reinstall them: remove /Library/Developer/CommandLineTools, and run \`xcode-select --install\`.`,
      )
    }
    if (exitCode !== 0) {
      return yield* unavailable(`The macOS helper did not compile with ${version}. Please report this:\n${stderr}`)
    }
    yield* fs.rename(draft, binary)
  }).pipe(
    Effect.scoped,
    Effect.timeoutFail({
      duration: "5 minutes",
      onTimeout: () => unavailable("Compiling the macOS helper took over 5 minutes. Check that `xcrun swiftc` works."),
    }),
    Effect.withSpan("deskwait.macos.compile"),
  )

/** Gives the helper's path, and first compiles the helper if the cache has no build of these sources. */
export const helper = (options: Options) =>
  Effect.gen(function* () {
    const given = prebuilt(options)
    if (given !== undefined) return given
    const fs = yield* FileSystem
    const sources = yield* findSources
    const hash = createHash("sha256").update([process.arch, ...flags].join(" "))
    for (const source of sources) hash.update(yield* fs.readFile(source))
    const cache = options.cacheDirectory ?? join(homedir(), "Library", "Caches", "deskwait")
    const binary = join(cache, hash.digest("hex").slice(0, 16), name)
    if (!(yield* fs.exists(binary))) yield* compile(sources, binary)
    return binary
  }).pipe(
    Effect.mapError((error) =>
      error._tag === "DesktopError" ? error : unavailable(`The macOS helper could not be built: ${error.message}`),
    ),
  )

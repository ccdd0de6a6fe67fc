#!/usr/bin/env node
// Runs the bundle from a V8 code cache, because compiling it would take longer than most commands do.
const fs = require("node:fs")
const path = require("node:path")
const { Script } = require("node:vm")
const { crc32 } = require("node:zlib")

const command = /^[a-z]{1,12}$/.exec(process.argv[2] ?? "")?.[0] ?? "help"
// See scripts/build.mjs for what the lean bundle leaves out.
const usesPictures = process.argv.slice(2).some((word) => /^--(screenshot|ocr|trace)|pixels/i.test(word))
const isLean =
  process.platform === "linux" &&
  ["wait", "apps", "windows", "dialog", "read", "inspect", "state"].includes(command) &&
  !usesPictures
const bundle = path.join(__dirname, "../../../dist/bin", isLean ? "lean.cjs" : "whole.cjs")

// By default V8 lets a busy server's garbage grow to several times its live heap. The flag that limits this must be set
// before the code cache is read, since V8 checks a cache against its flags.
if (command === "mcp") require("node:v8").setFlagsFromString("--heap-growing-percent=50")

const orUndefined = (attempt) => {
  try {
    return attempt()
  } catch {
    return undefined
  }
}

const source = orUndefined(() => fs.readFileSync(bundle, "latin1"))
if (source === undefined) {
  console.error("deskwait: this checkout is not built yet. Run: npm run build")
  process.exit(70)
}

// V8 checks only that a cache was made from a source of the same length, and aborts on a damaged cache. So a cache
// starts with a stamp: the bundle's first line, which holds its hash, and the cache's own checksum.
const stampLength = 128
const stampOf = (data) => `${source.slice(0, source.indexOf("\n"))} ${crc32(data)}`.padEnd(stampLength)
const { HOME = "", XDG_CACHE_HOME } = process.env
const caches = XDG_CACHE_HOME || path.join(HOME, process.platform === "darwin" ? "Library/Caches" : ".cache")
// A cache holds only the functions that ran, so each command has its own. A command that uses pictures may run another
// bundle, so it has a second one.
const cacheName = usesPictures ? `${command}-with-pictures` : command
const cache = path.join(caches, "deskwait", `node-${process.version}-${process.arch}`, cacheName)
const canCache = path.isAbsolute(cache) && command !== "help"

const readCache = () => {
  // A cache is code, so one that another user owns is not read. Under sudo it would run as root.
  if (fs.statSync(cache).uid !== process.geteuid()) return undefined
  const bytes = fs.readFileSync(cache)
  const data = bytes.subarray(stampLength)
  return bytes.toString("latin1", 0, stampLength) === stampOf(data) ? data : undefined
}

const writeCache = () => {
  // Under sudo no cache is written, so that root leaves no files in the user's home.
  if (fs.statSync(HOME).uid !== process.geteuid()) return
  const draft = `${cache}.${process.pid}`
  fs.mkdirSync(path.dirname(cache), { recursive: true, mode: 0o700 })
  const data = script.createCachedData()
  fs.writeFileSync(draft, Buffer.concat([Buffer.from(stampOf(data)), data]), { mode: 0o600 })
  fs.renameSync(draft, cache)
}

const cachedData = canCache ? orUndefined(readCache) : undefined
const script = new Script(source, { filename: bundle, cachedData })
if (canCache && (cachedData === undefined || script.cachedDataRejected)) {
  process.on("exit", (code) => code === 0 && orUndefined(writeCache))
}
script.runInThisContext()(require, {
  get url() {
    return require("node:url").pathToFileURL(bundle).href
  },
})

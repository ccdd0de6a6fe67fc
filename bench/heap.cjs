// Preloaded into the server for the soak: on SIGUSR2 it collects garbage and leaves the size of its heap in a file.
const { renameSync, writeFileSync } = require("node:fs")
const { join } = require("node:path")

process.on("SIGUSR2", () => {
  globalThis.gc()
  const file = join(process.env.HOME, "heap")
  writeFileSync(`${file}.new`, String(process.memoryUsage().heapUsed))
  renameSync(`${file}.new`, file)
})

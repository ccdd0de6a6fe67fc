// Preloaded, so that deskwait's own scripts take this system for a Mac. The tools that they start, such as the build, must not.
if (/(start\.mjs|demo\.mjs|deskwait\.cjs)$/.test(process.argv[1] ?? "")) {
  Object.defineProperty(process, "platform", { value: "darwin" })
}

#!/usr/bin/env node
// Stands in for macOS's `open -n -a TextEdit FILE --args ...`, by asking the simulator to start it.
const socket = (await import("node:net")).connect(process.env.DESKWAIT_SIMULATOR)
const args = process.argv.slice(2)
const call = {
  call: "launch",
  path: "/System/Applications/TextEdit.app",
  names: [args[args.indexOf("-a") + 2], ...args],
}
socket.write(`${JSON.stringify(call)}\n`)
socket.once("data", () => socket.end())

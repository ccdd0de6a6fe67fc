// Runs before every test file, so that no test can reach the desktop of whoever runs it.
for (const name of [
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "XAUTHORITY",
  "XDG_SESSION_TYPE",
  "XDG_SESSION_ID",
  "XDG_RUNTIME_DIR",
  "DBUS_SESSION_BUS_ADDRESS",
  "AT_SPI_BUS_ADDRESS",
  "DBUS_SYSTEM_BUS_ADDRESS",
  "SWAYSOCK",
  "XDG_CURRENT_DESKTOP",
]) {
  delete process.env[name]
}

// deskwait looks for the user's session only when HOME is spelt as the account has it. This is the same folder under
// another spelling, and it reaches even the processes that are given nothing but HOME and PATH.
if (process.env.HOME && !process.env.HOME.endsWith("/.")) process.env.HOME += "/."

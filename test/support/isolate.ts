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
]) {
  delete process.env[name]
}

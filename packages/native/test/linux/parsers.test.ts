import * as fc from "effect/FastCheck"
import { decode, encode } from "fast-png"
import { expect, it } from "vitest"
import * as DesktopEntries from "../../src/linux/apps/DesktopEntries.js"
import { appIdIn } from "../../src/linux/apps/Units.js"
import * as Display from "../../src/linux/x11/Display.js"
import * as PngDecoder from "../../src/pictures/PngDecoder.js"
import * as PngEncoder from "../../src/pictures/PngEncoder.js"

it.each([
  ["app-gnome-org.gnome.TextEditor-4411.scope", "org.gnome.TextEditor"],
  ["app-flatpak-org.mozilla.firefox-90210.scope", "org.mozilla.firefox"],
  ["app-org.kde.kwrite@0f3a9c.service", "org.kde.kwrite"],
  ["app-gnome-google\\x2dchrome-77.scope", "google-chrome"],
  ["app-org.gnome.Terminal.slice/vte-spawn-1c2d.scope", undefined],
  ["dbus.service", undefined],
])("the unit %s is the app %s", (unit, id) => {
  expect(appIdIn(`0::/user.slice/user-1000.slice/user@1000.service/app.slice/${unit}\n`)).toBe(id)
})

it("a desktop file gives its own names, and not those of its actions", () => {
  const text =
    "# A comment\n[Desktop Entry]\nGenericName=Editor\nName[de]=Texteditor\nName=Text Editor\nExec=edit %U\n\n[Desktop Action new]\nName[de_AT]=Neu\n"
  expect(DesktopEntries.parse("edit", text, "de_AT.UTF-8")).toEqual({
    id: "edit",
    names: ["Texteditor", "Text Editor"],
    command: "edit %U",
  })
})

it.each([
  ["unix/:1.2", { path: "/tmp/.X11-unix/X1" }],
  ["unix/somehost:1.2", { path: "/tmp/.X11-unix/X1" }],
  ["unix:/run/x/X1.2", { path: "/run/x/X1" }],
  ["tcp/:1.2", { host: "localhost", port: 6001 }],
  ["inet6/[::1]:1.2", { host: "::1", port: 6001 }],
])("DISPLAY=%s is read as libxcb reads it", (name, socket) => {
  expect(Display.parse(name)).toEqual({ number: "1", screen: 2, sockets: [socket] })
})

it("a box that is cut from a PNG has that box's pixels", async () => {
  const [width, height] = [9, 7]
  const cases = fc.record({
    channels: fc.constantFrom(3, 4),
    bytes: fc.uint8Array({ minLength: 4 * width * height, maxLength: 4 * width * height }),
    box: fc.record({
      x: fc.nat(4),
      y: fc.nat(3),
      width: fc.integer({ min: 1, max: 5 }),
      height: fc.integer({ min: 1, max: 4 }),
    }),
  })
  const property = fc.asyncProperty(cases, async ({ box, bytes, channels }) => {
    const data = bytes.slice(0, channels * width * height)
    const png = Buffer.from(encode({ width, height, channels, data }))
    const expected = [...data].filter((_, at) => {
      const [x, y] = [Math.floor(at / channels) % width, Math.floor(at / channels / width)]
      return at % channels < 3 && x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height
    })
    expect(PngDecoder.header(png)).toEqual({ width, height, channels })
    const cut = await PngDecoder.decode(png, { width, height, channels }, box)
    expect([...decode(await PngEncoder.encode(cut)).data]).toEqual(expected)
  })
  await fc.assert(property, { seed: 20240229, numRuns: 50 })
})

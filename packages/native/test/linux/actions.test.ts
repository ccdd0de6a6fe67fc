import { describe, expect, it, vi } from "vitest"
import { signal } from "../../../../scripts/lib/processes.mjs"
import { Devices } from "../../src/linux/input/devices/Devices.js"
import { Logged, type Program } from "./Logged.js"
import { aButton, aText, fixture, type Json, patiently, python, Room } from "./Room.js"

const room = new Room()

const programs: Record<string, Program> = {
  "GTK 3": { command: [python, fixture("actions-gtk.py"), "3"] },
  "GTK 4.8": { command: [python, fixture("actions-gtk.py"), "4"] },
  libadwaita: { command: [python, fixture("actions-gtk.py"), "adw"], debian13: true },
  "Qt 5": { command: [python, fixture("actions-qt.py"), "5"] },
  "Qt 6": { command: [python, fixture("actions-qt.py"), "6"], debian13: true },
  "Qt Quick": { command: ["/usr/lib/qt6/bin/qml", fixture("actions.qml")], debian13: true },
}

const named = (title: string) => ({ title })

describe.each(Object.entries(programs))("in %s", (toolkit, program) => {
  const app = new Logged(room, program, aButton("Seven"))
  const isQuick = toolkit === "Qt Quick"
  const isGtk = !toolkit.startsWith("Qt")
  const isGtk4 = isGtk && toolkit !== "GTK 3"
  const isQtWidgets = !isGtk && !isQuick

  const click = (element: object, more = {}) => app.act({ do: "click", element, ...more })
  const type = (element: object, text: string) => app.act({ do: "type", element, text })
  const select = (element: object) => app.act({ do: "select", element })
  const field = { role: "text_field", title: "Name" }
  const colour = { role: "combo_box", any: true, nth: 1 }

  const rows = { title: "Rows", role: toolkit === "GTK 3" ? "table" : "list" }
  const isVirtual = isGtk4 || isQuick

  /** A list that makes only the rows in view could hold another of that name, so such a row is named by its id. */
  const row = async (index: number) => {
    const title = `Row ${index}`
    if (!isVirtual) return { element: { title } }
    const { elements, snapshot_id } = await room.ask("desktop_inspect", { ...app.target, scope: rows })
    const { id } = elements.find((each: Json) => each.title === title)
    return { pid: undefined, snapshot: snapshot_id, element_id: id }
  }

  /** A line comes after all earlier ones, so if it is the only one, nothing else was done. */
  const gotNothing = async () => {
    await click(aButton("Seven"))
    await app.got("Seven clicked")
  }

  const refuses = async (request: Parameters<Logged["send"]>[0], why: RegExp) => {
    const outcome = await app.send(request).then(JSON.stringify, ({ message, reason }) => `${reason}: ${message}`)
    expect(outcome).toMatch(new RegExp(`^action_failed: .*${why.source}`))
    await gotNothing()
  }

  it("a button that is clicked twice in quick succession gets both clicks", async () => {
    await Promise.all([click(aButton("Seven")), click(aButton("Seven"))])
    await app.got("Seven clicked", "Seven clicked")
  })

  if (isGtk4) {
    it("a tile that its content fills is activated", async () => {
      await click(named("Tile"))
      await app.got("Tile activated")
    })
  }

  it("a check box and a switch are toggled, and their app is told", async () => {
    await click({ role: "check_box", title: "Agree" })
    await click({ role: "check_box", title: "Agree" })
    await app.got("Agree True", "Agree False")
    if (isQtWidgets) return
    await click(named("Power"))
    await app.got("Power True")
  })

  it("the pointer hovers, and clicks with each button and twice", async () => {
    const element = aText("Target")
    await app.act({ do: "hover", element })
    await app.got("Target hovered")
    await click(element, { button: "right" })
    await click(element, { button: "middle" })
    await app.got("Target button 3 press 1", "Target button 2 press 1")
    await click(element, { clicks: 2 })
    await app.got("Target button 1 press 1", "Target button 1 press 2")
    await app.act({ do: "hover", element: aButton("Seven") })
  })

  it("a field's text is replaced exactly, and a password's is not repeated", async () => {
    await type(field, "José Привет 😀")
    await app.endedWith("Name = José Привет 😀")
    const result = await type({ role: "password_field", any: true, nth: 1 }, "hunter2")
    await app.endedWith("Secret = hunter2")
    expect(JSON.stringify(result)).not.toContain("hunter2")
  })

  it("a slider and a spin button take a number in their range, and no other", async () => {
    await type({ role: "slider", title: "Volume" }, "35")
    await app.endedWith("Volume = 35")
    await type({ role: "spin_button", title: "Count" }, "12")
    await app.endedWith("Count = 12")
    // Qt Quick does not state a slider's range.
    if (!isQuick)
      await refuses({ do: "type", element: { role: "slider", title: "Volume" }, text: "101" }, /from 0 to 100/)
    await refuses({ do: "type", element: { role: "spin_button", title: "Count" }, text: "many" }, /number/)
  })

  it("the focus is moved without pressing anything, and keys follow it", async () => {
    await app.act({ do: "focus", element: { role: "check_box", title: "Agree" } })
    await app.act({ do: "key", keys: "space" })
    await app.got("Agree True")
    await app.act({ do: "key", element: { role: "slider", title: "Volume" }, keys: "right" })
    await app.got("Volume = 36")
    await app.act({ do: "key", element: { role: "spin_button", title: "Count" }, keys: "up" })
    await app.got("Count = 13")
  })

  it("a drop-down takes an option that is typed, however far down, or selected", async () => {
    await type(colour, "Shade 30")
    await app.got("Colour = Shade 30")
    await type(colour, "Blue")
    await app.got("Colour = Blue")
    // GTK 4 leaves an option's name to a label in it, and Qt Quick keeps the list apart from its drop-down.
    if (isQuick) await click(colour)
    const green = isGtk4 ? { role: "option", contains_text: "Green" } : { role: "option", title: "Green" }
    await app.act(
      isQuick
        ? { do: "click", element: { role: "menu_item", title: "Green" } }
        : { do: "select", scope: colour, element: green },
    )
    await app.got("Colour = Green")
    await refuses({ do: "type", element: colour, text: "Mauve" }, /no such option.*"Green"/)
  })

  it("a button's menu is opened, and its item chosen", async () => {
    await click(aButton("More"))
    // Qt publishes nothing of a menu that has no parent.
    await (isQtWidgets ? app.act({ do: "key", keys: "down enter" }) : click(named("Archive")))
    await app.got("Archive clicked")
  })

  if (isQuick) {
    it("a control whose focus is taken back before its key is sent is focused again", async () => {
      const { press } = Devices.prototype
      room.afterTest(() => vi.restoreAllMocks())
      vi.spyOn(Devices.prototype, "press").mockImplementationOnce(async function (...keys) {
        await press.call(this, "tab")
        return press.apply(this, keys)
      })
      await click({ role: "check_box", title: "Agree" })
      await app.got("Agree False")
    })
  }

  if (isGtk4 || isQtWidgets) {
    it("the pointer is refused beside an open menu, which a click would only close", async () => {
      await click(aButton("More"))
      const hover = () => app.send({ do: "hover", element: aButton("Seven") }).catch(({ message }) => message)
      await expect.poll(hover, patiently).toMatch(/a menu or a popup is open/)
      await expect(app.send({ do: "click", x: 30, y: 25 })).rejects.toThrow(/a menu or a popup is open/)
      await app.act({ do: "key", keys: "escape" })
      await expect.poll(hover, patiently).toMatchObject({ confirmed: true })
    })
  }

  it("a tab is selected or clicked", async () => {
    await select({ role: "tab", title: "Second" })
    await click({ role: "tab", title: "Third" })
    await app.got("tab 1", "tab 2")
  })

  it("a click activates that row, and not the one that was selected", async () => {
    if (isQuick) await refuses({ do: "select", ...(await row(1)) }, /click it instead/)
    else await app.act({ do: "select", ...(await row(1)) })
    if (isGtk4) await refuses({ do: "click", element: named("Row 3"), timeout_ms: 300 }, /give its `snapshot`/)
    await app.act({ do: "click", ...(await row(3)) })
    await app.act({ do: "click", ...(await row(3)) })
    await app.got("Row 3 activated", "Row 3 activated")
  })

  if (!isQuick) {
    it("a row of a tree is selected, focused and activated", async () => {
      await select(named("Apple"))
      await click(named("Pear"))
      await app.got("Pear activated")
      await app.act({ do: "key", element: named("Apple"), keys: "enter" })
      await app.got("Apple activated")
    })
  }

  // GTK 4.8 leaves rows that have gone out of view their old boxes, which can't tell how far it has scrolled.
  if (toolkit === "GTK 4.8") {
    it("a row that has been scrolled away is not mistaken for the one in its place", async () => {
      await app.act({ do: "scroll", element: rows, direction: "down" })
      await app.act({ do: "click", ...(await row(2)) })
      await app.got("Row 2 activated")
    })
  } else {
    it("a list is scrolled by pages, skipping no row, and says when it is at its end", async () => {
      const element = rows
      const rowsInView = async () => {
        const { elements } = await room.ask("desktop_inspect", { ...app.target, scope: element })
        const [{ bounds: view }, ...rest] = elements
        const isInView = ({ bounds }: Json) =>
          bounds?.height > 0 && bounds.y >= view.y && bounds.y < view.y + view.height
        return rest.filter(isInView).flatMap(({ title }: Json) => /(?<=^Row )\d+/.exec(title)?.map(Number) ?? [])
      }
      const first = await rowsInView()
      await app.act({ do: "scroll", element, direction: "down" })
      const second = await rowsInView()
      expect(second[0]).toBeGreaterThan(first.at(-1) / 2)
      expect(second[0]).toBeLessThanOrEqual(first.at(-1) + 1)

      await app.act({ do: "scroll", element, direction: "down", pages: 3 })
      const further = (await rowsInView())[2]
      expect(further).toBeGreaterThan(3 * second[0])
      await app.act({ do: "click", ...(await row(further)) })
      await app.got(`Row ${further} activated`)

      await app.act({ do: "scroll", element, direction: "up", pages: 10 })
      expect((await rowsInView())[0]).toBe(0)
      const atEnd = await app.send({ do: "scroll", element, direction: "up" })
      expect(atEnd).toMatchObject({ confirmed: false, note: expect.stringContaining("nothing moved") })
    })
  }

  it("what is scrolled away is brought into view", async () => {
    const topOf = async (element: object) => (await app.shows(element)).match.matches[0].bounds.y
    const top = await topOf(aText("Line 0"))
    const far = { role: "check_box", title: "Far" }
    await app.act({ do: "scroll", element: far })
    expect((await topOf(far)) - top).toBeLessThan(200)
    await app.act({ do: "scroll", element: aText("Line 0") })
    await expect.poll(() => topOf(aText("Line 0"))).toBe(top)
    await click(far)
    await app.got("Far True")
  })

  it("what can't take an action is refused", async () => {
    await refuses({ do: "type", element: aButton("Seven"), text: "7" }, /can't be edited/)
    await refuses({ do: "select", element: aButton("Seven") }, /select/)
  })

  if (toolkit === "GTK 3" || isQtWidgets) {
    it("a row far out of view is activated", async () => {
      await click(named("Row 900"), { clicks: 2 })
      await app.got("Row 900 activated")
    })
  }

  if (isGtk) {
    it("a row of a list box is activated, and not the button in its middle", async () => {
      // Nothing tells this list box from one that a single click only selects in.
      for (const element of [{ role: "list_item", title: "Task 2" }, aText("Task 25")]) {
        expect(await app.send({ do: "click", element })).toMatchObject({
          confirmed: false,
          note: expect.stringContaining("double click"),
        })
      }
      await app.got("Task 2 activated", "Task 25 activated")
    })

    it("the pointer is not sent to what another widget covers", async () => {
      await refuses({ do: "click", element: { role: "check_box", title: "Covered" }, clicks: 2 }, /covered/)
    })
  }

  if (isGtk4) {
    it("a view that activates on one click activates a row once, and not when it is selected", async () => {
      await select(named("Link 1"))
      await click(named("Link 3"))
      await app.got("Link 3 activated")
      await gotNothing()
    })
  }

  if (isQtWidgets) {
    it("a masked field is confirmed with its separators", async () => {
      await type({ role: "text_field", title: "Phone" }, "555010")
      await app.endedWith("Phone = 555-010")
    })

    it("a button that can be checked is clicked, and not only set", async () => {
      for (const title of ["Metric", "Round", "Bold", "Pin"]) await click(named(title))
      await app.got("Metric clicked", "Round clicked", "Bold clicked", "Pin clicked")
    })

    it("an item is clicked where it takes the pointer, and a click that misses is unconfirmed", async () => {
      await select(named("Icon 0"))
      await click(named("Icon 1"))
      await app.got("Icon 1 activated")
      expect(await app.send({ do: "click", element: named("Icon 2") })).toMatchObject({ confirmed: false })
      for (const buttons of [{ button: "right" }, { clicks: 2 }]) {
        await click(named("Icon 0"), buttons)
        expect(await app.send({ do: "click", element: named("Icon 2"), ...buttons })).toMatchObject({
          confirmed: false,
        })
      }
      // Qt 5 has no call that selects an item.
      if (toolkit === "Qt 5") return
      const selected = await app.send({ do: "select", element: named("Icon 2") })
      expect(selected).toMatchObject({ confirmed: false, note: expect.stringContaining("selected directly") })
    })

    it("an item of a closed menu is not taken for its namesake in an open one", async () => {
      const element = { role: "menu_item", title: "Archive" }
      await click(aButton("More"))
      await expect(app.send({ do: "click", element })).rejects.toThrow(/another menu is open/)
      await app.act({ do: "key", keys: "escape" })
      await click(element)
      await app.got("File's Archive clicked")
      // A menu that was left open would take this click.
      await click({ role: "menu_item", title: "File" })
      await click(element)
      await click(aText("Target"), { button: "middle" })
      await app.endedWith("Target button 2 press 1")
    })

    it("the pointer keeps off a tab's close button", async () => {
      await click({ role: "tab", title: "a" }, { clicks: 2 })
      await app.got("document 0 double-clicked")
    })

    it.each([75, 600])("a double click stays one while the window manager lags by %i ms", async (lagMs) => {
      const { windowManager } = room.desktop.pids
      const goOn = () => signal(windowManager, "SIGCONT")
      const { click: send } = Devices.prototype
      const lagging = vi.spyOn(Devices.prototype, "click").mockImplementation(async function (point, aim) {
        const isThere = async () => {
          const answer = await aim.isThere()
          signal(windowManager, "SIGSTOP")
          setTimeout(goOn, lagMs)
          return answer
        }
        return send.call(this, point, { ...aim, isThere })
      })
      room.afterTest(() => lagging.mockRestore())
      await click({ role: "tab", title: "a" }, { clicks: 2 })
      await app.got("document 0 double-clicked")
    })

    it("a row is brought out from under its view's scroll bar or header", async () => {
      for (const index of [3, 4, 5, 6, 39, 35, 34, 33, 32]) {
        await click(named(`Wide ${index}`), { button: "middle" })
        await app.got(`Wide ${index} pressed`)
      }
    })

    it("a header is clicked where it is, also once its view has been scrolled sideways", async () => {
      for (const [title, index] of [
        ["Wide", 0],
        ["Beyond", 1],
        ["Wide", 0],
      ]) {
        await app.act({ do: "scroll", element: named(`${title} 1`) })
        await click({ role: "column_header", title })
        await app.got(`header ${index} clicked`)
      }
    })

    it("a cell of a table is edited with keys", async () => {
      await app.act({ do: "key", element: named("Cell 3"), text: "9.50", keys: "enter" })
      await app.got("cell 1,1 = 9.50")
    })
  }

  if (toolkit === "libadwaita") {
    it("each kind of row is pressed by its title alone", async () => {
      for (const title of ["Details", "Dark", "Reset", "Advanced"]) await click(named(title))
      await click({ role: "switch", title: "Dark" })
      await app.got("Details activated", "Dark True", "Reset activated", "Advanced True", "Dark False")
    })

    it("the rows that hold a value take one", async () => {
      await type(named("Size"), "Huge")
      await app.got("Size = Huge")
      // The list opens with the focus on its first option, whichever is selected.
      await type(named("Mode"), "Off")
      await app.got("Mode = Off")
      await type(named("City"), "Zürich")
      await app.endedWith("City = Zürich")
      const result = await type(named("PIN"), "s3cret")
      await app.endedWith("PIN = s3cret")
      expect(JSON.stringify(result)).not.toContain("s3cret")
    })
  }
})

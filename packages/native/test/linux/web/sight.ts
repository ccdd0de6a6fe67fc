import { setTimeout as sleep } from "node:timers/promises"
import { expect, it, vi } from "vitest"
import * as Audit from "../../../src/linux/audit/index.js"
import { aButton, gone, patience } from "../Room.js"
import type { Tab } from "./Tab.js"

const bar = { role: "progress_bar", any: true }
const working = '<progress id="bar"></progress><p>Working</p>'
const openMenuOverPart = `
  portal.innerHTML = '<div role="menu" style="position: fixed; top: 300px"><div role="menuitem">Rename</div></div>'
  part.ariaHidden = "true"`

/** A page whose second half is held back until `release` is called. */
const inHalves = (second: string) => {
  let release = () => {}
  const released = new Promise<void>((resolve) => {
    release = resolve
  })
  const parts = async function* () {
    // Browsers wait for a kilobyte or so before they draw anything.
    yield `<p>First half</p><p>${"Filler ".repeat(300)}</p>`
    await released
    yield second
  }
  return { parts, release }
}

export const sightCases = (tab: Tab) => {
  it("is told of a change in the page", async () => {
    await tab.show('<p id="said">Before</p>')
    const { hints } = await tab.room.listen({ kind: "elements", pid: tab.app.pid })
    hints.length = 0
    await tab.browser.run("said.insertAdjacentHTML('afterend', '<button>Added</button>')")
    await expect
      .poll(() => hints.filter(({ near }) => near !== undefined).length, { timeout: patience })
      .toBeGreaterThan(0)
    await tab.has(aButton("Added"))
  })

  it.each([
    ["a menu", '<div role="menu" tabindex="-1"><div role="menuitem">Rename</div></div>'],
    ["a dialog without aria-modal", '<div tabindex="0"></div><div role="dialog" tabindex="-1">Rename</div>'],
    ["a list of options", '<div role="listbox" tabindex="-1"><div role="option">Rename</div></div>'],
  ])("takes a page for obscured while %s has marked it hidden", async (_, popup) => {
    await tab.show(`<div id="root">${working}</div><div role="status">Saved</div><div id="portal"></div>`)
    const wait = await tab.awaitGoing(bar)
    await tab.browser.run(`
      portal.innerHTML = ${JSON.stringify(popup)}
      portal.lastChild.focus()
      for (const each of [root, portal.nextSibling]) each.ariaHidden = "true"`)
    await tab.holds("Rename")
    await tab.doubts(bar, ["obscured"])
    // To WebKit's rules, the room that the hidden page takes is a gap of its own.
    await tab.doubts("Working", tab.isWebKit ? ["obscured", "no_accessibility"] : ["obscured"])
    await wait.goesOnFor(300)
    await tab.browser.run("portal.replaceChildren(); root.ariaHidden = null; bar.remove()")
    await wait.matches()
  })

  it("takes a page for obscured while a menu has hidden its main part, but not once that is removed", async () => {
    await tab.show(`<h1>Title</h1><main id="part">${working}</main><div id="portal"></div>`)
    const wait = await tab.awaitGoing(bar)
    await tab.browser.run(openMenuOverPart)
    await tab.holds("Rename")
    await wait.goesOnFor(500)
    await tab.browser.run("part.remove()")
    await wait.matches()
  })

  it("takes a page for obscured when a menu hides its main part in the middle of a read", async () => {
    await tab.show(`<h1>Title</h1><main id="part">${working}</main><div id="portal"></div>`)
    await tab.lines()
    // The audit comes after the walk, which has met no menu, and lists the page's sections, which now lack one.
    const { run } = Audit
    const spy = vi.spyOn(Audit, "run").mockImplementationOnce(async (...args) => {
      await tab.browser.run(openMenuOverPart)
      await sleep(500)
      await run(...args)
    })
    tab.room.afterTest(() => spy.mockRestore())
    await tab.room.ask("desktop_read", tab.app)
    await tab.holds("Rename")
    const result = await tab.room.wait({ ...tab.app, ...gone(bar), timeout_ms: 500 })
    expect(result.status).toBe("timed_out")
  })

  it("takes nothing for gone while the page reloads", async () => {
    await tab.show(working)
    const waits = [await tab.awaitGoing(bar), await tab.awaitGoing("Working")]
    for (let reload = 0; reload < 4; reload++) {
      await tab.browser.leave("location.reload()")
      await tab.holds("Working")
    }
    for (const wait of waits) await wait.goesOnFor(0)
    await tab.show("<p>Done</p>")
    for (const wait of waits) await wait.matches()
  })

  it("takes nothing for gone while the second half of a page has yet to come", async () => {
    await tab.show(working)
    const wait = await tab.awaitGoing(bar)
    const { parts, release } = inHalves(working)
    tab.room.afterTest(release)
    await tab.browser.open(parts)
    await tab.holds("First half")
    await wait.goesOnFor(1_200)
    await tab.doubts("Working", ["incomplete_read"])
    await tab.doubts(bar, ["incomplete_read"], { scope: { role: "document", title: "Page" } })
    release()
    await tab.has(bar)
    await wait.goesOnFor(0)
    await tab.browser.run("bar.remove()")
    await wait.matches()
  })

  it("lets a thing go with a page that is kept for the Back button", async () => {
    await tab.show("<p>Start</p>")
    const next = tab.browser.publish("<p>Next</p>")
    await tab.browser.run(
      `void setTimeout(() => location.assign("${tab.browser.publish(`${working}<a href="${next}">Leave</a>`, { takesOrders: false })}"), 20)`,
    )
    await tab.has(bar)
    const wait = await tab.awaitGoing(bar)
    await Promise.all([
      tab.browser.nextPage(),
      tab.room.ask("desktop_click", { ...tab.app, element: { role: "link", title: "Leave" } }),
    ])
    await wait.matches()
  })

  it("lets a thing go with its frame", async () => {
    await tab.show(`<iframe id="frame" src="${tab.browser.publish(working, { takesOrders: false })}"></iframe>`)
    await tab.has(bar)
    const wait = await tab.awaitGoing(bar)
    await tab.browser.run("frame.hidden = true")
    await wait.matches()
  })

  it("tells a dialog that has closed from one that another has covered", async () => {
    await tab.show(
      '<dialog id="lower" aria-label="Lower"><p>One</p></dialog><dialog id="upper" aria-label="Upper"><p>Two</p></dialog>',
    )
    const [lower, upper] = ["Lower", "Upper"].map((title) => ({ role: "dialog", title })) as [object, object]
    await tab.browser.run("lower.showModal()")
    await tab.has(lower)
    const ofLower = await tab.awaitGoing(lower)
    await tab.browser.run("upper.showModal()")
    await tab.has(upper)
    const ofUpper = await tab.awaitGoing(upper)
    await tab.browser.run("upper.close()")
    await ofUpper.matches()
    await ofLower.goesOnFor(0)
    await tab.browser.run("lower.close()")
    await ofLower.matches()
  })

  if (tab.isWebKit) return

  it("takes a page for obscured while another tab is in front", async () => {
    await tab.show(working)
    const waits = [await tab.awaitGoing(bar), await tab.awaitGoing("Working")]
    await tab.browser.leave(`open("${tab.browser.publish("<p>Other tab</p>")}")`)
    await tab.holds("Other tab")
    await Promise.all(waits.map((wait) => wait.goesOnFor(1_500)))
    await tab.browser.run("opener.bar.parentNode.replaceChildren('Done'); void setTimeout(close, 20)")
    for (const wait of waits) await wait.matches()
    await Promise.all([tab.browser.nextPage(), tab.room.desktop.run("xdotool", ["key", "F5"])])
  })

  if (tab.engine === "Firefox") {
    it("does not take a background tab for shown while the window is minimized", async () => {
      await tab.show("<p>Behind</p>")
      await tab.browser.leave(`open("${tab.browser.publish("<p>In front</p>")}")`)
      await tab.holds("In front")
      const id = `${(await tab.room.ask("desktop_windows", tab.app)).windows[0].window_id}`
      await tab.room.desktop.run("xdotool", ["windowminimize", "--sync", id])
      tab.room.afterTest(() => tab.room.desktop.run("xdotool", ["windowactivate", "--sync", id]))
      await sleep(1_000)
      await tab.room.timesOut({ ...tab.app, until: "text_contains", text: "Behind" }, ["obscured"])
      await tab.room.timesOut({ ...tab.app, until: "text_gone", text: "In front" }, ["obscured"])
      await tab.room.desktop.run("xdotool", ["windowactivate", "--sync", id])
      await tab.holds("In front")
      await tab.lacks("Behind")
    })
    return
  }

  it("is not settled while the page is stuck in a script", async () => {
    await tab.show("<p>Ready</p>")
    await tab.room.matches({ ...tab.app, until: "settled", settle_ms: 300 })
    await tab.browser.run("void setTimeout(() => { for (const end = Date.now() + 5000; Date.now() < end; ); }, 50)")
    await sleep(300)
    const stuck = await tab.room.wait({ ...tab.app, until: "settled", settle_ms: 500, timeout_ms: 3_000 })
    expect(stuck.status).toBe("timed_out")
    await tab.room.matches({ ...tab.app, until: "settled", settle_ms: 300 })
  })
}

import { fileURLToPath } from "node:url"
import { expect, it } from "vitest"
import { openInChromium, openInFirefox } from "../../scripts/lib/private-desktop.mjs"
import { Agent } from "./Agent.js"

const agent = new Agent()

const page = fileURLToPath(new URL("form.html", import.meta.url))

it.each([
  ["chromium", openInChromium],
  ["firefox", openInFirefox],
])("fills and submits a form in %s", async (app, openIn) => {
  // The launcher has the flags that keep the tests' browsers off the network.
  const { env, home } = agent.desktop
  agent.install(app, openIn({ env, home, spawn: (program, args) => [program, ...args] }, page))
  const passport = agent.write("scans/passeport été.txt", "P<FRA")

  const { target } = await agent.act({ do: "open", app, expect: { until: "text_contains", text: "Passport" } })
  for (const [role, title, text] of [
    ["text_field", "Name", "José Müller-Ørsted"],
    ["spin_button", "Guests", "3"],
    ["text_field", "Arrival", "2027-02-14"],
    ["slider", "Budget", "320"],
    ["combo_box", "Room", "Suite"],
  ]) {
    const typed = await agent.act({ do: "type", ...target, element: { role, title }, text })
    expect(typed.confirmed, JSON.stringify(typed)).toBe(true)
  }

  const chooser = await agent.act({
    do: "click",
    ...target,
    element: { role: "button", title_contains: "Passport" },
    expect: { until: "dialog_appears" },
  })
  await agent.act({
    do: "key",
    ...chooser.expect.match.dialogs[0].target,
    text: passport,
    // In Chromium's chooser, Enter is Cancel.
    keys: "alt+o",
    expect: { until: "text_contains", ...target, text: "passeport été.txt" },
  })

  const submitted = await agent.act({
    do: "click",
    ...target,
    element: { role: "button", title: "Book" },
    expect: { until: "text_matches", pattern: "Booked: (.*)" },
  })
  expect(submitted.expect.match.groups["1"]).toBe(
    "José Müller-Ørsted | 3 | 2027-02-14 | 320 | Suite | passeport été.txt | P<FRA",
  )
  await agent.act({ do: "quit", ...target })
})

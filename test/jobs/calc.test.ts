import { expect, it } from "vitest"
import { Agent } from "./Agent.js"

const agent = new Agent()

const cell = (title: string) => ({ role: "cell", title })

it("enters two numbers and a formula in Calc, and reads the result", async () => {
  const { app, target } = await agent.act({ do: "open", app: "LibreOffice Calc", expect: { until: "dialog_appears" } })
  // Its splash screen belongs to another process.
  expect(app.name).toBe("soffice")
  const dismissTip = { do: "click", ...target, element: { role: "button", title: "OK" } }
  await agent.act({ ...dismissTip, expect: { until: "dialog_gone" } })

  await agent.act({ do: "key", ...target, text: "1200\n34\n=A1+A2\n" })
  const { match } = await agent.wait({ ...target, until: "text_matches", element: cell("A3"), pattern: "^\\d+$" })
  expect(match.text).toBe("1234")
})
